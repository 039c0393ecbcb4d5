import { jsonReport } from "../report/json.ts";
import { renderPatch } from "../report/patch.ts";
import { diagnosticsToShow, renderDiagnostics, renderDiff, renderSummary } from "../report/text.ts";
import { printableJson, visible } from "../report/words.ts";
import { within } from "../run/disk/root.ts";
import type { Plan } from "../run/plan.ts";
import type { ApplyFlags, Outcome } from "./apply-plan.ts";
import { paintFor, print, styleFor, tell } from "./terminal.ts";

export async function printReport(outcome: Outcome, flags: ApplyFlags): Promise<void> {
  const { plan, written, sources } = outcome;
  switch (flags.format) {
    case "json":
      return print(printableJson(jsonReport(plan, written), 2));
    case "sarif":
      return print(printableJson((await import("../report/sarif.ts")).sarifReport(plan), 2));
    case "html":
      return print((await import("../report/html.ts")).renderHtml(plan, written, sources));
    case "text":
      printText(outcome, flags);
      if (plan.files.length > 0) tell(nextStep(outcome, flags));
  }
}

export function printPatch({ files }: Plan): void {
  print(process.stdout.isTTY ? renderDiff(files, paintFor(process.stdout)) : renderPatch(files));
}

export function printText({ plan, written, sources, commits }: Outcome, { dryRun }: ApplyFlags): void {
  if (dryRun) printPatch(plan);
  const style = styleFor(process.stderr, plan.root);
  tell(
    renderDiagnostics(diagnosticsToShow(plan), sources, style, true) + renderSummary(plan, written, style),
  );
  tell(commits.map((commit) => `Committed ${visible(commit)}\n`).join(""));
}

function nextStep({ plan, written, commits }: Outcome, { dryRun }: ApplyFlags): string {
  const here = within(plan.root, process.cwd());
  if (commits.length > 0) return "Nothing was pushed.\n";
  if (written)
    return `\`salt-codemod undo\`${here === undefined ? " in that folder" : ""} takes this back.\n`;
  if (!dryRun) return "Nothing was written. --dry-run shows the patch; without --check it is written.\n";
  const elsewhere = `The patch is for \`git apply\` in ${visible(plan.root)}: elsewhere git may skip parts of it silently.\n`;
  return `${here === "" ? "" : elsewhere}Nothing was written. To write it, run again without --dry-run, or with -i to choose.\n`;
}
