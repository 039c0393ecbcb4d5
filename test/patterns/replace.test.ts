import { expect, test } from "vitest";
import { apply, MAIN, managed, state } from "./support.ts";

const replace = (given, from, to, more = {}) => apply("replace", given, { from, to, ...more });

const [IF, END] = ["{% if pillar.x %}", "{% endif %}"];

test.each([
  ["one", "1", {}, "one", "'1'"],
  ["80", "8080", {}, "80", "8080"],
  ["it's", "is", {}, "'it''s'", "'is'"],
  ["a b", "c", {}, "a\n        b", "c"],
  ["old", "a, b", {}, "[old]", "['a, b']"],
  ["old", "a\nb", {}, "|\n        old x", "|\n        a\n        b x"],
  ["old", "{{ x }}", {}, '"old"', "\"{{ '{{' }} x }}\""],
  ["old", "{{ sls }}", { jinja: true }, "{{ 'an old' | upper }}", "{{ ('an ' ~ sls) | upper }}"],
  ["old", "5%", {}, "x{{ '%s old' % sls }}", "x{{ '%s 5%%' % sls }}"],
  ["old", "new", {}, "{{ 'old\\x21' }}", "{{ 'new\\x21' }}"],
  ["old", "new", { whole: true }, "[old, older, \"{{ 'old' }}\"]", "[new, older, \"{{ 'new' }}\"]"],
  ["^/srv/(.*)$", "/opt/$1/x$$", { regex: true }, "/srv/{{ sls }}/a", "/opt/{{ sls }}/a/x$"],
  ["a b", "c", {}, ">-\n        a\n        b", '"c"'],
  ["b", "", {}, '"a\n        b c"', '"a  c"'],
  ["old", "x ", {}, "'old\n        b'", "'x  b'"],
  ["b", "", {}, '"a \\\n        b c"', '"a  c"'],
  ["b", "", {}, "[a\n        b c]", "[a  c]"],
  ["a b", "x", {}, '"a\n        b\n\n        c"', '"x\n\n        c"'],
  ["b", "x", {}, "'a\n\n        b {{ sls }}'", "'a\n\n        x {{ sls }}'"],
  ["a b", "x", {}, `"a\n        b ${IF}c${END}"`, `"x ${IF}c${END}"`],
  ["b c", "x", {}, `'a ${IF}b\n        c${END}'`, `'a ${IF}x${END}'`],
  ["ab", "x", {}, `"a\\\n        b ${IF}c${END}"`, `"x ${IF}c${END}"`],
  ["a\nb", "x", {}, `"a\n\n        b ${IF}c${END}"`, `"x ${IF}c${END}"`],
  ["a b", "x", {}, '"a\n        b {{- sls }}"', '"x {{- sls }}"'],
  ["x", "xx", {}, "[x, x]", "[xx, xx]"],
])("%j to %j with %j in %j", async (from, to, options, before, after) => {
  expect(await replace(state(`v: ${before}`), from, to, options)).toMatchObject({
    text: state(`v: ${after}`),
    said: [],
  });
});

test.each(["a b", "a c"])("%j is refused where only some branch folds it together", async (from) => {
  const text = state('v: "a\n        {%- if pillar.x %}\n        b\n        {%- endif %}\n        c a c"');
  expect(await replace(text, from, "x")).toMatchObject({ text, said: ["error unproved"] });
});

const kinds = (x) => ({
  [MAIN]: `include: [${x("includes")}]\n# ${x("comments")}\n{# ${x("comments")} #}\n{% set old = '${x("strings")}' %}\n${x("ids")}:\n  test.nop:\n    - ${x("keys")}: ${x("values")}\n${managed("t", "template: jinja", `require: [{test: ${x("ids")}}]`)}`,
  "salt/t": `${x("text")}\n`,
  "salt/old.sls": "",
  "salt/new.sls": "",
});

