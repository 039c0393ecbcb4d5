import { expect, test } from "vitest";
import { parseExpression } from "../../src/jinja/parse.ts";
import { shapeOf } from "../../src/jinja/shape.ts";

const shape = (text, substitute?) => shapeOf(parseExpression(text), substitute);

test.each([
  ["grains['os']=='a'", '( grains[ "os" ] ) == "a"'],
  ["'a' 'b'", "'\\x61b'"],
  ["True, none", "(true, None,)"],
  ["a.0", "a[0]"],
  ["a[1:]", "a[1::]"],
  ["a|f", "a | f()"],
  ["a is not b 1", "not a is b(1)"],
  ["a ~ b ~ c", "(a ~ b) ~ c"],
  ["0x10 + 1.50", "1_6 + 15e-1"],
])("%s has the shape of %s", (one, other) => {
  expect(shape(one)).toBe(shape(other));
});

test("expressions that differ have different shapes", () => {
  const texts = [
    ...[
      "1",
      "1.0",
      "'1'",
      "true",
      "'true'",
      "9007199254740992",
      "9007199254740993",
      "a",
      "'$a'",
      "a.b",
      "a['b']",
    ],
    ...[
      "(a,)",
      "[a]",
      "[[a], b]",
      "[[a, b]]",
      "{a: b}",
      "a[b:]",
      "a[:b]",
      "a[::b]",
      "f(a)",
      "f(*a)",
      "f(**a)",
    ],
    ...[
      "f(_=a)",
      "a|f",
      "a is f",
      "a - b - c",
      "a - (b - c)",
      "a < b < c",
      "(a < b) < c",
      "a if b",
      "b if a",
      "-a",
    ],
  ];
  expect(new Set(texts.map((text) => shape(text))).size).toBe(texts.length);
});

test("a substitute stands as one subtree, and is not substituted again", () => {
  const substitute = (node) => (node.name === "a" ? parseExpression("a + 1") : undefined);
  expect(shape("a * (a)", substitute)).toBe(shape("(a + 1) * (a + 1)"));
});
