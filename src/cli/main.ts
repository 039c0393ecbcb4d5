import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { suggestion } from "../base/suggest.ts";
import { UsageError } from "../base/usage-error.ts";
import { visibleLines } from "../report/words.ts";
import { registerApply } from "./apply.ts";
import { registerAuthoring } from "./authoring.ts";
import { registerCheck } from "./check.ts";
import { EXIT, reportFinalFailure } from "./exit.ts";
import { registerExplain } from "./explain.ts";
import { registerFind } from "./find.ts";
import { registerGraph } from "./graph.ts";
import { registerInspect } from "./inspect.ts";
import { registerList } from "./list.ts";
import { registerLsp } from "./lsp.ts";
import { registerSearch } from "./search.ts";
import { registerUndo } from "./undo.ts";
import { registerUnused } from "./unused.ts";
import { registerUses } from "./uses.ts";
import { registerVerify } from "./verify.ts";

const EPILOGUE = `
Examples:
  salt-codemod apply cert-ca-gate --dry-run      see the patch, and write nothing
  salt-codemod apply upgrade --to 3008 -i        decide on each change
  salt-codemod check                             find what would break a run
  salt-codemod find --function 'cmd.*' --arg user
  salt-codemod search 'salt.pillar.get($$$A)'
  salt-codemod uses --key nginx:port             see who defines and reads it
  salt-codemod explain rename-id
  salt-codemod undo

Exit codes: 0 done; 1 --check found changes, check an error, or verify a difference;
2 nothing was written; 3 done, but some targets were refused; 4 written, but the report could not be printed.`;

// A reader that leaves early, as `head` does, changes neither what is written nor the exit code.
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exitCode = reportFinalFailure(error);
});

const program = new Command("salt-codemod")
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({ outputError: (message, write) => write(visibleLines(message)) })
  .showHelpAfterError("Add --help to see the usage.")
  .addHelpText("after", EPILOGUE);

const GROUPS = {
  "Change a tree:": [registerApply, registerUndo, registerList, registerExplain],
  "Find mistakes:": [registerCheck, registerVerify, registerUnused],
  "Look around:": [registerFind, registerSearch, registerUses, registerGraph, registerInspect],
  "Extend it:": [registerLsp, registerAuthoring],
};

for (const [heading, registers] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const register of registers) register(program);
}
program.commandsGroup("Get help:").helpCommand(true);

program.on("command:*", ([name = ""]: string[]) => {
  import("../../transforms/index.ts").then(({ builtIns }) => {
    const commands = program.commands.map((command) => command.name());
    const advice = Object.hasOwn(builtIns, name)
      ? `It is a transform: run \`salt-codemod apply ${name}\``
      : suggestion(name, commands, "`salt-codemod --help` lists them");
    process.exitCode = reportFinalFailure(new UsageError(`there is no command ${name}. ${advice}`));
  });
});

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.exitCode = reportFinalFailure(error);
  else if (error.exitCode !== 0) process.exitCode = EXIT.failed;
});
