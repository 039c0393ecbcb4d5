import { Console } from "node:console";
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { UsageError } from "../base/usage-error.ts";
import type { LoadedSteps } from "../run/load/index.ts";
import { kinOf } from "./slips.ts";

/** As `load`, for a name that was given to a command of `program`, and may be that of another command. */
export async function loadFor(program: Command, what: string): Promise<LoadedSteps> {
  if (program.commands.some((command) => command.name() === what))
    throw new UsageError(`${what} is a command, and not a transform. See \`salt-codemod ${what} --help\``);
  const { builtIns } = await import("../../transforms/index.ts");
  const kin = Object.hasOwn(builtIns, what) ? [] : kinOf(what, Object.keys(builtIns));
  // A file of the user's own with that name is the better guess, and the loader makes it.
  if (kin.length > 0 && ![".ts", ".js", ".mjs", ".yaml"].some((ending) => existsSync(what + ending)))
    throw new UsageError(
      `there is no transform named ${what}. Did you mean ${kin.length > 1 ? "one of " : ""}${kin.join(", ")}?`,
    );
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
