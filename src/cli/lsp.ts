import { type Command, Option } from "commander";

export function registerLsp(program: Command): void {
  program
    .command("lsp")
    .description("Serve an editor, by the Language Server Protocol over standard input and output.")
    .summary("serve an editor, as a language server")
    // Editors pass these to any server.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => (await import("../lsp/server.ts")).serve(program.version() ?? ""));
}
