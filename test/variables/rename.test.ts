import { describe, expect, test } from "vitest";
import { apply } from "../patterns/support.ts";
import { CASES, managed, marksIn, show, treeOf } from "./cases.ts";

const rename = (files, options, settings) =>
  apply("rename-var", treeOf(files), { from: "v", to: "new", ...options }, settings);

const MORE = {
  "an argument that file.managed hands on": { t: "{{ §v }}", "a.sls": managed("x", "§v: 1") },
  "the defaults of a pillar include": {
    "../pillar/top.sls": "base:\n  '*': [p]\n",
    "../pillar/p.sls": "include:\n  - q:\n      defaults:\n        §v: 1\n",
    "../pillar/q.sls": "k: {{ §v }}\n",
  },
  "a custom module that takes a context": {
    t: "{{ §v }}",
    "a.sls": managed("x", "context: {§v: 1}")
      .replace("file.managed", "pod.managed")
      .replace("template: jinja", "size: 1"),
  },
  "an entry of `names`": {
    t: "{{ §v }}",
    "a.sls":
      "x:\n  file.managed:\n    - names:\n      - /x:\n        - source: salt://t\n        - template: jinja\n        - context: {§v: 1}\n",
  },
  "a BOM and CRLF": {
    t: "\ufeff{{ §v }}\r\n",
    "a.sls": managed("x", "context:\n        §v: 1").replaceAll("\n", "\r\n"),
  },
};

describe.each(Object.entries({ ...CASES, ...MORE }))("%s", (_, files) => {
  test("is renamed from any of its places", async () => {
    for (const at of marksIn(files)) {
      const { files: after, said } = await rename(files, { at });
      expect({ at, after, said }).toEqual({ at, after: treeOf(files, "new"), said: [] });
    }
  });
});

test.each([
  [
    "a loop that would capture it",
    { "a.sls": "{% set v = 1 %}{% for w in [1] %}{{ v }}{% endfor %}" },
    "w",
    "name-taken",
  ],
  [
    "a read that it would capture",
    { "a.sls": "{% set w = 1 %}{% for v in [1] %}{{ w }}{% endfor %}" },
    "w",
    "name-taken",
  ],
  [
    "an importer that has the name",
    { "m.jinja": "{% set v = 1 %}", "a.sls": "{% from 'm.jinja' import v %}{% set w = 1 %}" },
    "w",
    "name-taken",
  ],
  [
    "a key that is there",
    { t: "", "a.sls": managed("x", "context: {v: 1}", "defaults: {w: 1}") },
    "w",
    "name-taken",
  ],
  ["a name of Salt's", { "a.sls": "{% set v = 1 %}" }, "grains", "name-taken"],
  [
    "a name that a state gives",
    { t: "{{ v | default(0) }}", "a.sls": managed("x", "context: {v: 1}") + managed("y") },
    "mode",
    "name-taken",
  ],
  ["an argument of Salt's", { t: "{{ v }}", "a.sls": managed("x", "v: 1") }, "makedirs", "name-taken"],
  [
    "a private name",
    { "m.jinja": "{% set v = 1 %}", "a.sls": "{% from 'm.jinja' import v %}" },
    "_v",
    "private-name",
  ],
  ["an import from outside", { "a.sls": "{% from 'far/map.jinja' import v %}" }, "w", "foreign-name"],
  [
    "a key from data",
    { t: "{{ v }}", "a.sls": `{% set c = {'v': 1} %}\n${managed("x", "context: {{ c | json }}")}` },
    "w",
    "foreign-name",
  ],
])("refuses %s", async (_, files, to, code) => {
  const { files: after, said } = await rename(files, { to }, { unsafe: true });
  expect({ after, said }).toEqual({ after: treeOf(files), said: [`error ${code}`] });
});

test.each([
  ["sls", { "a.sls": "{% set sls = sls ~ '.x' %}" }],
  ["loop", { "a.sls": "{% for a in [1] %}{{ loop.index }}{% endfor %}" }],
  ["user", { t: "{{ user }}", "a.sls": managed("x", "context: {user: a}") + managed("y") }],
])("refuses to rename the `%s` that Salt or Jinja gives", async (from, files) => {
  expect((await rename(files, { from })).said).toEqual(["error foreign-name"]);
});

