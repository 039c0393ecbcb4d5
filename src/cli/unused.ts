import type { Command } from "commander";
import { UNUSED_KINDS } from "../model/unused/unused.ts";
import { addReportOptions, formatOption, repeated, type TreeFlags } from "./options.ts";

export interface UnusedFlags extends TreeFlags {
  readonly kind?: readonly string[];
  readonly strict?: boolean;
  readonly format: string;
}

const EXAMPLES = `
Examples:
  salt-codemod unused
  salt-codemod unused salt/web --kind sls,file --format json

Name what is applied by hand under entry_points in .salt-codemod.yaml.
\`salt-codemod apply remove-unused\` deletes what this is sure of.`;

export function registerUnused(program: Command): void {
  const unused = program
    .command("unused")
    .description("list the files, pillar keys and Jinja names that nothing reaches")
    .argument("[paths...]", "the files and folders to report on (default: .)")
    .option(
      "--kind <kinds>",
      `only these, of ${UNUSED_KINDS.join(", ")} (repeatable, or with commas)`,
      repeated,
    )
    .option("--strict", "exit 1 if something is surely unused")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES);
  addReportOptions(unused).action(async (paths: string[], flags: UnusedFlags) => {
    const { printUnused } = await import("./inquiry.ts");
    await printUnused(paths, flags);
  });
}
