import { expect, test } from "vitest";
import { UsageError } from "../../src/transform/index.ts";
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
