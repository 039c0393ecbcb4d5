import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { python } from "../support/python.ts";
import { randomFrom } from "../trees/random.ts";
import { apply, MAIN, managed, state } from "./support.ts";

const SEED = process.env.FUZZ_SEED ?? "1";
const CASES = Number(process.env.FUZZ_CASES ?? 400);

/** `$X`, `$Y` and `$Z` are the operands. */
const FORMS = [
  ...["or", "and", "+", "-", "*", "**", "~", "%", "==", "<", "in", "not in"].map(
    (operator) => `$X ${operator} $Y`,
  ),
  ...[
    "not $X",
    "-$X",
    "$X.a",
    "$X[$Y]",
    "$X | upper",
    "$X | default($Y)",
    "$X is defined",
    "$X is sameas($Y)",
  ],
  ...["$X if $Y else $Z", "f($X)", "f($X, k=$Y)", "$X.items()", "[$X, $Y]", "($X, $Y)", "{'k': $X}"],
];
const TAGS = [
  "{{ @ }}",
  "{{@}}",
  "{%- if @ %}{% endif %}",
  "{% for i in @ %}{% endfor %}",
  "{% set v = @ -%}",
];

/** Brackets come at random, so the text need not parse as it was built. Jinja2 says what it is. */
function expression(random, depth, leaves, form = random.pick(FORMS)) {
  if (depth === 0) return random.pick(leaves);
  return form.replace(/\$[XYZ]/g, () => {
    const operand = expression(random, random.between(0, depth - 1), leaves);
    return random.chance(0.5) && operand.includes(" ") ? `(${operand})` : operand;
  });
}

const variableIn = (tree) =>
  Array.isArray(tree) && tree[0] === "Name" && /^[XYZ]$/.test(tree[1]) ? tree[1] : undefined;

function fits(pattern, tree, captures) {
  if (variableIn(pattern)) captures[variableIn(pattern)] = tree;
  if (variableIn(pattern) || !Array.isArray(pattern)) return Array.isArray(pattern) || pattern === tree;
  return (
    Array.isArray(tree) &&
    tree.length === pattern.length &&
    pattern.every((part, index) => fits(part, tree[index], captures))
  );
}

function substituted(tree, pattern, template) {
  if (!Array.isArray(tree)) return tree;
  const captures = {};
  if (!fits(pattern, tree, captures)) return tree.map((part) => substituted(part, pattern, template));
  const fill = (part) =>
    variableIn(part)
      ? substituted(captures[variableIn(part)], pattern, template)
      : Array.isArray(part)
        ? part.map(fill)
        : part;
  return fill(template);
}

const outlines = (sources) =>
  python(
    new URL("../jinja/oracle.py", import.meta.url),
    sources.map((source) => ({ source })),
  ).map(({ outline }) => outline);

test("a rewrite parses to the old tree with the substitution made", { timeout: 600_000 }, async () => {
  const random = randomFrom(SEED);
  const drawn = Array.from({ length: CASES }, () => {
    const match = random.pick(FORMS);
    const to = expression(random, random.between(0, 2), match.match(/\$[XYZ]/g));
    const leaves = [
      "a",
      "b",
      "1",
      "'s'",
      `(${expression(random, 2, ["a", "b"], match)})`,
      expression(random, 1, ["c", "2"], match),
    ];
    const code = expression(random, 2, leaves);
    return {
      match,
      to,
      source: random.pick(TAGS).replace("@", () => (/^[-{]|\}$/.test(code) ? ` ${code} ` : code)),
    };
  });
  const asTag = (code) => `{{ ${code.replaceAll("$", "")} }}`;
  const trees = outlines(drawn.flatMap(({ source, match, to }) => [source, asTag(match), asTag(to)]));
  const cases = [];
  for (const [index, each] of drawn.entries()) {
    const [before, pattern, template] = trees.slice(3 * index, 3 * index + 3);
    if (!before || !template) continue;
    const { files, said } = await apply(
      "rewrite",
      { "salt/t.jinja": each.source },
      { match: each.match, to: each.to },
      { unsafe: true },
    );
    const errors = said.filter((each) => each.startsWith("error"));
    cases.push({
      ...each,
      errors,
      result: files["salt/t.jinja"],
      expected: substituted(before, pattern[0], template[0]),
    });
  }
  const results = outlines(cases.map(({ result }) => result));
  const wrong = cases.filter(({ expected }, index) => !isDeepStrictEqual(results[index], expected));
  expect(wrong.map(({ expected: _, ...rest }) => rest).slice(0, 8)).toEqual([]);
  expect(cases.filter(({ source, result }) => source !== result).length).toBeGreaterThan(CASES / 3);
});

