import { expect, test } from "vitest";
import { parse } from "../../src/index.ts";
import { ADD, run } from "../transform/support.ts";

/** Where the first test passes and the second fails, the spaces before the first `endif` indent `c`. */
const shifting = (first, second) => `a:
  file.managed:
    - require:
      - test: base
{% if ${first} %}
      - test: more
      {% endif %}
{%- if ${second} %}
b: file.managed
{% endif -%}
c: file.managed
`;

test.each([
  ["x", "y"],
  ["not x", "x"],
])("a state that runs into the one above, under `%s` without `%s`, is refused", async (first, second) => {
  const source = shifting(first, second);
  const { text, notes } = await run(source, "add-arg", { ...ADD, id: "c" });
  expect([text, notes]).toEqual([source, ["a.sls:11 error shifting-indentation"]]);
});

test("it is edited where the conditions cannot come together", async () => {
  const source = shifting("x", "x");
  const { text, notes } = await run(source, "add-arg", { ...ADD, id: "c" });
  expect([text, notes]).toEqual([source.replace(/c: .*/, "c:\n  file.managed:\n    - k: 1"), []]);
});

test("arguments that no view shows are reported, though the rest of the call is edited", async () => {
  const source = "a:\n  file.managed:\n    - a: 1\n    - mode: 644\n{%- if x -%}\n    - k: 2\n{%- endif %}\n";
  const { changed, notes } = await run(source);
  expect([changed, notes]).toEqual([["a.sls"], ["a.sls:6 warning invalid-yaml"]]);
});

test("a state that a comment can swallow is refused, even where the state above is broken in some branch", async () => {
  const broken = "a:\n  test.nop:\n    - a: 1\n{%- if b %}{% else -%}\n    - b: 2\n{%- endif %}\n# note\n";
  const source = `${broken}{%- for x in xs %}\n{{ x }}: test.nop\n{% endfor -%}\nc: file.managed\n`;
  const { text, notes } = await run(source);
  expect([text, notes]).toEqual([source, ["a.sls:11 error shifting-indentation"]]);
});

test.each([
  "{% if a %}/opt{% endif %}/etc/c:",
  "{% if a %}{{ root }}{% endif %}/etc/c:",
  "{% if a -%}\n{{ raise('no') }}\n{%- endif -%}\nc:",
  "\ufeff{% if a %}\nb: test.nop\n{% endif -%}\nc:",
])("a key that is at the left edge in every branch is edited: %j", async (head) => {
  const source = `${head}\n  file.managed:\n    - a: 1\n`;
  const { text, notes } = await run(source);
  expect([text, notes]).toEqual([`${source}    - k: 1\n`, []]);
});

test("arguments are seen where Jinja decides whether the function has any", async () => {
  const source = "a:\n  file.managed{% if x %}:\n    - name: a{% endif %}\n";
  const { text } = await run(source, "rename-arg", { function: "file.managed", arg: "name", to: "title" });
  expect(text).toBe(source.replace("name", "title"));
});

test("a sound arm is seen though the first views of it all take a broken one", async () => {
  const optional = (name, test) => `{%- if ${test} %}\n    - ${name}: 1\n{%- endif %}\n`;
  const broken = "{%- if a -%}\n    - glued: 1\n{%- endif %}\n";
  const between = ["b", "c", "d"].map((name) => optional(name, name)).join("");
  const source = `a:\n  file.managed:\n    - first: 1\n${broken}${between}${optional("old", "e")}`;
  const { text } = await run(source, "rename-arg", { function: "file.managed", arg: "old", to: "new" });
  expect(text).toBe(source.replace("old", "new"));
});

test("nothing is put after a `|+` scalar that blank lines may join in some branch", async () => {
  const tail = "    - kept: |+\n        one\n{% if x %}\nb: test.nop\n{%- endif %}\n";
  const { text } = await run(`a:\n  file.managed:\n    - a: 1\n${tail}`);
  expect(text).toBe(`a:\n  file.managed:\n    - a: 1\n    - k: 1\n${tail}`);
});

test.each(["\n", "\r\n", "\r"])(
  "a key after a trimming tag is edited, with %j for line ends",
  async (lineEnd) => {
    const source = "{% if a %}\nb: test.nop\n{% endif -%}\nc:\n  file.managed:\n    - a: 1\n";
    const { text, notes } = await run(source.replaceAll("\n", lineEnd));
    expect([text, notes]).toEqual([`${source}    - k: 1\n`.replaceAll("\n", lineEnd), []]);
  },
);

