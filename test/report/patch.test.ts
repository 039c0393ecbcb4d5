import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonReport } from "../../src/report/json.ts";
import { renderPatch } from "../../src/report/patch.ts";
import { planned, planOf, snapshot } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";

function expectGitToApply(files) {
  const side = (without, entry) =>
    Object.fromEntries(files.filter(({ kind }) => kind !== without).map(entry));
  const root = scratch(side("create", (file) => [file.from ?? file.path, file.before]));
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: renderPatch(files) });
  expect(snapshot(root)).toEqual(snapshot(scratch(side("delete", (file) => [file.path, file.after]))));
}

test("a line added at the end of another shows as one added line", () => {
  const file = planned("edit", "a.sls", "1\n2\n3\n4\n5\n", [{ start: 7, end: 7, text: "\nnew" }]);
  expect(renderPatch([file])).toBe(
    "diff --git a/a.sls b/a.sls\n--- a/a.sls\n+++ b/a.sls\n@@ -2,4 +2,5 @@\n 2\n 3\n 4\n+new\n 5\n",
  );
});

test("neighbouring changed lines form one block", () => {
  const splices = [0, 2].map((start) => ({ start, end: start + 1, text: "x" }));
  expect(renderPatch([planned("edit", "a", "1\n2\n", splices)])).toContain("-1\n-2\n+x\n+x\n");
});

test.each([
  "plain",
  "with space",
  "q\"uo'te",
  "tab\there",
  "new\nline",
  "back\\slash",
  "é日本😀",
  "[a]*",
  "end ",
])("git applies each kind of change to a file named %j", (name) => {
  expectGitToApply([
    planned("edit", `edit/${name}`, "\ufeffa\r\nb", "\ufeffa\r\nb\r\nc"),
    planned("create", `create/${name}`, "", "a\n"),
    planned("create", `create-empty/${name}`, "", ""),
    planned("delete", `delete/${name}`, "a", ""),
    planned("delete", `delete-empty/${name}`, "", ""),
    planned("edit", `emptied/${name}`, "a\n", ""),
    planned("edit", `filled/${name}`, "", "a\n"),
    planned("rename", `to/${name}`, "", [], { from: `from/${name}` }),
    planned("rename", `to-edited/${name}`, "a\n", "b\n", { from: `from-edited/${name}` }),
  ]);
});

test("git applies the patch of any splices", () => {
  const text = (maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b", "\n", "\n", "\r\n", "\r", "-- "), maxLength, size: "max" });
  const cuts = fc.array(fc.tuple(fc.nat(30), fc.nat(6), text(4)), { maxLength: 6 });
  const files = fc
    .sample(fc.tuple(text(80), cuts), { seed: 1, numRuns: 600 })
    .map(([before, edits], index) => {
      let end = 0;
      const splices = edits.map(([gap, length, text]) => {
        const start = Math.min(before.length, end + gap);
        end = Math.min(before.length, start + length);
        return { start, end, text };
      });
      return planned("edit", `${index}.sls`, before, splices);
    });
  expectGitToApply(files);
});

test("git applies a rewrite of thousands of lines in one splice", () => {
  const lines = (word) => Array.from({ length: 5000 }, (_, index) => `${word}${index}\n`).join("");
  expectGitToApply([planned("edit", "big.sls", lines("a"), lines("b"))]);
});

test("the JSON report counts errors as refusals, and names a rename's origin", () => {
  const at = { path: "a", line: 1, column: 1, code: "c", transform: "demo", message: "m" };
  const diagnostics = ["error", "warning", "info"].map((severity) => ({ ...at, severity }));
  const file = planned("rename", "b", "", [], { from: "a" });
  expect(jsonReport(planOf("/srv", [file], diagnostics), false)).toEqual({
    version: 1,
    root: "/srv",
    written: false,
    files: [
      {
        path: "b",
        kind: "rename",
        from: "a",
        changes: file.changes,
        patch: "diff --git a/a b/b\nrename from a\nrename to b\n",
      },
    ],
    diagnostics,
    summary: { scanned: 1, changed: 1, refused: 1 },
  });
});
