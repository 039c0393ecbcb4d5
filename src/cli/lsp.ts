import { type Command, Option } from "commander";

export function registerLsp(program: Command): void {
  program
    .command("lsp")
    .description("serve an editor, by the Language Server Protocol over standard input and output")
    // Editors pass these to any server.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => (await import("../lsp/server.ts")).serve(program.version() ?? ""));
}