const PARTS = [
  "a",
  " ",
  ": ",
  " #",
  "'",
  '"',
  "\\",
  "{{",
  "{",
  "%",
  "}",
  "[",
  ",",
  "- ",
  "1",
  "true",
  "\n",
  "é",
  "*",
  "&",
  "|",
  "\t",
];
const VALUES = [
  "old",
  "an old",
  "old old",
  "'old'",
  "'{old}'",
  '"a\\told"',
  "[old, b]",
  "{old: old}",
  "|\n        a\n        old\n        b",
  ">-\n        an old\n        b",
  "{{ 'an old' | tojson }}",
  "a\n        old",
  '"a\n        old b"',
  "'a old\n        old\n\n        b'",
  '"a \\\n        old b"',
  "[a\n        old b]",
];

const replaced = (value, to) =>
  typeof value === "string"
    ? value.replaceAll("old", () => to)
    : Array.isArray(value)
      ? value.map((item) => replaced(item, to))
      : Object.fromEntries(
          Object.entries(value).map(([key, item]) => [replaced(key, to), replaced(item, to)]),
        );

test("replaced text loads as itself, or is refused", { timeout: 600_000 }, async () => {
  const random = randomFrom(SEED);
  const cases = [];
  for (let index = 0; index < CASES; index++) {
    const before = state(`v: ${random.pick(VALUES)}`);
    const to = Array.from({ length: random.between(0, 3) }, () => random.pick(PARTS)).join("");
    const { text, said } = await apply("replace", before, { from: "old", to });
    if (said.length === 0) cases.push({ before, to, text });
  }
  const loaded = python(
    new URL("./load.py", import.meta.url),
    cases.flatMap(({ before, text }) => [before, text]),
  );
  expect(
    cases
      .filter(({ to }, index) => !isDeepStrictEqual(loaded[2 * index + 1], replaced(loaded[2 * index], to)))
      .slice(0, 8),
  ).toEqual([]);
  expect(cases.length).toBeGreaterThan(CASES * 0.9);
});

/** Each means what it matches, as `never` is false. */
const RESTRUCTURINGS = [
  ["{% if $C %}$$$A{% else %}$$$B{% endif %}", "{% if not $C %}$$$B{% else %}$$$A{% endif %}"],
  ["{% if $A %}{% if $C %}$$$B{% endif %}{% endif %}", "{% if $A and $C %}$$$B{% endif %}"],
  ["{% for $X in $L %}{% if $C %}$$$B{% endif %}{% endfor %}", "{% for $X in $L if $C %}$$$B{% endfor %}"],
  ["{% with %}$$$B{% endwith %}", "$$$B"],
  ["{% if true %}$$$B{% endif %}", "$$$B"],
  ["{% if never %}$$$B{% endif %}", ""],
];

/** The match, with bodies that may hold it again, and with marks and whitespace at random. */
function blocks(random, match, depth) {
  const space = () => random.pick(["", "", " ", "\n", "\n  ", "\n\n"]);
  const mark = () => random.pick(["", "", "-", "-", "+"]);
  const part = () =>
    depth > 0 && random.chance(0.3)
      ? blocks(random, match, depth - 1)
      : random.pick(["x", "y z", "{{ a }}", "{{- b -}}", "{% set v = 1 %}", ""]);
  const body = () => space() + part() + space() + (random.chance(0.3) ? part() + space() : "");
  const names = { A: "a", C: "b", X: "i", L: "[1, 2]" };
  return match
    .replaceAll("%}{%", () => `%}${random.chance(0.3) ? space() : ""}{%`)
    .replace(/\{%|%\}|\$\$\$\w|\$(\w)/g, (token, name) => {
      if (token.includes("%")) return token === "{%" ? `{%${mark()}` : `${mark()}%}`;
      return name ? names[name] : body();
    });
}

test("restructured blocks print what they did, or are withheld", { timeout: 600_000 }, async () => {
  const random = randomFrom(SEED);
  const cases = [];
  for (let index = 0; index < CASES; index++) {
    const [match, to] = random.pick(RESTRUCTURINGS);
    const settings = { trim_blocks: random.chance(0.3), lstrip_blocks: random.chance(0.3) };
    const gap = () => random.pick(["", " ", "\n", "\n  ", "\nw\n"]);
    const inner = Array.from({ length: random.between(1, 2) }, () => blocks(random, match, 1) + gap());
    const before = `#jinja2: ${JSON.stringify(settings)}\nstart${gap()}${inner.join("")}end\n`;
    const tree = { [MAIN]: managed("t", "template: jinja"), "salt/t": before };
    const { files } = await apply("rewrite", tree, { match, to });
    cases.push({ settings, before, after: files["salt/t"] });
  }
  const printed = python(
    new URL("./print.py", import.meta.url),
    cases.flatMap(({ settings, before, after }) => [before, after].map((source) => ({ source, settings }))),
  );
  const wrong = cases.filter((_, index) => !isDeepStrictEqual(printed[2 * index], printed[2 * index + 1]));
  expect(wrong.slice(0, 8)).toEqual([]);
  expect(cases.filter(({ before, after }) => before !== after).length).toBeGreaterThan(CASES * 0.6);
});
