import { Command, Option } from "commander";
import { visible } from "../report/words.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { ApplyFlags, Job } from "./apply-plan.ts";
import { loadFor } from "./load.ts";
import { addRootOptions, formatOption, repeated } from "./options.ts";
import { adviseOnUnknownOptions, guardSafeguards, optionsAdvice } from "./slips.ts";
import { indented } from "./terminal.ts";
import { addTransformFlags } from "./transform-flags.ts";
import { addVerifyOptions, addYieldingFlags } from "./verify.ts";

const EXAMPLES = `
Examples:
  salt-codemod apply cert-ca-gate --dry-run
  salt-codemod apply add-arg salt/web --function file.managed --arg backup --value minion
  salt-codemod apply upgrade --to 3008 --check --format sarif > upgrade.sarif
  salt-codemod apply harden.yaml --each formulas/* --commit

\`salt-codemod apply <what> --help\` also shows that transform's options.`;

export function registerApply(program: Command): void {
  const apply = declare(program.command("apply"));
  let stepsFor: Job["stepsFor"];
  let examples = EXAMPLES;
  apply.addHelpText("after", () => examples);

  // Which flags exist depends on <what>, so it is picked out and loaded before the arguments are parsed.
  program.hook("preSubcommand", async (_, command) => {
    if (command !== apply) return;
    const scout = declare(new Command("apply").copyInheritedSettings(program));
    const { operands, unknown } = scout.parseOptions(program.args.slice(1));
    const [what] = operands;
    if (what === undefined) {
      if (unknown.includes("--help") || unknown.includes("-h")) return;
      const first = unknown.length > 0 ? `, before ${unknown[0]}` : "";
      throw new UsageError(
        `name a transform or a recipe${first}. \`salt-codemod list\` shows the built-in ones`,
      );
    }
    const loaded = await loadFor(program, what);
    // A recipe gives its steps their options itself.
    const transform = loaded.recipe ? undefined : loaded.steps[0]?.transform;
    const given = transform && addTransformFlags(apply, transform);
    addYieldingFlags(apply);
    guardSafeguards(apply, program.args.slice(1));
    adviseOnUnknownOptions(apply, (flag, guess) =>
      transform
        ? optionsAdvice(transform, flag, guess)
        : guess === undefined
          ? "A recipe takes the options of its steps from its file."
          : undefined,
    );
    if (transform?.example?.command)
      examples = `\nExamples:\n${indented(transform.example.command)}\n\`salt-codemod explain ${visible(what)}\` shows what that does, and the limits.`;
    stepsFor = (project, cwd) => loaded.stepsFor(project, given?.(cwd));
  });

  apply.action(async (_: string, paths: string[], flags: ApplyFlags) => {
    if (flags.interactive && !(process.stdin.isTTY && process.stderr.isTTY)) {
      throw new UsageError(
        "--interactive needs a terminal to ask its questions: use --dry-run to see the changes",
      );
    }
    const run = flags.each
      ? (await import("./apply-each.ts")).applyEach
      : flags.stdinPath === undefined
        ? (await import("./apply-tree.ts")).applyOnce
        : (await import("./apply-stdin.ts")).applyToStdin;
    const code = await run(paths, { stepsFor, flags });
    process.exitCode ??= code;
  });
}

function declare(command: Command): Command {
  command
    .summary("rewrite a tree with a transform or a recipe")
    .description("Rewrite Salt files in place. All of a run is written, or none of it; `undo` takes it back.")
    .usage("<what> [paths...] [options]")
    .argument("<what>", "a built-in transform, a .ts, .js or .mjs transform, or a .yaml recipe")
    .argument("[paths...]", "the files and folders to take targets from (default: .)")
    .option("-n, --dry-run", "write nothing, and print the patch")
    .option("--check", "write nothing, and exit 1 if anything would change")
    .addOption(new Option("-i, --interactive", "ask about each change").conflicts("check"))
    .option("--unsafe", "also make the changes that are marked unsafe")
    .option("--require-match", "exit 2 if the transform matches nothing")
    .addOption(formatOption("sarif", "html"))
    .option("--exclude <glob>", "never write these files (repeatable)", repeated)
    .option("--no-gitignore", "also write the files that .gitignore names")
    .option("--each", "take each path as a tree and a transaction of its own")
    .addOption(new Option("--commit", "make a git commit of each step").conflicts(["dryRun", "check"]))
    .addOption(
      new Option(
        "--stdin-path <file>",
        "take standard input as this file's text, print the result, and write nothing",
      ).conflicts(["each", "commit", "interactive", "verify"]),
    );
  return addVerifyOptions(addRootOptions(command));
}
