import { statSync } from "node:fs";
import { resolve } from "node:path";
import { jsonReport, summarize } from "../report/json.ts";
import { ofSeverity, printableJson, visible } from "../report/words.ts";
import { realPaths } from "../run/disk/root.ts";
import { messageOf } from "../run/write/error.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Job, Outcome } from "./apply-plan.ts";
import { printText } from "./apply-report.ts";
import { applyToTree } from "./apply-tree.ts";
import { EXIT, interruptionIn, reportFailure } from "./exit.ts";
import { paintFor, print, table, tell } from "./terminal.ts";

const GRAVEST_FIRST = [EXIT.failed, EXIT.refused, EXIT.changes];

/** Takes each folder as a tree and a transaction of its own, and goes on past one that fails. */
export async function applyEach(folders: readonly string[], job: Job): Promise<number> {
  const { format, dryRun } = job.flags;
  if (folders.length === 0)
    throw new UsageError("--each needs the trees to work on, as in --each repo1 repo2");
  if (format !== "text" && format !== "json")
    throw new UsageError(`--each reports as text or json, not ${format}`);

  const seen = new Set<string>();
  const codes = new Set<number>();
  const rows = [["tree", "scanned", "changed", "refused", "warnings", "result"]];
  for (const folder of folders) {
    let root = resolve(folder);
    try {
      root = realPaths(process.cwd(), [folder])[0] as string;
      if (seen.has(root)) continue;
      seen.add(root);
      if (format === "text") tell(`${paintFor(process.stderr)("bold", `== ${visible(folder)}`)}\n`);
      if (!statSync(root).isDirectory())
        throw new UsageError(`${folder} is a file, and --each takes folders`);
      const outcome = await applyToTree({ root, cwd: root, paths: [] }, job);
      const { plan, written, exitCode } = outcome;
      codes.add(exitCode);
      rows.push([folder, ...cells(outcome)]);
      if (format === "json") print(printableJson({ ...jsonReport(plan, written), exitCode }));
      else {
        if (dryRun && plan.files.length > 0) print(`# ${visible(folder)}\n`);
        printText(outcome, job.flags);
      }
    } catch (error) {
      if (interruptionIn(error)) throw error;
      const exitCode = reportFailure(error);
      codes.add(exitCode);
      rows.push([folder, "-", "-", "-", "-", `failed: ${messageOf(error).split("\n")[0]}`]);
      if (format === "json")
        print(printableJson({ version: 1, root, written: false, error: messageOf(error), exitCode }));
    }
  }
  if (format === "text") tell(`\n${table(rows)}`);
  return GRAVEST_FIRST.find((code) => codes.has(code)) ?? EXIT.done;
}

function cells({ plan, written, commits }: Outcome): string[] {
  const { scanned, changed, refused } = summarize(plan);
  const unwritten = changed > 0 ? "would change" : "unchanged";
  const result = commits.length > 0 ? "committed" : written ? "written" : unwritten;
  return [scanned, changed, refused, ofSeverity(plan.diagnostics, "warning").length, result].map(String);
}
