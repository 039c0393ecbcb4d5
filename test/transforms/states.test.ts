import { expect, test } from "vitest";
import { apply, MAIN, state } from "../patterns/support.ts";

test("a macro that changes what the state reads counts under any name", async () => {
  const tree = {
    [MAIN]: `{% from 'm.jinja' import add as push %}\n{% set items = [] %}\n{{ push(items) }}\n${state("v: {{ items }}")}`,
    "salt/m.jinja": "{% macro add(list) %}{% do list.append(1) %}{% endmacro %}\n",
  };
  expect(await apply("move-state", tree, { id: "s", to: "b" })).toMatchObject({
    files: tree,
    said: ["error side-effect"],
  });
});

const Y = "y: test.nop\n";
const LIST = "{% set d = [] %}\n";

test.each([
  ["ends its document", `---\n${Y}...\n`, "cannot-append"],
  ["is in braces", "{}\n", "cannot-append"],
  ["is indented", `  ${Y}`, "cannot-append"],
  ["has the same anchor", "y: &e test.nop\n", "cannot-append"],
  ["sets what an import reads", `{% set k = 1 %}\n${Y}`, "captured-name"],
])("a move to a file that %s is refused", async (_, other, code) => {
  const tree = {
    [MAIN]: `{% from 'm.jinja' import v with context %}\ninclude: [b]\n${state("v: &e x{{ v }}")}`,
    "salt/b.sls": other,
    "salt/m.jinja": "{% set v = k | default(0) %}\n",
  };
  expect(await apply("move-state", tree, { id: "s", to: "b" })).toMatchObject({
    files: tree,
    said: [`error ${code}`],
  });
});

test.each([
  ["is included in one branch", `{% if pillar.x %}\ninclude: [b]\n{% endif %}\n${state("v: 1")}`, Y],
  ["includes this one in one branch", state("v: 1"), `{% if pillar.x %}\ninclude: [a]\n{% endif %}\n${Y}`],
  ["only includes others", state("v: 1"), "include: [c]\n"],
])("a move to a file that %s is unsafe", async (_, text, other) => {
  const tree = { [MAIN]: text, "salt/b.sls": other, "salt/c.sls": Y };
  expect(await apply("move-state", tree, { id: "s", to: "b" })).toMatchObject({
    files: tree,
    said: ["error unsafe"],
  });
});

test.each([
  "{% set e = d | set_dict_key_value('a', 1) %}",
  "{% set e = salt['defaults.merge'](d, pillar.x) %}",
])("%s goes along with a state that reads its mapping", async (tag) => {
  const text = `{% set d = {} %}\n${tag}\n${state("v: {{ d | json }}")}`;
  expect((await apply("move-state", text, { id: "s", to: "b" })).files["salt/b.sls"]).toBe(text);
});

test.each([
  ["remove-state", {}],
  ["guard", { if: "pillar.x" }],
])("%s leaves a state whose macro changes what another reads", async (name, options) => {
  const text = `${LIST}{% macro m() %}{% do d.append(1) %}a{% endmacro %}\n${state("v: {{ m() }}")}y{{ d | length }}: test.nop\n`;
  expect(await apply(name, text, { id: "s", ...options })).toMatchObject({
    text,
    said: ["error side-effect"],
  });
});

test("a condition counts as met only until its variable is set again", async () => {
  const text = `{% set c = true %}\n{% if c %}\n{% set c = pillar.x %}\n${state("v: 1")}{% endif %}\n`;
  expect((await apply("guard", text, { id: "s", if: "c" })).text.split("{% if c %}")).toHaveLength(3);
});

test.each([
  ["{% set c = grains['os'] == 'A' %}", '{% set c = grains.os=="A" %}', "c", "c", []],
  ["{% set c = salt['pillar.get']('x') %}", "{% set c = salt.pillar.get('x') %}", "c", "c", []],
  ["", "", "grains['os'] == 'A'", "grains.os == 'A'", []],
  ["{% import_yaml 'd.yaml' as d %}", "{% import_yaml 'd.yaml' as d %}", "d.up", "d.up", []],
  ["{% import_yaml 'd.yaml' as d %}", "{% set d = pillar.d %}", "d.up", "d.up", ["error unsafe"]],
  ["{% set c = pillar['items'] %}", "{% set c = pillar.items %}", "c", "c", ["error unsafe"]],
  ["{% set c = pillar['a.b'] %}", "{% set c = pillar.a.b %}", "c", "c", ["error unsafe"]],
])("guard compares %j with %j, and %j with %j", async (theirs, ours, asked, condition, said) => {
  const tree = {
    [MAIN]: `${theirs}\ninclude: [b]\n{% if ${asked} %}\n${state("require: [{test: y}]")}{% endif %}\n`,
    "salt/b.sls": `${ours}\n${Y}`,
    "salt/d.yaml": "up: true\n",
  };
  expect(await apply("guard", tree, { id: "y", if: condition })).toMatchObject({
    files: said.length > 0 ? tree : { "salt/b.sls": `${ours}\n{% if ${condition} %}\n${Y}{% endif %}\n` },
    said,
  });
});

test("format leaves a template that a function reads as it is", async () => {
  const tree = {
    [MAIN]: state("v: {{ salt['cp.get_file_str']('salt://d.j2') | json }}"),
    "salt/d.j2": "{{a|b}}",
  };
  expect((await apply("format", tree, {})).files).toMatchObject(tree);
});

test("format leaves a template that some branch copies", async () => {
  const text =
    "f:\n  file.managed:\n    - source: salt://d.j2\n    {% if pillar.x %}\n    - template: jinja\n    {% endif %}\n";
  const tree = { [MAIN]: text, "salt/d.j2": "{{a|b}}" };
  expect((await apply("format", tree, {})).files).toMatchObject(tree);
});

test("a move to a file that changes the same import is refused", async () => {
  const load = "{% from 'm.jinja' import d %}\n";
  const tree = {
    [MAIN]: `${load}include: [b]\n${state("v: {{ d }}")}`,
    "salt/b.sls": `${load}{% do d.append(1) %}\n${Y}`,
    "salt/m.jinja": LIST,
  };
  expect(await apply("move-state", tree, { id: "s", to: "b" })).toMatchObject({
    files: tree,
    said: ["error side-effect"],
  });
});

test("a move leaves no blank line at the top", async () => {
  const { text } = await apply("move-state", `${LIST}${state("v: {{ d }}")}${Y}`, { id: "s", to: "b" });
  expect(text).toBe(`include:\n  - b\n\n${Y}`);
});