test.each([
  ["an include from outside", { "a.sls": "{% set §v = 1 %}\n{% include 'far.jinja' %}" }],
  [
    "a fragment that Jinja rejects",
    { "f.jinja": "{{ v }}{% if %}", "a.sls": "{% set §v = 1 %}\n{% include 'f.jinja' %}" },
  ],
  [
    "an importer that Jinja rejects",
    { "m.jinja": "{% set §v = 1 %}", "a.sls": "{% from 'm.jinja' import v %}{% if %}" },
  ],
  [
    "a whole import that is handed on",
    { "m.jinja": "{% set §v = 1 %}", "a.sls": `{% import 'm.jinja' as m %}\n${show("{{ m[pillar.k] }}")}` },
  ],
  ["`**`", { "a.sls": `{% macro f(§v) %}{{ §v }}{% endmacro %}\n${show("{{ f(**pillar.k) }}")}` }],
  [
    "a macro that is handed on",
    { "a.sls": `{% macro f(§v) %}{{ §v }}{% endmacro %}{% set g = [f][0] %}\n${show("{{ g(v=1) }}")}` },
  ],
  [
    "a context from pillar",
    { t: "{{ §v }}", "a.sls": managed("x", "defaults: {§v: 1}", "context: {{ pillar.k | json }}") },
  ],
  ["a template from outside", { "a.sls": managed("x", "context: {§v: 1}") }],
  ["another language", { t: "$v", "a.sls": managed("x", "context: {§v: 1}").replace("jinja", "cheetah") }],
  [
    "contents that are rendered again",
    {
      "a.sls": managed("x", "context: {§v: 1}").replace(
        "source: salt://t",
        "contents: '{% raw %}{{ v }}{% endraw %}'",
      ),
    },
  ],
  ["a template that nothing renders", { "t.j2": "{% set §v = §v | default(1) %}" }],
  [
    "a template that is also copied",
    { t: "{% set §v = 1 %}", "a.sls": managed("x") + managed("y").replace("template: jinja", "mode: 600") },
  ],
])("is unsafe with %s", async (_, files) => {
  const withheld = await rename(files);
  expect(withheld.files).toEqual(treeOf(files));
  expect(withheld.said.toSorted()).toEqual(["error unsafe", "warning possible-reference"]);
  expect((await rename(files, {}, { unsafe: true })).files).toEqual(treeOf(files, "new"));
});

describe("among several", () => {
  const files = { "a.sls": "{% set §v = 1 %}\n{% for §v in [] %}{% endfor %}" };
  test("asks which", async () => {
    expect((await rename(files)).said).toEqual(["error ambiguous-name", "error ambiguous-name"]);
  });
  test("takes the one on a line, or all", async () => {
    expect((await rename(files, { at: "salt/a.sls:2" })).text).toBe(
      "{% set v = 1 %}\n{% for new in [] %}{% endfor %}",
    );
    expect((await rename(files, { all: true })).files).toEqual(treeOf(files, "new"));
  });
});

test.each([
  [{ to: "a-b" }, /cannot be a Jinja name/],
  [{ to: "not" }, /Jinja's own/],
  [{ at: "salt/a.sls" }, /PATH:LINE/],
  [{ at: "salt/b.sls:1" }, /not a file/],
  [{ at: "salt/a.sls:9" }, /defined at salt\/a.sls:1/],
  [{ from: "x" }, /Check its spelling/],
])("says what is wrong with %o", async (options, message) => {
  await expect(rename({ "a.sls": "{% set v = 1 %}" }, options)).rejects.toThrow(message);
});

test("quotes a key that YAML would take for a boolean", async () => {
  const { text } = await rename(
    { t: "{{ v }}", "a.sls": managed("x", "context:\n        v: 1") },
    { to: "on" },
  );
  expect(text).toMatch(/["']on["']: 1/);
});
