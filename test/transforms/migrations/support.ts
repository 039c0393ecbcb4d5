import { planRun } from "../../../src/run/planner.ts";
import { readTree } from "../../../src/testing/fixture.ts";
import { memoryStore, treeAfter } from "../../../src/testing/memory.ts";
import { builtIns } from "../../../transforms/index.ts";
import { python } from "../../support/python.ts";

/** What a built-in makes of some files. */
export async function migrated(name, files, options = {}, unsafe = false) {
  const steps = [{ transform: await builtIns[name](), options }];
  const plan = await planRun({ store: memoryStore(files), steps, unsafe });
  return { files: treeAfter(files, plan), diagnostics: plan.diagnostics };
}

export const fixtureFiles = (name) => readTree(`fixtures/${name}/before`);

/** Each job is `{ root, calls, id?, settings?, path? }`, and each call `[function, args, keywords]`. */
export const masterless = (jobs, release = "3008") =>
  python(new URL("masterless.py", import.meta.url), jobs, release);