test.each(["values", "ids", "keys", "includes", "strings", "text", "comments"])("--in %s", async (kind) => {
  const { files, said } = await replace(
    kinds(() => "old"),
    "old",
    "new",
    { in: [kind] },
  );
  expect({ files, said }).toMatchObject({
    files: kinds((each) => (each === kind ? "new" : "old")),
    said: [],
  });
});

test("each kind of file gets the text in its own way", async () => {
  const tree = (name, values) => ({
    [MAIN]: `{% import_json 'd.json' as d %}\n${managed("copied")}${managed("rendered", "template: jinja")}`,
    ...Object.fromEntries(
      ["salt/copied", "salt/rendered", "salt/d.json", "salt/p.sls"].map((path, index) => [
        path,
        values[index],
      ]),
    ),
    "README.md": name,
  });
  const before = tree("old", [
    "{{ old }}\r\n",
    "\ufeffold {{ 'old' }}\r\n",
    '{\n  "a": "old"\n}\n',
    "#!py\nold = 'old'\n",
  ]);
  const after = tree("old", [
    "{{ '\"{# }}\r\n",
    "\ufeff'\"{{ '{#' }} {{ '\\'\"{#' }}\r\n",
    '{\n  "a": "\'\\"{{ \'{#\' }}"\n}\n',
    "#!py\nold = '\\'\"{#'\n",
  ]);
  expect(await replace(before, "old", "'\"{#")).toMatchObject({ files: after, said: [] });
});

test("a macro that prints a script is not YAML", async () => {
  const around = (text) =>
    `{% macro m() %}\nkey: ${text}\n{% endmacro %}\n${state("v: |\n        {{ m() | indent(8) }}")}`;
  expect((await replace(around("old"), "old", "a: b")).text).toBe(around("a: b"));
});

test.each([
  ["a scalar", { [MAIN]: `{% set x = 'www' %}\n${state("v: /srv/{{ x }}")}` }],
  ["a concatenation", { [MAIN]: `{% set x = 'www' %}\n${state("v: {{ '/srv/' ~ x }}")}` }],
  [
    "a template",
    { [MAIN]: managed("t", "template: jinja", "context: {x: www}"), "salt/t": "root /srv/{{ x }};\n" },
  ],
])("an occurrence that Jinja puts together in %s is reported", async (_, tree) => {
  expect(await replace(tree, "/srv/www", "/opt")).toMatchObject({
    files: tree,
    said: ["warning split-occurrence"],
  });
});

test.each([
  [
    "a key that is read as an attribute",
    `{% set m = {'old': 1} %}\n${state("v: {{ m.old }}")}`,
    "new",
    "unsafe",
  ],
  ["quotes around Jinja", state("v: old {{ sls }}"), "a: b", "unsafe"],
  [
    "a string that is printed without quotes",
    `{% set x = 'old' %}\n${state("v: {{ x }}")}`,
    "a #b",
    "misprinted-value",
  ],
  [
    "a string that would be read as a number",
    `{% set x = 'old' %}\n${state("v: {{ x }}")}`,
    "1.10",
    "misprinted-value",
  ],
  ["a comma that is printed into a flow list", state("v: [{{ 'old' }}]"), "a,b", "misprinted-value"],
  [
    "a block that is printed without quotes",
    `{% set x %}old{% endset %}\n${state("v: {{ x }}")}`,
    "a #b",
    "misprinted-value",
  ],
  ["braces that a state renders again", state("template: jinja", "contents: old"), "{{ x }}", "unsafe"],
  ["a string that is loaded as YAML", "{% set d = 'a: old' | load_yaml %}\n", "a #b", "unsafe"],
  ["a default that would be a boolean", state("v: {{ pillar.get('a', 'old') }}"), "no", "misprinted-value"],
  ["a repeated key", state("v: {old: 1, new: 2}"), "new", "duplicate-key"],
  ["the end of a comment", "{# old #}\n", "#}", "bad-value"],
])("%s is withheld", async (_, before, to, code) => {
  expect(await replace(before, "old", to)).toMatchObject({ text: before, said: [`error ${code}`] });
});

