import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSimple } from "../../src/document/parse-simple.ts";
import { parseYaml } from "../../src/document/parse-yaml.ts";

const often = (weight, ...texts) => ({ weight, arbitrary: fc.constantFrom(...texts) });
const word = fc.oneof(
  often(12, "a", "b c", "x.y", "'q'", '"d"', "\x01f\x03", "1", "a:b", "a#b", "-x", "[]", "|", ">-", "|+"),
  often(
    1,
    "",
    "a  b",
    "'a''b'",
    '"a\\"b"',
    "|\n\n        a\n          \n        b",
    '"a\\n"',
    "a :",
    "a: b",
    "? a",
    "*a",
    "&a b",
    "[a]",
    "[ a, 'b c',\"]\" ]",
    "[a, ]",
    "[a b]",
    "[a: b]",
    "[.a, ..., ~]",
    "[a]b",
    "{}",
    "---",
    "...",
    "é\u00a0",
    "%",
    "- a",
    "|2",
    "'a'b",
    "a,b]",
    "#",
  ),
);
const line = fc
  .tuple(
    fc.oneof(often(9, 0, 2, 2, 4, 4, 6), often(1, 1, 3, 8)),
    fc.oneof(often(9, "", "- "), often(1, "- - ", "-", "-   ")),
    fc.oneof(often(6, "k:", "k: ", "k: "), often(2, ""), {
      weight: 1,
      arbitrary: word.map((key) => `${key}: `),
    }),
    fc.oneof(often(1, ""), word),
    fc.oneof(often(12, ""), often(1, " ", " # c", "#c", "\n", "\n  ", "\n       ", "\n# c", "\n    # c")),
  )
  .map(([indent, ...parts]) => " ".repeat(indent) + parts.join(""));
const text = fc
  .tuple(fc.array(line, { maxLength: 5 }), fc.constantFrom("\n", "\n", ""))
  .map(([lines, end]) => ["id:", ...lines].join("\n") + end);

test("whatever the fast parser takes, it reads as `yaml` does", () => {
  let taken = 0;
  const numRuns = Number(process.env.FUZZ_RUNS ?? 20_000);
  fc.assert(
    fc.property(text, (source) => {
      const simple = parseSimple(source);
      if (!simple) return;
      taken++;
      expect(simple).toEqual(parseYaml(source, (offset) => offset));
    }),
    { seed: 1, numRuns },
  );
  expect(taken).toBeGreaterThan(numRuns / 10);
});
