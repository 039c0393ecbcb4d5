import { builtIn, planRun } from "../../src/index.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";

export const MAIN = "salt/a.sls";

/** Runs a transform on a tree, or on the text of one SLS. `said` has the warnings and errors. */
export async function apply(name, given, options, settings = {}) {
  const tree = {
    "salt/top.sls": "base:\n  '*': [a]\n",
    ...(typeof given === "string" ? { [MAIN]: given } : given),
  };
  const plan = await planRun({
    store: memoryStore(tree),
    steps: [{ transform: await builtIn(name), options }],
    ...settings,
  });
  const files = treeAfter(tree, plan);
  const said = plan.diagnostics
    .filter(({ severity }) => severity !== "info")
    .map(({ severity, code }) => `${severity} ${code}`);
  return { files, text: files[MAIN], said, diagnostics: plan.diagnostics };
}

export const state = (...args) => `s:\n  test.nop:\n${args.map((each) => `    - ${each}\n`).join("")}`;
export const managed = (name, ...args) =>
  `/${name}:\n  file.managed:\n${[`source: salt://${name}`, ...args].map((each) => `    - ${each}\n`).join("")}`;
