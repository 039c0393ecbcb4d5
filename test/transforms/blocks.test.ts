import { expect, test } from "vitest";
import { applied } from "./applied.ts";

const LAYOUT =
  "/etc/a:\n  file.managed:\n    - contents: c\n    {%- block args %}\n    - mode: '0644'\n    {%- endblock %}\n";
const CHILD = "{% extends 'layout.jinja' %}\n{% block args %}\n    - user: www\n{%- endblock %}\n";

test.each([
  "remove-arg --function file.managed --arg mode",
  "remove-arg --function file.managed --arg user",
  "set-arg --function file.managed --arg user --value app",
])("%s leaves a call whose block another template fills, and says so", (command) => {
  const { codes, read } = applied({ "layout.jinja": LAYOUT, "a.sls": CHILD }, command);
  expect([codes, read("layout.jinja"), read("a.sls")]).toEqual([["inherited-block"], LAYOUT, CHILD]);
});

const STATES = "{% block one %}\ngone: test.nop\n{% endblock %}\nother:\n  test.nop:\n    - order: 1\n";
const HEIR = "{% extends 'layout.jinja' %}\n{% block one %}\nmine: test.nop\n{% endblock %}\n";

test.each([
  ["gone", ["dangling-reference"]],
  ["mine", []],
])("a requisite on %s is held to the block that is printed", (id, codes) => {
  const files = { "layout.jinja": STATES, "a.sls": HEIR };
  expect(applied(files, `add-item --id other --arg require --value test: ${id}`).codes).toEqual(codes);
});

test("an edit to a block says which template it does not reach", () => {
  const files = { "layout.jinja": LAYOUT, "a.sls": CHILD };
  const { codes, read } = applied(files, "replace --from 0644 --to 0640");
  expect([codes, read("layout.jinja")]).toEqual([["inherited-block"], LAYOUT.replace("0644", "0640")]);
});

const child = (name, text) => `{% extends 'layout.jinja' %}\n{% block ${name} %}${text}{% endblock %}\n`;
const withValue = (value) => `one:\n  test.nop:\n    - x: ${value}\n`;
const LIKE_STATES = "\n        x:\n          file.managed:\n            - mode: 644\n";
const inContents = (tag) => `/a:\n  file.managed:\n    - contents: |\n${tag}\n`;
const WORD = { "layout.jinja": withValue("{% block x %}{% endblock %}"), "a.sls": child("x", "old") };
const TEXT = { "layout.jinja": inContents("{% block x %}{% endblock %}"), "a.sls": child("x", LIKE_STATES) };

test.each([
  ["replace --from old --to new #x", WORD, "misprinted-value"],
  ["replace --from old --to new: x", WORD, "misprinted-value"],
  [
    "replace --from old --to no",
    { "a.sls": `{% macro m() %}old{% endmacro %}\n${withValue("{{ m() }}")}` },
    "misprinted-value",
  ],
  ["add-arg --function file.managed --arg user --value a", TEXT, "captured-states"],
  ["lint-fix", TEXT, "captured-states"],
  [
    "quote-file-modes",
    {
      "a.sls": `{% macro m() %}${LIKE_STATES}{% endmacro %}\n${inContents("        # a\n        {{ m() }}")}`,
    },
    "captured-states",
  ],
  [
    "move-sls --from z --to y",
    {
      "layout.jinja": "include:\n  - {% block x %}q{% endblock %}\n",
      "a.sls": child("x", "z"),
      "z.sls": "z: test.nop\n",
    },
    "templated-reference",
  ],
  [
    "remove-state --id one",
    { "a.sls": `${withValue("{% block v %}a{% endblock %}")}{{ self.v() }}: test.nop\n` },
    "side-effect",
  ],
  [
    "set-key --key app:port --value 3",
    {
      "../pillar/top.sls": "base: {'*': [p]}\n",
      "../pillar/layout.jinja": "app:\n{% block x %}{% endblock %}\n",
      "../pillar/p.sls": child("x", "\n  port: 1\n"),
    },
    "hidden-key",
  ],
])("%s changes nothing where a block or a macro would spoil it", (command, files, code) => {
  const { codes, read } = applied(files, command);
  expect(codes).toContain(code);
  expect(Object.keys(files).map(read)).toEqual(Object.values(files));
});

test("a rename reaches the default of a block that is not printed", () => {
  const layout =
    "one: test.nop\n{% block x %}\ntwo:\n  test.nop:\n    - require:\n      - test: one\n{% endblock %}\n";
  const { read } = applied(
    { "layout.jinja": layout, "a.sls": child("x", "\n") },
    "rename-id --from one --to uno",
  );
  expect(read("layout.jinja")).toContain("- test: uno");
});

test("a block in a loop reads the variable of the top level, so that stays", () => {
  const rest = "{% for v in [7] %}\n{% block t %}\ntwo{{ v }}: test.nop\n{% endblock %}\n{% endfor %}\n";
  const { read } = applied(
    { "a.sls": `{% set v = 1 %}\n${withValue("{{ v }}")}${rest}` },
    "remove-state --id one",
  );
  expect(read("a.sls")).toBe(`{% set v = 1 %}\n${rest}`);
});

test("a call above a block of whole states is edited", () => {
  const files = {
    "layout.jinja": `${withValue("1")}{% block x %}{% endblock %}\n`,
    "a.sls": child("x", "\ntwo: test.nop\n"),
  };
  const { codes, read } = applied(files, "add-arg --id one --arg y --value 2");
  expect([codes, read("layout.jinja").includes("- y: 2")]).toEqual([[], true]);
});

test("a block stays when its last line goes", () => {
  const { read } = applied({ "a.sls": LAYOUT }, "remove-arg --function file.managed --arg mode");
  expect(read("a.sls")).toBe(LAYOUT.replace("    - mode: '0644'\n", ""));
});
