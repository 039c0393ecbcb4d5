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
import { adviseOnUnknownOptions, kinOf } from "./slips.ts";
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

const onlyFor = (wanted: RegExp, advice: string) => (flag: string) =>
  wanted.test(flag) ? advice : undefined;

/** For the options that people expect of a command, and that it does not have. */
const OPTION_ADVICE: Record<string, (flag: string) => string | undefined> = {
  check: onlyFor(/^--fix$/, "`salt-codemod apply check-fix` mends the findings that have one answer."),
  search: onlyFor(/^- /, "Put -- before a pattern that starts with a dash, and the options before that."),
  undo: onlyFor(/^(?:-n|--dry-run)$/, "`salt-codemod undo --list` shows the runs, and changes nothing."),
};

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
for (const command of program.commands)
  adviseOnUnknownOptions(command, (flag) => OPTION_ADVICE[command.name()]?.(flag));

program
  .commandsGroup("Get help:")
  .helpCommand(false)
  .command("help")
  .description("display help for command")
  .argument("[command]")
  .allowExcessArguments()
  .action(async (name: string | undefined) => {
    if (name === undefined) return program.help();
    program.commands.find((command) => command.name() === name)?.help();
    throw await unknownCommand(name, `salt-codemod explain ${name}`);
  });

program.on("command:*", async ([name = ""]: string[]) => {
  process.exitCode = reportFinalFailure(await unknownCommand(name, `salt-codemod apply ${name}`));
});

async function unknownCommand(name: string, forTransform: string): Promise<UsageError> {
  const { builtIns } = await import("../../transforms/index.ts");
  const commands = program.commands.map((command) => command.name());
  const kin = kinOf(name, Object.keys(builtIns));
  const advice = Object.hasOwn(builtIns, name)
    ? `It is a transform: run \`${forTransform}\``
    : kin.length > 0
      ? `Run \`salt-codemod apply\` with one of ${kin.join(", ")}`
      : suggestion(name, commands, "`salt-codemod --help` lists them");
  return new UsageError(`there is no command ${name}. ${advice}`);
}

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.exitCode = reportFinalFailure(error);
  else if (error.exitCode !== 0) process.exitCode = EXIT.failed;
});
