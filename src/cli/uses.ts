import type { Command } from "commander";
import { addReportOptions, formatOption, type TreeFlags } from "./options.ts";

export interface UsesFlags extends TreeFlags {
  readonly id?: string;
  readonly sls?: string;
  readonly key?: string;
  readonly file?: string;
  readonly var?: string;
  readonly grain?: boolean;
  readonly pillar?: boolean;
  readonly format: string;
}

const EXAMPLES = `
Examples:
  salt-codemod uses --id nginx
  salt-codemod uses --key 'users:*:shell'
  salt-codemod uses --key roles --grain
  salt-codemod uses --file salt://web/nginx.conf --format json`;

export function registerUses(program: Command): void {
  const uses = program
    .command("uses")
    .description("list where an ID, an SLS, a key, a file or a variable is defined and used")
    .argument("[paths...]", "the files and folders to report on (default: .)")
    .option("--id <ID>", "a state ID")
    .option("--sls <a.b>", "an SLS")
    .option("--pillar", "with --sls: it is in the pillar tree")
    .option("--key <a:b>", "a pillar key, with * for any one level")
    .option("--grain", "with --key: it is a grain")
    .option("--file <path>", "a file, named as in salt://")
    .option("--var <name>", "a Jinja variable, macro or parameter")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES);
  addReportOptions(uses).action(async (paths: string[], flags: UsesFlags) => {
    const { printUses } = await import("./inquiry.ts");
    await printUses(paths, flags);
  });
}
