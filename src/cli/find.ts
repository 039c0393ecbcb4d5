import type { Command } from "commander";
import { addRootOptions, formatOption, type TreeFlags } from "./options.ts";

interface FindFlags extends TreeFlags {
  readonly function: string;
  readonly arg?: string;
  readonly id?: string;
  readonly format: string;
}

const EXAMPLES = `
Examples:
  salt-codemod find --function 'cmd.*' --arg user
  salt-codemod find salt/web --function '*' --id 'nginx*' --format json`;

export function registerFind(program: Command): void {
  const find = program
    .command("find")
    .description("list state calls, with the Jinja conditions they live under")
    .argument("[paths...]", "the files and folders to search (default: .)")
    .requiredOption("--function <glob>", "the state function, such as file.managed or 'cmd.*'")
    .option("--arg <name>", "only calls that have this argument")
    .option("--id <glob>", "only calls with such an ID")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES);
  addRootOptions(find).action(async (paths: string[], flags: FindFlags) => {
    const { printCalls } = await import("./survey.ts");
    await printCalls(paths, { function: flags.function, arg: flags.arg, id: flags.id }, flags);
  });
}
