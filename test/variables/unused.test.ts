import { expect, test } from "vitest";
import { planRun } from "../../src/index.ts";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { unusedVariables } from "../../src/model/unused/variables.ts";
import { occurrencesOfVariable } from "../../src/model/variables/occurrences.ts";
import { variableAt } from "../../src/model/variables/symbols.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { removeVariables } from "../../transforms/remove-unused/variables.ts";
import { managed, show, treeOf } from "./cases.ts";

const modelOf = (files) => new SaltTree(memoryStore(treeOf(files)));

test.each([
  [
    {
      "m.jinja": "{% set a = 1 %}{% set b = 2 %}{% set c = 3 %}{% macro f(p) %}{% endmacro %}",
      "a.sls": `{% from 'm.jinja' import a, b %}\n${show("{{ a }}")}`,
    },
    ["import b", "variable c", "macro f"],
  ],
  [
    {
      "f.jinja": "{{ a }}",
      "a.sls": `{% set a = 1 %}{% set b = 1 %}\n${show("{% include 'f.jinja' %}{% for b in [] %}{{ b }}{% endfor %}")}`,
    },
    ["variable b"],
  ],
  [{ "a.sls": "{% set a, b = 1, 2 %}{% set _ = [].append(1) %}{% for c in [] %}{% endfor %}" }, []],
  [
    { "a.sls": "{% set a = salt['cmd.run']('x') %}{% set l = [] %}{% set b = l.append(1) %}" },
    ["variable a?", "variable b?"],
  ],
  [{ "a.sls": "{% set a = 1 %}\n{% include 'far.jinja' %}\n{% set b = 1 %}" }, ["variable a?", "variable b"]],
  [{ "a.sls": "", "lib.jinja": "{% macro f() %}{% set a = 1 %}{% endmacro %}" }, ["macro f?", "variable a"]],
])("finds what nothing reads in %j", (files, expected) => {
  const found = unusedVariables(modelOf(files)).map(
    ({ kind, name, doubt }) => `${kind} ${name}${doubt ? "?" : ""}`,
  );
  expect(found).toEqual(expected);
});

async function remove(files, unsafe = false) {
  const plan = (_, context) =>
    removeVariables(
      unusedVariables(context.tree).filter(({ doubt }) => !doubt),
      context,
    );
  const steps = [{ transform: { name: "remove", summary: "", plan }, options: {} }];
  const made = await planRun({ store: memoryStore(treeOf(files)), steps, unsafe });
  return { files: treeAfter(treeOf(files), made), said: made.diagnostics.map(({ code }) => code) };
}

const LIBRARY = "{% set a = 1 %}{% set b = 2 %}{% set c = 3 %}{% do [a, b, c] %}";

test.each([
  ["a.sls", `{% set a = 1 %}\n{% load_yaml as b %}\nk: 1\n{% endload %}\n${show("x")}`, show("x")],
  [
    "a.sls",
    `{% from 'm.jinja' import a, b as d, c with context %}\n${show("{{ d }}")}`,
    `{% from 'm.jinja' import b as d with context %}\n${show("{{ d }}")}`,
  ],
  ["a.sls", `{% import 'm.jinja' as m %}\n${show("x")}`, show("x")],
  ["t", "{% set a = 1 -%}\n{% set b = 1 -%}\nx\n", "x\n"],
  ["t", "x\n{%- set a = 1 %}\n{%- set b = 1 %}\ny\n", "x\ny\n"],
  ["t", "x\n{% set a = 1 %}\ny\n", "x\n\ny\n"],
])("removes from %s: %j", async (path, before, after) => {
  const files = { "m.jinja": LIBRARY, "a.sls": managed("x") };
  expect(await remove({ ...files, [path]: before })).toEqual({
    files: treeOf({ ...files, [path]: after }),
    said: [],
  });
});

