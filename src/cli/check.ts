import { type Command, Option } from "commander";
import { RELEASES, type Release } from "../salt/releases.ts";
import { addReportOptions, formatOption, type TreeFlags } from "./options.ts";

export interface CheckFlags extends TreeFlags {
  readonly salt?: Release;
  readonly strict?: boolean;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly cache: boolean;
  readonly format: "text" | "json" | "sarif";
}

const EXAMPLES = `
Examples:
  salt-codemod check
  salt-codemod check salt/web --salt 3008 --strict
  salt-codemod check --baseline .salt-baseline.json --update-baseline

It exits with 0 if it finds no error, 1 if it does, and 2 if it could not run.
\`salt-codemod explain check\` lists the rules, and \`salt-codemod explain <rule>\` has an example.`;

const codes = (value: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...value.split(",").map((code) => code.trim()),
];

export function registerCheck(program: Command): void {
  const check = program
    .command("check")
    .summary("find what would break a run")
    .description(
      "Find what would break a run, in every Jinja branch. It needs no Salt, and runs no code of the tree.",
    )
    .argument("[paths...]", "the files and folders to report on (default: .)")
    .addOption(
      new Option("--salt <release>", "the release that the tree runs on (default: any)").choices(RELEASES),
    )
    .option("--strict", "exit 1 for a warning too")
    .option("--select <rules>", "report only these rules (repeatable, or with commas)", codes)
    .option("--ignore <rules>", "leave these rules out (repeatable, or with commas)", codes)
    .option("--baseline <file>", "report only the findings that this file does not have")
    .option("--update-baseline", "write today's findings to the baseline")
    .addOption(formatOption("sarif"))
    .option("--no-cache", "neither read nor write the results of earlier runs")
    .addHelpText("after", EXAMPLES);
  addReportOptions(check).action(async (paths: string[], flags: CheckFlags) => {
    const { runCheck } = await import("./check-run.ts");
    const code = await runCheck(paths, flags);
    process.exitCode ??= code;
  });
}
