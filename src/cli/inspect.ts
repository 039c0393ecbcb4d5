import type { Command } from "commander";
import { addReportOptions, formatOption, type TreeFlags } from "./options.ts";

export function registerInspect(program: Command): void {
  const inspect = program
    .command("inspect")
    .description("show each file's role, its outline, and any syntax error")
    .argument("[paths...]", "the files and folders to inspect (default: .)")
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  salt-codemod inspect salt/web/init.sls");
  addReportOptions(inspect).action(async (paths: string[], flags: TreeFlags & { format: string }) => {
    const { printFiles } = await import("./survey.ts");
    printFiles(paths, flags);
  });
}
