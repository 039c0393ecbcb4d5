// Jinja2 counts a name that an `if` sets as undeclared, even if nothing reads it. It counts one that a scope reads as
// declared if the scope around that sets it later, though it is undefined there. The templates here do neither.
import { expect, test } from "vitest";
import { parseTemplate } from "../../src/jinja/parse.ts";
import { Bindings } from "../../src/jinja/scopes.ts";
import { python } from "../support/python.ts";
import { randomFrom } from "../trees/random.ts";

const seed = Number(process.env.FUZZ_SEED ?? 1);

// `A`, `B` and `C` stand for names, `E` for an expression, `BODY` for a body, and `N` for a name that nothing else binds.
const EXPRESSIONS = ["1", "1", "A", "A", "A.b", "A[B]", "A(c=B)", "A | default(B)", "A is eq(B)", "{'a': A}"];
const STATEMENTS = [
  "{{ E }}",
  "{% do E %}",
  "{% set A = E %}",
  "{% set A, B = E %}",
  "{% set A.b = E %}",
  "{% import E as A %}",
  "{% import_yaml 'f' as A %}",
  "{% from 'f' import A, b as B %}",
  "{% include E %}",
  "{% if E %}{% set A = E %}{% endif %}{{ A }}",
  "{% if E %}{% set A = E %}{{ A }}{% elif E %}{{ B }}{% else %}{{ A }}{% endif %}",
];
const SCOPES = [
  "{% for A in E %}BODY{% endfor %}",
  "{% for A, B in E if E %}{{ loop }}BODY{% else %}BODY{% endfor %}",
  "{% for A in E %}{% else %}{{ loop }}{% endfor %}",
  "{% for A in E if loop %}{% endfor %}",
  "{% with A = E, B = E %}BODY{% endwith %}",
  "{% macro N(A, B=E) %}BODY{{ N(caller, varargs, kwargs) }}{% endmacro %}{{ N }}",
  "{% call(A, B=E) C(E) %}BODY{% endcall %}",
  "{% filter default(E) %}BODY{% endfilter %}",
  "{% set N %}BODY{% endset %}{{ N }}",
  "{% set N, N_ %}BODY{% endset %}{{ N_ }}",
  "{% set A.b %}BODY{% endset %}",
  "{% load_yaml as N %}BODY{% endload %}{{ N }}",
  "{% if E %}{% with %}BODY{% endwith %}{% endif %}",
];

function generate({ pick, between }) {
  let count = 0;
  const some = (forms, most, depth) =>
    Array.from({ length: between(0, most) }, () => fill(pick(forms), depth)).join("");
  const body = (depth) => some(STATEMENTS, 3, depth) + (depth > 0 ? some(SCOPES, 2, depth - 1) : "");
  function fill(form, depth) {
    const A = pick([..."abcdef"]);
    const [B, C] = [pick([..."abcdef"].filter((name) => name !== A)), pick([..."abcdef"])];
    const names = { A, B, C, N: `n${count++}` };
    return form.replace(/BODY|[ABCEN]/g, (slot) =>
      slot === "BODY" ? body(depth) : slot === "E" ? fill(pick(EXPRESSIONS), 0) : names[slot],
    );
  }
  return body(2);
}

test(`the free names of random templates are Jinja2's undeclared variables (seed ${seed})`, () => {
  const random = randomFrom(seed);
  const sources = Array.from({ length: 1000 }, () => generate(random));
  const undeclared = python(new URL("undeclared.py", import.meta.url), sources);
  const differences = sources
    .map((source, index) => ({
      source,
      ours: new Bindings(parseTemplate(source, {})).freeNames.sort().join(),
      jinja: undeclared[index].join(),
    }))
    .filter(({ ours, jinja }) => ours !== jinja);
  expect(differences.sort((a, b) => a.source.length - b.source.length).slice(0, 5)).toEqual([]);
  expect(new Set(undeclared.map(String)).size).toBeGreaterThan(50);
});
