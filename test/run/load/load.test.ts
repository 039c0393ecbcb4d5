import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadSteps } from "../../../src/run/load/index.ts";
import { planRun } from "../../../src/run/planner.ts";
import { readProjectFile } from "../../../src/run/project-file.ts";
import { memoryStore, treeAfter } from "../../../src/testing/memory.ts";
import { UsageError } from "../../../src/transform/index.ts";
import { builtIns } from "../../../transforms/index.ts";
import { scratch } from "../../support/scratch.ts";

const TREE = { "a.sls": "a:\n  file.managed:\n    - name: /a\n" };

const MINE = `import { defineTransform } from "salt-codemod/transform";
export default defineTransform({
  name: "mine",
  summary: "Tag states",
  options: {
    teamName: { type: "string", default: "ops", description: "The team" },
    loud: { type: "boolean", description: "Shout" },
    tries: { type: "number", description: "How often" },
    only: { type: "list", choices: ["x", "y"], description: "Which" },
  },
  file(document, { change, options }) {
    for (const call of document.calls) change("tag", call.addArg("team", options.teamName));
  },
});
`;

async function stepsOf(what, files, given = {}) {
  const cwd = scratch(files);
  return (await loadSteps(what, { cwd, builtIns })).stepsFor(readProjectFile(cwd), given);
}

async function applied(what, files) {
  const plan = await planRun({ store: memoryStore(TREE), steps: await stepsOf(what, files) });
  return treeAfter(TREE, plan)["a.sls"];
}

async function mistake(promise) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

describe("a recipe", () => {
  const RECIPE = `version: 1
steps:
  - add-arg: { function: file.managed, arg: mode, value: 0644 }
    summary: Set modes
  - rename-arg:
      function: file.*
      arg: mode
      to: file_mode
  - ../codemods/mine.ts
`;

  test.each([
    ["as it is", RECIPE],
    ["with a byte-order mark, CRLF and no final newline", `\ufeff${RECIPE.trim().replaceAll("\n", "\r\n")}`],
  ])("runs each step on the last one's result, %s", async (_, recipe) => {
    const files = { "recipes/r.yaml": recipe, "codemods/mine.ts": MINE };
    expect(await applied("recipes/r.yaml", files)).toBe(
      `${TREE["a.sls"]}    - file_mode: 0644\n    - team: ops\n`,
    );
    const steps = await stepsOf("recipes/r.yaml", files);
    expect(steps.map(({ summary }) => summary)).toEqual(["Set modes", undefined, undefined]);
  });

  test("gives options their declared types, and follows aliases", async () => {
    const recipe =
      "steps:\n  - ./mine.ts: &o { team-name: 1.10, loud: yes, tries: 3, only: x }\n  - ./mine.ts: *o\n";
    const options = { teamName: "1.10", loud: true, tries: 3, only: ["x"] };
    expect(await stepsOf("R.YML", { "R.YML": recipe, "mine.ts": MINE })).toMatchObject([
      { options },
      { options },
    ]);
  });

  test.each([
    ["", "1: the recipe has no steps"],
    ["- add-arg", "1: the recipe must be a mapping"],
    ["name: x\nstep: []", "2: the recipe has no setting step. Did you mean steps?"],
    ["stages: []\nversion: 2", "2: the recipe is of version 2, and this salt-codemod reads version 1"],
    ["version: one", "1: version must be 1"],
    ["steps:\n  - a: [\n", "3: the recipe is not valid YAML"],
    ["steps: []\nsteps: []", "2: the recipe is not valid YAML"],
    ["steps: []\n---\nsteps: []", "2: the recipe is not valid YAML: it holds more than one document"],
    ["steps:\n  - {}", "2: a step must name a transform"],
    ["steps:\n\n  - add-agr", "3: there is no transform named add-agr. Did you mean add-arg?"],
    ["steps:\n  - constructor", "2: there is no transform named constructor"],
    ["steps:\n  - mine", "2: there is no transform named mine. Did you mean mine.ts?"],
    ["steps:\n  - ./gone.ts", "2: there is no file"],
    ["steps:\n  - ./r.yaml", "2: ./r.yaml is a recipe"],
    ["steps:\n  - add-arg:\n    arg: x", "3: a step holds one transform and an optional summary"],
    ["steps:\n  - add-arg:\n      fucntion: x", "3: add-arg has no option fucntion. Did you mean function?"],
    ["steps:\n  - ./mine.ts:\n      teamName: x", "3: mine has no option teamName. Did you mean team-name?"],
    ["steps:\n  - ./mine.ts:\n      loud: very", "3: loud takes true or false"],
    ["steps:\n  - ./mine.ts:\n      tries: many", '3: tries takes a number, not "many"'],
    ["steps:\n  - ./mine.ts:\n      only: [z]", "3: only must be one of x, y"],
    ["steps:\n  - add-arg:\n      value: {{ x }}", "3: value takes text. Put its value in quotes"],
    ["steps:\n  - add-arg:\n      value:", "3: value needs a value"],
    ["steps:\n  - add-arg:\n      function: *.managed", "3: there is no anchor &.managed"],
    ["steps:\n  - ./mine.ts\n  - add-arg: { function: a.b, arg: c }", "3: add-arg: --value is required"],
    ["steps:\n  - add-arg: { function: file, arg: c, value: d }", "2: --function takes module.function"],
  ])("is refused with its line: %j", async (recipe, message) => {
    expect(await mistake(stepsOf("r.yaml", { "r.yaml": recipe, "mine.ts": MINE }))).toContain(
      `r.yaml:${message}`,
    );
  });
});