test.each([
  ["a macro", { "a.sls": "{% macro f() %}\nx\n{% endmacro %}\n" }],
  ["an import from outside", { "a.sls": "{% import 'far.jinja' as m %}\n" }],
  [
    "an import that runs a command",
    { "m.jinja": "{% do salt['cmd.run']('x') %}", "a.sls": "{% import 'm.jinja' as m %}\n" },
  ],
])("needs --unsafe for %s", async (_, files) => {
  expect(await remove(files)).toEqual({ files: treeOf(files), said: ["unsafe"] });
  expect((await remove(files, true)).files["salt/a.sls"]).toBe("");
});

test("tells the variable at a position, and the occurrences of a name", () => {
  const tree = modelOf({
    "m.jinja": "{% set ab = 1 %}",
    "a.sls": "{% from 'm.jinja' import ab %}{% for ab in ab %}{% endfor %}",
  });
  const places = (words) => words.map(({ path, start, role }) => `${path}:${start} ${role}`);
  const imported = ["salt/a.sls:25 use", "salt/a.sls:43 use", "salt/m.jinja:7 definition"];
  expect(places(variableAt(tree, "salt/a.sls", 44).occurrences)).toEqual(imported);
  expect(variableAt(tree, "salt/a.sls", 4)).toBeUndefined();
  expect(places(occurrencesOfVariable(tree, "ab").certain)).toEqual([
    ...imported,
    "salt/a.sls:37 definition",
  ]);
});

const TABLE = "{% set t = {'default': {'a': 1} } %}";
const doubtsIn = (files) =>
  unusedVariables(modelOf(files)).map(({ name, doubt }) => name + (doubt ? "?" : ""));

test.each([
  ["salt['grains.filter_by'](t, merge=pillar.x)", "x?"],
  ["salt.pillar.filter_by(t, 'role', pillar.x)", "x?"],
  ["salt['grains.filter_by'](merge=pillar.x, lookup_dict=t)", "x?"],
  ["salt['grains.filter_by']({'default': t}, merge=pillar.x)", "x?"],
  ["salt['defaults.merge'](src=pillar.x, dest=t)", "x?"],
  ["salt['slsutil.update'](t, pillar.x)", "x?"],
  ["salt['slsutil.merge'](t, pillar.x, strategy='overwrite')", "x?"],
  ["t | set_dict_key_value('a:b', 1)", "x?"],
  ["t | method_call('update', pillar.x)", "x?"],
  ["salt['grains.filter_by'](t)", "x"],
  ["salt['grains.filter_by']({'default': {'a': t ~ ''} }, merge=t)", "x"],
  ["salt['defaults.merge'](t, pillar.x, in_place=False)", "x"],
  ["salt['slsutil.merge'](t, pillar.x)", "x"],
])("tells whether %s changes a table that is read", (code, expected) => {
  expect(doubtsIn({ "a.sls": `${TABLE}{% set x = ${code} %}\n${show("{{ t }}")}` })).toEqual([expected]);
});

test("a merge into a table counts only if something else can see it", () => {
  const merge = (name) => `{% set x = salt['grains.filter_by'](${name}, merge=pillar.x) %}\n`;
  expect(doubtsIn({ "a.sls": TABLE + merge("t") })).toEqual(["x"]);
  expect(doubtsIn({ "a.sls": `${TABLE}{% set u = t %}${merge("u")}${show("{{ t }}")}` })).toEqual(["x?"]);
  expect(
    doubtsIn({ "m.jinja": TABLE + merge("t"), "a.sls": `{% from 'm.jinja' import t %}\n${show("{{ t }}")}` }),
  ).toEqual(["x?"]);
});

test.each([
  ["    - template: jinja\n", "a?", 1],
  ["", "a", 0],
])("an import in `contents` counts where it is rendered again: %j", (template, expected, possible) => {
  const files = {
    "m.jinja": "{% set a = 1 %}{% set b = 1 %}",
    "a.sls": `{% from 'm.jinja' import b %}\n/{{ b }}:\n  file.managed:\n${template}    - contents: "{% raw %}{% from 'm.jinja' import a %}{{ a }}{% endraw %}"\n`,
  };
  expect(doubtsIn(files)).toEqual([expected]);
  expect(occurrencesOfVariable(modelOf(files), "a").possible).toHaveLength(possible);
});
