import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTree } from "../../src/run/disk/open.ts";
import { findCalls } from "../../src/run/survey.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { UsageError } from "../../src/transform/index.ts";
import { scratch } from "../support/scratch.ts";
import { ADD, run, state } from "../transform/support.ts";

const call = (args) => `a:\n  file.managed:\n    ${args}\n`;

test.each([
  ["|\n  one\n  two", "- k: |\n        one\n        two"],
  ["|\r\n  one\r\n", "- k: |\n        one"],
  ["|2\n    in\n  out", "- k: |2\n          in\n        out"],
  ["- a\n- b: 1\n  c: 2", "- k:\n      - a\n      - b: 1\n        c: 2"],
  ["\n    a: 1\n    b: [2]\n", "- k:\n        a: 1\n        b: [2]"],
  ["{{ pillar.x | json }}", "- k: {{ pillar.x | json }}"],
  ["{% if pillar.x %}a{% else %}b{% endif %}", "- k: {% if pillar.x %}a{% else %}b{% endif %}"],
  [
    "{% for p in pillar.ps %}\n- {{ p }}\n{% endfor %}",
    "- k:\n      {% for p in pillar.ps %}\n      - {{ p }}\n      {% endfor %}",
  ],
  ["0644", "- k: 0644"],
  ["$& $1", "- k: $& $1"],
])("the value %j is indented to fit, once", async (value, written) => {
  const options = { ...ADD, value };
  expect((await run(call("- a: 1"), "add-arg", options)).text).toBe(call(`- a: 1\n    ${written}`));
  expect((await run(call("- k: old"), "set-arg", options)).text).toBe(call(written));
  expect((await run(call(written), "set-arg", options)).changed).toEqual([]);
});

test.each([
  ["a, b", "'a, b'"],
  ["|\n  one\n  two", '"one\\ntwo\\n"'],
  ["- a\n- b: 1", "[a, {b: 1}]"],
])("the value %j is rewritten for a flow list", async (value, written) => {
  const { text } = await run("a:\n  file.managed: [{k: 1}]\n", "set-arg", { ...ADD, value });
  expect(text).toBe(`a:\n  file.managed: [{k: ${written}}]\n`);
});

test("set-arg does not take a tagged value for the plain one", async () => {
  const { changed, notes } = await run(call("- k: !!str 1"), "set-arg", ADD);
  expect(changed.length + notes.length).toBe(1);
});

test.each([
  ["add-arg", { function: "file" }, "module.function"],
  ["add-arg", { value: "a: b: c" }, "not one YAML value"],
  ["add-arg", { value: "{{ x" }, "not one YAML value"],
  ["add-arg", { arg: "" }, "--arg is empty"],
  ["add-arg", { where: ["user"] }, "NAME=VALUE"],
  ["add-arg", { where: ["user=a", "user=b"] }, "user twice"],
  ["add-item", { value: "- pkg: a" }, "without its dash"],
  ["add-item", { value: "" }, "one item"],
  ["remove-item", { value: "- pkg: a" }, "without its dash"],
])("%s rejects %j", async (name, options, words) => {
  const error = await run(state("a"), name, { ...ADD, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(words);
});

const SHARED = {
  entries:
    "a:\n{% if x %}\n  file.managed:\n{% else %}\n  file.absent:\n{% endif %}\n    - l:\n      - p\n      - q\n",
  items:
    "a:\n  file:\n{% if x %}\n    - managed\n{% else %}\n    - absent\n{% endif %}\n    - l:\n      - p\n      - q\n",
};

for (const [form, source] of Object.entries(SHARED)) {
  test(`add-arg gives one of two ${form} that share a list a line of its own`, async () => {
    expect((await run(source)).text).toBe(source.replace("{% else", "    - k: 1\n{% else"));
  });

  test.each([
    ["set-arg", { value: "[]" }, source.replace(/l:\n.*/s, "l: []\n")],
    ["rename-arg", { to: "m" }, source.replace("- l:", "- m:")],
    ["add-item", { value: "r" }, `${source}      - r\n`],
    ["remove-item", { value: "p" }, source.replace("      - p\n", "")],
  ])(`%s edits a list that two ${form} share only if both are picked`, async (name, options, after) => {
    const one = await run(source, name, { function: "file.managed", arg: "l", ...options });
    expect(one).toMatchObject({ changed: [], notes: [expect.stringContaining("error shared-arguments")] });
    expect(await run(source, name, { function: "file.*", arg: "l", ...options })).toMatchObject({
      text: after,
      notes: [],
    });
  });
}

test.each([
  ["add-item", "pkg: a"],
  ["add-arg", "[pkg: a]"],
  ["set-arg", "[pkg: a]"],
])("%s gives a requisite to a state or to its extend, never to both", async (name, value) => {
  const files = {
    "a.sls": `${state("a")}  pkg.installed: []\n`,
    "site.sls": "include: [a]\nextend:\n  a:\n    file.managed: []\n",
  };
  const options = { ...ADD, arg: "require", value };
  expect(await run(files, name, options)).toMatchObject({
    changed: ["a.sls"],
    notes: ["site.sls:4 info set-by-base"],
  });
  expect((await run(files, name, options, { paths: ["site.sls"] })).changed).toEqual(["site.sls"]);
});

test("find takes an argument under an entry of names for the call's", async () => {
  const source = `{% macro fresh() %}
        - refresh: True
{% endmacro %}
written:
  pkg.latest:
    - names:
      - vim:
        - refresh: True
printed:
  pkg.latest:
    - names:
      - git:
{{ fresh() }}
lacking:
  pkg.latest:
    - names:
      - nano
`;
  const store = memoryStore({ "a.sls": source });
  const { calls, diagnostics } = await findCalls({ store }, { function: "pkg.latest", arg: "refresh" });
  expect(calls.map(({ id }) => id)).toEqual(["written", "printed"]);
  expect(diagnostics).toEqual([]);
});

test("find gives one note for each kind of file that it cannot search", async () => {
  const python = (called) => `#!py\ndef run():\n    return {'x': {'${called}': []}}\n`;
  const root = scratch({
    "salt/top.sls": "base:\n  '*':\n    - a\n",
    "salt/a.sls": state("a"),
    "salt/b.sls": python("file.managed"),
    "salt/c.sls": python("file.managed"),
    "salt/d.sls": python("cmd.run"),
  });
  const outside = scratch({ "init.sls": state("x") });
  symlinkSync(outside, join(root, "salt/formula"));
  symlinkSync(join(outside, "init.sls"), join(root, "salt/linked.sls"));
  const notesFor = async (paths) => {
    const store = openTree({ cwd: root, root, paths });
    return (await findCalls({ store }, { function: "file.managed" })).diagnostics;
  };
  const listing = (path) => expect.stringContaining(path);
  expect(await notesFor(["."])).toMatchObject([
    { path: "salt/b.sls", severity: "warning", code: "not-yaml", message: listing("salt/c.sls") },
    { path: "salt/d.sls", severity: "info", code: "not-yaml" },
    {
      path: "salt/formula",
      severity: "warning",
      code: "link-not-followed",
      message: listing("salt/linked.sls"),
    },
  ]);
  expect(await notesFor(["salt/a.sls"])).toEqual([]);
});
