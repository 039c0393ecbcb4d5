import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fnmatch } from "../../../src/salt/globs.ts";
import { saltBin } from "../../support/python.ts";

test("globs match as they do in Python", () => {
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });
  const globs = text([..."ab*?[]!/", "[a-c]", "[!b]"], 5);
  const cases = fc.sample(fc.tuple(text("abc]![/", 3), globs), { seed: 1, numRuns: 20000 });
  const script =
    "import fnmatch, json, sys; print(json.dumps([fnmatch.fnmatchcase(*c) for c in json.load(sys.stdin)]))";
  const expected = JSON.parse(
    execFileSync(`${saltBin("3008")}/python`, ["-c", script], {
      input: JSON.stringify(cases),
      encoding: "utf8",
    }),
  );
  expect(cases.filter(([name, glob], index) => fnmatch(name, glob) !== expected[index])).toEqual([]);
  expect(expected).toContain(true);
});
