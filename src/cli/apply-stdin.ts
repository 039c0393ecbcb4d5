import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { diagnosticsToShow, renderDiagnostics } from "../report/text.ts";
import { findRoot, realPaths, within } from "../run/disk/root.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { type Job, planTree } from "./apply-plan.ts";
import { printReport } from "./apply-report.ts";
import { openSettings } from "./settings.ts";
import { print, styleFor, tell } from "./terminal.ts";

/** Takes standard input for the text of one file of a tree, which need not exist, and prints what becomes of it. */
export async function applyToStdin(paths: readonly string[], job: Job): Promise<number> {
  const { flags } = job;
  const { stdinPath = "", dryRun, check, format } = flags;
  const cwd = process.cwd();
  const file = resolve(cwd, stdinPath);
  if (paths.length > 0)
    throw new UsageError(`--stdin-path names the one file to work on. Leave out ${paths[0]}`);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError("--stdin-path takes the path of a file, such as salt/web.sls, and not a folder");

  let existing = file;
  while (!existsSync(existing)) existing = dirname(existing);
  const root = findRoot(cwd, [existing]);
  const path = within(
    root,
    join(realPaths(cwd, [existing])[0] as string, relative(existing, file)),
  ) as string;
  const settings = openSettings({ root, cwd, paths: [existing] }, flags);
  const text = await readInput();
  const { store } = settings;
  const withInput = {
    ...store,
    paths: [...new Set([...store.paths, path])].sort(),
    read: (each: string) => (each === path ? text : store.read(each)),
    isTarget: (each: string) => each === path,
  };
  const outcome = await planTree({ ...settings, store: withInput }, cwd, job);
  const { plan, sources, exitCode } = outcome;
  if (dryRun || check || format !== "text") {
    await printReport(outcome, flags);
    return exitCode;
  }
  const other = plan.files.find((each) => each.path !== path || each.kind !== "edit");
  if (other)
    throw new UsageError(
      `this would also write ${other.path}, and --stdin-path prints one file. Run it on the tree`,
    );
  tell(renderDiagnostics(diagnosticsToShow(plan), sources, styleFor(process.stderr, root)));
  print(plan.files[0]?.after ?? text);
  return exitCode;
}

async function readInput(): Promise<string> {
  const bytes = await buffer(process.stdin);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UsageError("standard input is not UTF-8, which Salt requires: save the file as UTF-8");
  }
}