test("each of several function lines has all the arguments that they share", async () => {
  const optional = (name) => `{%- if ${name} %}\n    - ${name}: 1\n{%- endif %}\n`;
  const functions = "{%- if x %}\n  file.managed:\n{%- else %}\n  cmd.run:\n{%- endif %}\n    - first: 1\n";
  const [managed, command] = parse(`a:\n${functions}${[..."bcdef"].map(optional).join("")}`).calls;
  for (const call of [managed, command])
    expect(call.args().map(({ name }) => name)).toEqual(["first", ..."bcdef"]);
});

test.each(["add-item", "set-arg"])(
  "%s refuses a call where Jinja shapes a key that may be the argument",
  async (name) => {
    const source = "a:\n  file.managed:\n    - k{% if x %}2{% endif %}: [a]\n    - k: [b]\n";
    const { text, notes } = await run(source, name, ADD);
    expect([text, notes]).toEqual([source, ["a.sls:3 error templated"]]);
  },
);

const STRAY = "{% if b %}\n    - k: 2\n{% endif %}\n";
const OPTIONAL = "b:\n  file.managed:\n    - j: 1\n";

test.each([
  `{% if a %}\n${OPTIONAL}{% endif %}\n${STRAY}`,
  `{% for a in as %}\n${OPTIONAL}{% endfor %}\n${STRAY}`,
  `{% if a %}\n{% else %}\n${OPTIONAL}{% endif %}\n{% if b %}\n{% else %}\n    - k: 2\n{% endif %}\n`,
  `{% if a %}\n${OPTIONAL}{% endif %}\n${STRAY}{% if a %}\n    - l: 2\n{% endif %}\n`,
  `${[..."cdefgh"].map((id) => `{% if ${id} %}\n${id}:\n  test.nop:\n    - j: 1\n{% endif %}\n`).join("")}${STRAY}`,
])("an argument below a state that may be skipped also belongs to the state above: %j", async (rest) => {
  const source = `a:\n  file.managed:\n    - j: 1\n${rest}`;
  const { text, notes } = await run(source, "add-arg", { ...ADD, id: "a" });
  expect([text, notes]).toEqual([source, ["a.sls:2 warning some-branches"]]);
});

test("nothing is put in a block scalar that goes on below a state that may be skipped", async () => {
  const head = "a:\n  file.managed:\n";
  const rest = `    - j: |
        one
{% if a %}
b:
  test.nop:
    - j: |
        two
{% endif %}
{% for x in xs %}
        more
{% endfor %}
`;
  const { text } = await run(head + rest, "add-arg", { ...ADD, id: "a" });
  expect([`${head}    - k: 1\n${rest}`, `${head}${rest}    - k: 1\n`]).toContain(text);
});

test("an argument below an `if` and its `else` belongs to the state of either", async () => {
  const states = `{% if a %}\na:\n  file.managed:\n    - j: 1\n{% else %}\n${OPTIONAL}{% endif %}\n`;
  const source = `${states}{% if b %}\n{% else %}\n    - k: 2\n{% endif %}\n`;
  const { text, notes } = await run(source, "add-arg", { ...ADD, id: "a" });
  expect([text, notes]).toEqual([source, ["a.sls:3 warning some-branches"]]);
});

test.each([
  ["a later state", `a:\n  file.managed:\n    - j: 1\n{% if a %}\n${OPTIONAL}{% endif %}\n    - k: 2\n`, 2],
  [
    "a loop's last turn",
    `${OPTIONAL}{% for x in xs %}\na:\n  file.managed:\n    - j: 1\n{% endfor %}\n    - k: 2\n`,
    6,
  ],
])("an argument that %s can take is not counted on", async (_, source, line) => {
  const added = await run(source, "add-arg", { ...ADD, id: "a" });
  expect([added.text, added.notes]).toEqual([source, [`a.sls:${line} warning some-branches`]]);
  const removed = await run(source, "remove-arg", { function: "*", arg: "j", id: "a" });
  expect([removed.text, removed.notes]).toEqual([source, [`a.sls:${line + 1} error could-be-empty`]]);
});

test("a file with too many such lines is refused whole", async () => {
  const source = Array.from(
    { length: 257 },
    (_, n) => `a${n}:\n  file.managed:\n    - j: 1\n{% if c %}\n${OPTIONAL}{% endif %}\n${STRAY}`,
  ).join("");
  const { text, notes } = await run(source);
  expect([text, notes]).toEqual([source, [`a.sls:${256 * 11 + 9} error too-tangled`]]);
});
