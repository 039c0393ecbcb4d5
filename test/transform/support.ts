import { planRun } from "../../src/run/planner.ts";
import { diagnosticLines } from "../../src/testing/fixture.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { builtIns } from "../../transforms/index.ts";

export const ADD = { function: "file.managed", arg: "k", value: "1" };
export const state = (id) => `${id}:\n  file.managed:\n    - a: 1\n`;
export const edited = (id) => `${state(id)}    - k: 1\n`;

/** Plans one transform, or a built-in by name, in memory. Text alone stands for the file `a.sls`. */
export async function run(
  source,
  transform = "add-arg",
  options = transform === "add-arg" ? ADD : {},
  settings = {},
) {
  const before = typeof source === "string" ? { "a.sls": source } : source;
  const steps = [
    { transform: typeof transform === "string" ? await builtIns[transform]() : transform, options },
  ];
  const plan = await planRun({ store: memoryStore(before, settings.paths), steps, ...settings });
  const files = treeAfter(before, plan);
  return {
    plan,
    files,
    text: files["a.sls"],
    changed: plan.files.map(({ path }) => path).sort(),
    notes: diagnosticLines(plan),
  };
}

/** The IDs of the states that `ADD` reached. */
export function reached({ plan }) {
  return plan.files.flatMap(({ changes }) => changes.map(({ message }) => message.replace(/^.*? of /, "")));
}
