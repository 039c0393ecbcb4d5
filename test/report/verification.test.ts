import { expect, test } from "vitest";
import { painter } from "../../src/report/paint.ts";
import { renderVerification } from "../../src/report/verification.ts";

const long = "x".repeat(200);

function linesFor(before, after) {
  const difference = { kind: "argument", name: "context", before, after, applying: ["web"], claimed: false };
  const report = {
    salt: "3008",
    outcome: "different",
    profiles: [
      { name: "minion", differences: [difference], answered: [], slsFiles: { compiled: 1, total: 1 } },
    ],
    notVerified: [],
    changedLines: { rendered: 2, total: 2 },
    changedFiles: { compiled: 1, total: 1 },
  };
  return renderVerification(report, false, { paint: painter(false), shown: (path) => path }).match(
    /[-+] .*/g,
  );
}

test("a short mapping is shown whole", () => {
  expect(linesFor({ a: 1, b: 2 }, { a: 1, b: 3 })).toEqual([
    '- context: {"a":1,"b":2}',
    '+ context: {"a":1,"b":3}',
  ]);
});

test("of a long mapping, only the entries that differ are shown", () => {
  expect(
    linesFor({ map: { long, port: 80, old: null } }, { map: { long, port: 81 }, constructor: 1 }),
  ).toEqual([
    "- context:map:port: 80",
    "+ context:map:port: 81",
    "- context:map:old: null",
    "+ context:constructor: 1",
  ]);
});

test("a long mapping is shown whole if no entry shows the difference", () => {
  expect(linesFor({ long, key: "<pillar>" }, { long, key: "<pillar>" })).toHaveLength(2);
});
