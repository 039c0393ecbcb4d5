import { Console } from "node:console";
import type { Command } from "commander";
import { UsageError } from "../base/usage-error.ts";
import type { LoadedSteps } from "../run/load/index.ts";

/** As `load`, for a name that was given to a command of `program`, and may be that of another command. */
export async function loadFor(program: Command, what: string): Promise<LoadedSteps> {
  if (program.commands.some((command) => command.name() === what))
    throw new UsageError(`${what} is a command, and not a transform. See \`salt-codemod ${what} --help\``);
  return load(what);
}

/** A built-in, a user's transform or a recipe, by the name or path that was typed. */
export async function load(what: string): Promise<LoadedSteps> {
  // What a user's transform logs must not end up in the patch or the report.
  globalThis.console = new Console(process.stderr);
  const [{ builtIns }, { loadSteps }] = await Promise.all([
    import("../../transforms/index.ts"),
    import("../run/load/index.ts"),
  ]);
  return loadSteps(what, { cwd: process.cwd(), builtIns });
}
