import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExpression } from "../../src/jinja/parse.ts";
import { jinjaString } from "../../src/jinja/quote.ts";
import { compareWithJinja } from "./compare.ts";

/** Every way to take one item from each list, joined. */
const product = (...lists) =>
  lists.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)));
const asCases = (sources) => sources.map((source) => ({ source }));

test("whitespace control, trim_blocks and lstrip_blocks print the same text", () => {
  const signs = ["", "-", "+"];
  const tags = [
    ...product(["{%"], signs, [" do a "], signs, ["%}"]),
    ...product(["{#"], signs, ["", " a "], signs, ["#}"]),
    ...product(["{{"], signs, [" a "], ["", "-"], ["}}"]),
    ...product(["{%"], signs, [" raw "], ["", "-"], ["%}\n x\n {% endraw %}"]),
    ...product(["{% raw %}", "{% raw %}\n"], [" {%"], signs, [" endraw "], signs, ["%}"]),
  ];
  const before = [" \t", "\ufeff ", "a ", "a\n \xa0", "a\r\n ", "a\r ", "{# #} ", "{# #}\n "];
  const sources = product(before, tags, [" \n", "\n\nb", "\r\n b", "\r {# #}"]);
  const cases = [false, true].flatMap((trimBlocks) =>
    [false, true].flatMap((lstripBlocks) => sources.map((source) => ({ source, trimBlocks, lstripBlocks }))),
  );
  expect(compareWithJinja(cases)).toEqual({ differences: [], accepted: cases.length });
});

test("every pair of operators binds the same way", () => {
  const operators = [
    ..."or and == < in + - ~ * / // % ** | is if".split(" "),
    "not in",
    "is not",
    "if x else",
  ];
  const sources = product(
    ["{{ ", "{{ not ", "{{ -"],
    ["a "],
    operators,
    [" b ", " -b ", " not b "],
    operators,
    [" c }}"],
  );
  const { differences, accepted } = compareWithJinja(asCases(sources));
  expect(differences).toEqual([]);
  expect(accepted).toBeGreaterThan(sources.length / 2);
});

test("the corners of the grammar get the same verdict", () => {
  const accepted = [
    ...[
      "",
      "a {#",
      "a {#-\r\n",
      "{% raw %}",
      "{% raw %}\n",
      "{% raw -%} \n\n",
      "{#-#}",
      "{{ {'a': {'b': 1}} }}",
    ],
    ...[
      "{{ '}}' }}",
      "{{ a[] }}",
      "{{ a.0.1 }}",
      "{{ a.0x1e }}",
      "{{ 1if a }}",
      "{{ a, }}",
      "{{ a + not }}",
      "{{ 0x٣ }}",
    ],
    ...[
      "{{ f(*a, b=1, **c,) }}",
      "{% set () = a %}",
      "{% set a.b, c = d %}",
      "{% if a: %}{% else: %}{% endif %}",
    ],
    ...["{% from 'a' import b, with context %}", "{% from 'a' import b 'with' context %}", "{% break %}"],
    ...["{% call() (a()) %}{% endcall %}", "{% block a required %} {# #}{% print %}{% endblock a %}"],
    `{{ ${"9".repeat(4300)} }}`,
  ];
  const rejected = [
    ...[
      "a {# ",
      "{#\n\n",
      "{% raw %} ",
      "{% raw +%}{% endraw %}",
      "{{ a +}}",
      "{{ }}",
      "{% %}",
      "{{ a[1,] }}",
    ],
    ...[
      "{{ a. 1.5 }}",
      "{{ 0600 }}",
      "{{ 1.٣ }}",
      "{{ a² }}",
      "{{ '\\x4' }}",
      "{{ '\\N' }}",
      "{{ a is b is c }}",
    ],
    ...[
      "{{ f(a=1, b) }}",
      "{{ f(*a, *b) }}",
      "{{ f(**a, b=1) }}",
      "{% set (a.b) = 1 %}",
      "{% set none = 1 %}",
    ],
    ...["{% for a, in b %}{% endfor %}", "{% if a if b %}{% endif %}", "{% macro a(b,) %}{% endmacro %}"],
    ...["{% macro a(b=1, c) %}{% endmacro %}", "{% from 'a' import _b %}", "{% call a %}{% endcall %}"],
    ...["{% block a %}{% endblock b %}", "{% block a required %}x{% endblock %}", "{% constructor %}"],
    ...["{% load_yaml as a %}{% endload_yaml %}", "{% for a in b %}{% elif c %}{% endfor %}"],
    `{{ ${"9".repeat(4301)} }}`,
  ];
  expect(compareWithJinja(asCases(accepted))).toEqual({ differences: [], accepted: accepted.length });
  expect(compareWithJinja(asCases(rejected))).toEqual({ differences: [], accepted: 0 });
});

test("a quoted text is that text to Jinja2", () => {
  const unit = fc.oneof(
    fc.constantFrom(..."'\"\\\n\r\0\x85\u2028\ud800xN{}%"),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
  );
  const texts = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 1000 });
  const literals = texts.map(jinjaString);
  expect(literals.map((literal) => parseExpression(literal).value)).toEqual(texts);
  const cases = asCases(literals.map((literal) => `{{ ${literal} }}`));
  expect(compareWithJinja(cases)).toEqual({ differences: [], accepted: texts.length });
});
