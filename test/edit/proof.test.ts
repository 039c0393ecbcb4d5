import { describe, expect, test } from "vitest";
import { defineTransform, edit } from "../../src/transform/index.ts";
import { run } from "../transform/support.ts";

/** Asks for each `«old→new»` in the text as a splice: all as one change, or each as its own. */
async function attempt(kind, marked, apart = false) {
  const MARK = /«([^→]*)→([^»]*)»/g;
  const splices = [...marked.matchAll(MARK)].map(({ index, 1: old, 2: text }) => {
    const start = marked.slice(0, index).replace(MARK, "$1").length;
    return { start, end: start + old.length, text };
  });
  const transform = defineTransform({
    name: "splice",
    summary: "Splice",
    files: () => true,
    file(document, { change }) {
      for (const group of apart ? splices.map((each) => [each]) : [splices])
        change(`splice at ${group[0].start}`, edit[kind](document, group));
    },
  });
  const before = marked.replace(MARK, "$1");
  const { text, plan } = await run(before, transform);
  return {
    before,
    wanted: marked.replace(MARK, "$2"),
    text,
    notes: plan.diagnostics.map(({ severity, code }) => `${severity} ${code}`),
  };
}

const call = (args) => `a:\n  test.nop:\n${args}`;

describe("a splice that keeps the meaning is made", () => {
  test.each([
    ["reformatYaml", call("    - a:«   → »1\n")],
    ["reformatYaml", call("    - a: 1«→ # why»\n")],
    ["reformatYaml", call("{% if x %}\n    - a: 1«  →»\n{% else %}\n    - a: 2«  →»\n{% endif %}\n")],
    ["reformatTags", call("    - a: {{«→ »x«→ »}}\n")],
    ["reformatTags", call("    - a: {{ «'x'→\"x\"» }}\n")],
  ])("%s %j", async (kind, marked) => {
    const { wanted, text, notes } = await attempt(kind, marked);
    expect([text, notes]).toEqual([wanted, []]);
  });
});

describe("a splice that changes the meaning is refused", () => {
  test.each([
    ["a value", "reformatYaml", call("    - a: «1→2»\n")],
    ["a key", "reformatYaml", call("    - «a→b»: 1\n")],
    ["a number into text", "reformatYaml", call("    - a: «0644→'0644'»\n")],
    ["text into a boolean", "reformatYaml", call("    - a: «'on'→on»\n")],
    ["an expression into text", "reformatYaml", call("    - a: «→'»{{ x }}«→'»\n")],
    ["a tag", "reformatYaml", call("    - a: «→!!str »1\n")],
    ["an alias", "reformatYaml", call("    - a: &x 1\n    - b: &y 2\n    - c: *«x→y»\n")],
    ["an anchor", "reformatYaml", call("    - a: &«x→y» 1\n    - c: *x\n")],
    ["an empty list into null", "reformatYaml", call("    - a:« []→»\n")],
    ["an empty list into a mapping", "reformatYaml", call("    - a: «[]→{}»\n")],
    ["the order of items", "reformatYaml", call("    - «a→b»: 1\n    - «b→a»: 1\n")],
    ["a level", "reformatYaml", call("    - a:\n«  →»    - b\n")],
    ["spaces in a block scalar", "reformatYaml", call("    - a: |\n        x«  →»\n")],
    ["a kept blank line", "reformatYaml", call("    - a: |+\n        x\n«\n→»    - b: 1\n")],
    ["a block scalar's last newline", "reformatYaml", call("    - a: |\n        x«→\n»")],
    [
      "only the else",
      "reformatYaml",
      call("{% if x %}\n    - a: 1\n{% else %}\n    - a: «1→2»\n{% endif %}\n"),
    ],
    [
      "only one elif, deep down",
      "reformatYaml",
      call(
        "    - z: 0\n{% for i in l %}{% if x %}\n{% elif y %}{% if z %}\n    - a: «1→2»\n{% endif %}{% endif %}{% endfor %}\n",
      ),
    ],
    [
      "a shared line that is text in one branch",
      "reformatYaml",
      call("{% if x %}\n    - a:\n{% else %}\n    - a: |\n{% endif %}\n        b:«  → »1\n"),
    ],
    [
      "a loop's else",
      "reformatYaml",
      call("{% for i in l %}\n    - a: 1\n{% else %}\n    - a: «1→2»\n{% endfor %}\n"),
    ],
    ["a macro", "reformatYaml", `{% macro m() %}\n${call("    - a: «1→2»\n")}{% endmacro %}\n`],
    [
      "the branch of a line",
      "reformatYaml",
      call("    - z: 0\n«    - a: 1\n→»{% if x %}\n«→    - a: 1\n»{% endif %}\n"),
    ],
    ["a condition", "reformatYaml", call("    - z: 0\n{% if «x→y» %}\n    - a: 1\n{% endif %}\n")],
    ["an expression", "reformatYaml", call("    - a: {{ «x→y» }}\n")],
    ["a statement", "reformatYaml", `«{% set x = 1 %}\n→»${call("    - a: {{ x }}\n")}`],
    ["a new statement", "reformatYaml", `«→{% set x = 1 %}\n»${call("    - a: {{ x }}\n")}`],
    ["text outside a tag", "reformatTags", call("    - a: «1→2»{{ x }}\n")],
    ["a whole state", "reformatYaml", `«b: test.nop\n→»${call("    - a: 1\n")}`],
    ["a name", "reformatTags", call("    - a: {{ «x→y» }}\n")],
    ["spaces in a string", "reformatTags", call("    - a: {{ 'x«  → »y' }}\n")],
    ["precedence", "reformatTags", call("    - a: {{ «(→»1 + 2«)→» * 3 }}\n")],
    ["whitespace control", "reformatTags", call("    - a: x {{«→-» y }}\n")],
    ["Jinja that no longer parses", "raw", call("    - a: {{ x« }}→»\n")],
  ])("%s", async (_, kind, marked) => {
    const { before, text, notes } = await attempt(kind, marked);
    expect(text).toBe(before);
    expect(notes).toEqual([expect.stringMatching(/^error /)]);
  });
});

test("a wrong splice does not take its neighbours down", async () => {
  const { text, notes } = await attempt(
    "reformatYaml",
    call("    - a:«  → »1\n    - b: «1→2»\n    - c:«  → »1\n"),
    true,
  );
  expect([text, notes]).toEqual([call("    - a: 1\n    - b: 1\n    - c: 1\n"), ["error unproved"]]);
});

test("raw text is written, and the report says that it is unproved", async () => {
  const { wanted, text, notes } = await attempt("raw", call("    - a: «1→2»\n"));
  expect([text, notes]).toEqual([wanted, ["warning unproved-text"]]);
});