test.each([
  [
    "a key that a string still looks up",
    { [MAIN]: `{% import_yaml 'd.yaml' as d %}\n${state("v: {{ d['old'] }}")}`, "salt/d.yaml": "old: 1\n" },
    { in: ["keys"] },
    "error unsafe",
  ],
  [
    "a source that would name nothing",
    { [MAIN]: "x:\n  file.managed:\n    - source: salt://old\n", "salt/old": "" },
    {},
    "error dangling-reference",
  ],
  [
    "text from outside the limits",
    { [MAIN]: `{% set x = 'old' %}\n${state("v: {{ x }}")}` },
    { arg: "v" },
    "warning set-elsewhere",
  ],
  ["an alias of that", { [MAIN]: state("w: &a old", "v: *a") }, { arg: "v" }, "warning set-elsewhere"],
])("%s is left, and reported", async (_, tree, options, code) => {
  expect(await replace(tree, "old", "new", options)).toMatchObject({ files: tree, said: [code] });
});

test("a requisite that changes with its target brings up no old doubt", async () => {
  const tree = (id) => ({ [MAIN]: state(`require: [{test: ${id}}]`), "salt/b.sls": `${id}: test.nop\n` });
  expect(await replace(tree("old"), "old", "new")).toMatchObject({ files: tree("new"), said: [] });
});

test("imported text that is printed without quotes takes no syntax", async () => {
  const tree = { [MAIN]: `{% import_text 't' as t %}\n${state("v: {{ t }}")}`, "salt/t": "old" };
  expect(await replace(tree, "old", "a #b")).toMatchObject({ files: tree, said: ["error misprinted-value"] });
});

test("a template that is copied too gets a warning", async () => {
  const tree = {
    [MAIN]: managed("t", "template: jinja") + managed("t").replace("/t:", "/u:"),
    "salt/t": "old\n",
  };
  expect((await replace(tree, "old", "new")).said).toEqual(["warning also-copied"]);
});

test.each([
  [{ from: "", to: "a" }, /--from is empty/],
  [{ from: "(", to: "a", regex: true }, /not a regular expression/],
  [{ from: "(a)", to: "$2", regex: true }, /no such group/],
  [{ from: "a", to: "{{ x", jinja: true }, /--to, with --jinja/],
  [{ from: "a", to: "b", in: ["value"] }, /--in takes/],
])("%j is an error", async (options, message) => {
  await expect(apply("replace", "", options)).rejects.toThrow(message);
});

test("a regular expression that runs away is stopped", { timeout: 60_000 }, async () => {
  await expect(replace(state(`v: ${"a".repeat(80)}!`), "^(a+)+$", "b", { regex: true })).rejects.toThrow(
    /was stopped .* on salt\/a.sls/,
  );
});

test.each([
  ["{% from 'l.jinja' import f %}", "f(**d)", ["error unsafe"]],
  ["{% from 'l.jinja' import f as g %}", "g(**d)", ["error unsafe"]],
  ["{% import 'l.jinja' as l %}", "l.f(**d)", ["error unsafe"]],
  ["{% from 'l.jinja' import f %}", "f() ~ dict(**d) | length", []],
])("a key that is spelt as a macro's parameter: %s %s", async (head, call, expected) => {
  const tree = {
    "salt/l.jinja": "{% macro f(old=1) %}{{ old }}{% endmacro %}\n",
    [MAIN]: `${head}\n{% set d = {'old': 2} %}\n${state(`v: {{ ${call} }}`)}`,
  };
  const { said, text } = await replace(tree, "old", "new");
  expect([said, text.includes("'new'")]).toEqual([expected, expected.length === 0]);
});
