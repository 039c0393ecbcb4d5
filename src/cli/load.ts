import { Console } from "node:console";
import type { LoadedSteps } from "../run/load/index.ts";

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
