import type { Command } from "commander";
import { addReportOptions, formatOption, type TreeFlags } from "./options.ts";
import { addSelectorFlags, type SelectorFlags } from "./selector-flags.ts";

export interface FindFlags extends TreeFlags, SelectorFlags {
  readonly format: string;
}

const EXAMPLES = `
Examples:
  salt-codemod find --function 'cmd.*' --arg user
  salt-codemod find salt/web --id 'nginx*' --format json`;

export function registerFind(program: Command): void {
  const find = program
    .command("find")
    .description("list state calls, with the Jinja conditions they live under")
    .argument("[paths...]", "the files and folders to search (default: .)")
    .option("--arg <name>", "only calls that have this argument")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES);
  addReportOptions(addSelectorFlags(find)).action(async (paths: string[], flags: FindFlags) => {
    const { printCalls } = await import("./survey.ts");
    await printCalls(paths, flags);
  });
}
