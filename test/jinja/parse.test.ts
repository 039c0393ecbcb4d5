import { describe, expect, test } from "vitest";
import { parseExpression, parseTemplate, plainTemplate } from "../../src/jinja/parse.ts";
import { shapeOf } from "../../src/jinja/shape.ts";
import { MAX_DEPTH, SourceError } from "../../src/jinja/source.ts";
import { walkExpression, walkNodes } from "../../src/jinja/walk.ts";

function failure(source) {
  try {
    parseTemplate(source);
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

describe("the tree", () => {
  test("an `if` always ends in an else", () => {
    const source = "{% if a %}1{% elif b %}2{% endif %}";
    const [{ arms, endTag }] = parseTemplate(source).body;
    expect(arms.map((arm) => [arm.tag?.name, arm.test?.name, source.slice(arm.start, arm.end)])).toEqual([
      ["if", "a", "1"],
      ["elif", "b", "2"],
      [undefined, undefined, ""],
    ]);
    expect(arms[2].start).toBe(endTag.start);
  });

  test("a loop's arms are its body and its else", () => {
    expect(parseTemplate("{% for a in b if c %}1{% else %}2{% endfor %}").body[0].arms).toMatchObject([
      { target: { name: "a" }, test: { name: "b" } },
      { tag: { name: "else" }, target: undefined, test: undefined },
    ]);
  });

  test.each([
    ["{% macro m(a, b=1) %}{% endmacro %}", "m", ["a", "b"]],
    ["{% set a | trim %}{% endset %}", "a", []],
    ["{% set a.b %}{% endset %}", undefined, []],
    ["{% load_yaml as a %}{% endload %}", "a", []],
    ["{% with a = 1, (b, c) = d %}{% endwith %}", undefined, ["a", "b", "c"]],
    ["{% block a %}{% endblock %}", "a", []],
  ])("%s names what it defines and binds", (source, name, parameters) => {
    expect(parseTemplate(source).body).toMatchObject([{ type: "Scope", name, parameters }]);
  });

  test("tags keep their whitespace control", () => {
    const { tags } = parseTemplate("{{- a }}{#+ -#}{% raw -%}{%+ endraw +%}");
    expect(tags.map(({ kind, name, open, close }) => [kind, name, open, close])).toEqual([
      ["output", "", "-", ""],
      ["comment", "", "+", "-"],
      ["statement", "raw", "", "-"],
      ["statement", "endraw", "+", "+"],
    ]);
  });

  test("an integer with a leading zero is kept and listed", () => {
    const { legacyIntegers } = parseTemplate("{{ f(0600, 00, 0o600, 0.5, '0600') }}");
    expect(legacyIntegers).toEqual([{ type: "Literal", start: 5, end: 9, value: 600 }]);
  });

  test("a plain file is one text, whatever it holds", () => {
    const whole = { start: 0, end: 4 };
    expect(plainTemplate("{{ a")).toMatchObject({
      body: [{ type: "Text", ...whole, printed: whole }],
      tags: [],
    });
  });

  test("a lone expression must fill its text", () => {
    expect(parseExpression(" a.b ")).toMatchObject({ type: "Attribute", start: 1, end: 4 });
    expect(() => parseExpression("a }}")).toThrow("expects nothing more");
    expect(() => parseExpression("")).toThrow("expects an expression");
  });
});

// `^` marks where the error must point.
test.each([
  ["a\n^{% if a %}{% for b in c %}{% endfor %}", "Add `{% endif %}`"],
  ["^{% load_yaml as a %}", "Add `{% endload %}`"],
  ["a ^{# b", "Add `#}`"],
  ["echo $^{#PATH}", "shell's `${#`"],
  ["a ^{% raw %} b", "Add `{% endraw %}`"],
  ["a ^{{ b", "Add `}}`"],
  ["{{ ^'a }}", "Add the closing '"],
  ["{{ 'a^\\xz' }}", "write two"],
  ["{{ a ^b }} $", "expects `}}` here, but finds `b`"],
  ["{{ [a ^b] }}", "expects `,` or `]`"],
  ["{{ ^.Name }}", "{% raw %}"],
  ["{{ a ^\x1b }}", "U+001B"],
  ["{% ^elseif a %}", "no tag `elseif`"],
  ["^{% endif %}", "belongs to no open block"],
  ["{% for a in b %}^{% endif %}", "Close that with `{% endfor %}`"],
  ["{% if a %}{% else %}^{% elif b %}{% endif %}", "in the open `else`"],
  ["{% set ^1 = a %}", "cannot assign"],
])("%j is rejected with its place and reason", (marked, reason) => {
  expect(failure(marked.replace("^", ""))).toMatchObject({
    code: "syntax-error",
    offset: marked.indexOf("^"),
    message: expect.stringContaining(reason),
  });
});

describe("limits", () => {
  const nest = (open, close, depth) => `${open.repeat(depth)}a${close.repeat(depth)}`;

  test.each([
    ["(", ")"],
    ["[", "]"],
    ["{1:", "}"],
    ["f(", ")"],
    ["a[", "]"],
    ["a|f(", ")"],
    ["a is b [", "]"],
    ["not ", ""],
    ["- ", ""],
    ["a if b else ", ""],
    ["a or a and a == a + a ~ a * a ** (", ")"],
  ])("%j nests up to the limit and no further", (open, close) => {
    const output = (depth) => `{{ ${nest(open, close, depth)} }}`;
    expect(failure(output(MAX_DEPTH))).toBeUndefined();
    expect(failure(output(MAX_DEPTH + 1)).code).toBe("too-deep");
    expect(failure(output(100_000)).code).toBe("too-deep");
  });

  test("blocks nest up to the limit and no further", () => {
    expect(failure(nest("{% if a %}", "{% endif %}", MAX_DEPTH))).toBeUndefined();
    expect(failure(nest("{% if a %}", "{% endif %}", MAX_DEPTH + 1)).code).toBe("too-deep");
  });

  test("a huge token does not overflow the stack", () => {
    expect(failure(`{{ 0x${"f".repeat(2e7)} }}`).message).toContain("over 4300 characters");
    expect(failure(`{{ ${"名".repeat(2e7)} }}`)).toBeUndefined();
  });

  const LENGTH = 100_000;

  test.each([
    [" ~ a", 2],
    ["|f", 1],
    [".b", 1],
    [" if b", 2],
    [" < b", 1],
    [", 07", 1],
  ])("a long chain of %j is parsed and walked", (link, nodesPerLink) => {
    const [{ expression }] = parseTemplate(`{{ a${link.repeat(LENGTH)} }}`).body;
    let count = 0;
    walkExpression(expression, () => count++);
    expect(count).toBeGreaterThan(LENGTH * nodesPerLink);
    expect(shapeOf(expression).split(" ")).toHaveLength(count);
  });

  test("a long chain of elifs is parsed and walked", () => {
    let count = 0;
    walkNodes(parseTemplate(`{% if a %}${"{% elif a %}x".repeat(LENGTH)}{% endif %}`).body, () => count++);
    expect(count).toBe(LENGTH + 1);
  });
});