describe("default options", () => {
  const files = {
    ".salt-codemod.yaml":
      "options:\n  add-arg: { function: file.*, arg: a, value: b }\n  mine.ts: { tries: 2 }\n",
    "mine.ts": MINE,
    "sub/r.yaml": "steps:\n  - add-arg: { arg: c }\n  - ../mine.ts\n",
  };

  test("give way to a recipe and to flags", async () => {
    expect((await stepsOf("sub/r.yaml", files)).map(({ options }) => options)).toEqual([
      { function: "file.*", arg: "c", value: "b" },
      { tries: 2 },
    ]);
    const [step] = await stepsOf("add-arg", files, { value: "d" });
    expect(step.options).toEqual({ function: "file.*", arg: "a", value: "d" });
  });

  test("never run the transform that they are for", async () => {
    expect(await stepsOf("add-arg", { ...files, "mine.ts": "throw new Error('ran')" })).toHaveLength(1);
  });

  test.each([
    ["options:\n  add-ar: {}", "2: there is no transform named add-ar. Did you mean add-arg?"],
    ["options:\n  add-arg:\n    vaule: x", "3: add-arg has no option vaule. Did you mean value?"],
  ])("are refused with their line: %j", async (text, message) => {
    expect(await mistake(stepsOf("add-arg", { ".salt-codemod.yaml": text }))).toBe(
      `.salt-codemod.yaml:${message}`,
    );
  });
});

describe("a user's transform", () => {
  const common = MINE.replace(/import (.*) from (.*);/, "const $1 = require($2);").replace(
    "export default",
    "module.exports =",
  );
  const foreign = {
    "node_modules/salt-codemod/package.json": '{ "type": "module", "exports": { "./transform": "./t.js" } }',
    "node_modules/salt-codemod/t.js":
      "export const defineTransform = () => { throw new Error('another copy') };",
  };
  const through = (helper) => `export { default } from "./${helper}";`;

  test.each([
    ["mine.ts", { "mine.ts": `const typed: number = await Promise.resolve(1);\n${MINE}` }],
    ["mine.js", { "mine.js": MINE }],
    ["mine.js", { "mine.js": common }],
    ["mine.mjs", { "mine.mjs": `\ufeff${MINE.replaceAll("\n", "\r\n")}` }],
    ["mine.mjs", { "mine.mjs": through("part.mjs"), "part.mjs": MINE }],
    ["mine.mjs", { "mine.mjs": MINE, ...foreign }],
    ["mine.ts", { "mine.ts": through("part.ts"), "part.ts": MINE, ...foreign }],
  ])("loads as %s, with the running copy of the API (%#)", async (what, files) => {
    expect(await applied(what, files)).toBe(`${TREE["a.sls"]}    - team: ops\n`);
  });

  test("leaves no cache behind", async () => {
    const cwd = scratch({ "mine.ts": MINE, "node_modules/x": "" });
    await loadSteps("mine.ts", { cwd, builtIns });
    expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([
      "mine.ts",
      "node_modules",
      "node_modules/x",
    ]);
  });

  const having = (fields) => `export default { name: "mine", summary: "s", file() {}, ${fields} }`;

  test.each([
    ["\n\nconst = 1", /^mine.ts:3: the transform could not be loaded: .*Unexpected token/],
    ["interface A {\n}\n\nthrow new Error('no')", /^mine.ts:4: the transform could not be loaded: no$/],
    ["import 'absent'", /^mine.ts:1: .*Cannot find module 'absent'$/],
    ["export const a = 1", /^mine.ts: its default export must be/],
    ["export default { file() {} }", /needs a name/],
    [having("async file() {}"), /file cannot be async/],
    [having("select: 'file.*'"), /select needs a function/],
    [having("mentions: /x/g"), /without the g or y flag/],
    [having("options: { 'a-b': {} }"), /camel case/],
    [having("options: { a: { type: 'text' } }"), /the option a needs a description, and a type/],
    [having("file() { throw new Error('oops') }"), /^mine failed on a.sls: oops$/],
    [
      having("file(d, { change }) { change(d.calls[0].addArg('a', 'b')) }"),
      /on a.sls: mine.ts:1: change\(\) takes a description/,
    ],
    [having("plan(_, { warn }) { warn('no owner') }"), /while planning: mine.ts:1: warn\(\) takes a place/],
    [having("files() { throw new Error('oops') }"), /^mine failed on a.sls: oops$/],
    [having("select() { throw 'oops' }"), /^mine failed in select\(\): oops$/],
  ])("is blamed for its own mistake: %j", async (code, message) => {
    expect(await mistake(applied("mine.ts", { "mine.ts": code }))).toMatch(message);
  });
});
