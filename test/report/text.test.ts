import { expect, test } from "vitest";
import { excerpts } from "../../src/report/excerpt.ts";
import { painter } from "../../src/report/paint.ts";
import { diagnosticsToShow, renderDiagnostics, renderDiff, renderSummary } from "../../src/report/text.ts";
import { printableJson } from "../../src/report/words.ts";
import { ESCAPES, sample } from "./sample.ts";

const plain = { paint: painter(false), shown: (path) => path };

test("diagnostics show their line, and the summary says what is left to do", () => {
  const { plan, sources } = sample();
  expect(renderDiagnostics(plan.diagnostics, sources, plain) + renderSummary(plan, false, plain)).toBe(
    `salt/web.sls:3:7: info: left alone [left]
    3 |     - user: www
      |       ^
warning: restart the master [restart]
salt/web.sls:2:3: error: cannot edit {{ x }} [refused]
    2 |   cmd.run:
      |   ^
  edit   salt/web.sls
Would change 1 file (1 change, 1 file scanned) in /srv/fleet.
Refused 1 target: each error above needs a person.
Read the warning above before you deploy.
`,
  );
});

test("a target with two reasons is refused once, and a run that changes nothing has nothing to deploy", () => {
  const { plan } = sample();
  const error = plan.diagnostics.find(({ severity }) => severity === "error");
  const diagnostics = [...plan.diagnostics, { ...error, message: "another reason" }];
  expect(renderSummary({ ...plan, files: [], diagnostics }, false, plain)).toBe(
    `Nothing changed (1 file scanned) in /srv/fleet.
Refused 1 target: each error above needs a person.
Read the warning above.
`,
  );
});

test("a diff is coloured by line", () => {
  expect(renderDiff(sample().plan.files, painter(true))).toContain(
    "   cmd.run:\n\x1b[31m-    - user: www\x1b[0m\n\x1b[32m+    - runas: www\x1b[0m\n",
  );
});

test("no name or content reaches the terminal as a control", () => {
  const { plan, sources } = sample(ESCAPES);
  const printed = [
    renderDiff(plan.files, plain.paint),
    renderDiagnostics(plan.diagnostics, sources, plain),
    renderSummary(plan, true, plain),
    printableJson(plan.diagnostics, 2),
  ];
  for (const text of printed) expect(text).toMatch(/^[\n -~]+$/);
  expect(printed[0]).toContain("runas\\x1b]0;title\\x07\\x1b[2J\\x9b31m\\x0d\\u202e");
  expect(JSON.parse(printed[3])).toEqual(plan.diagnostics);
});

test("a long line is cut around the column", () => {
  const diagnostic = { path: "a", line: 1, column: 1001 };
  const found = excerpts([diagnostic], { read: () => "a".repeat(1000) + "b".repeat(1000) });
  expect(found.get(diagnostic)).toEqual({ lead: `…${"a".repeat(70)}`, rest: `${"b".repeat(70)}…` });
});

test("a run with a summary of its own shows every error, and three warnings of each kind", () => {
  const diagnostic = (severity, line) => ({
    path: "a.sls",
    line,
    column: 1,
    severity,
    code: severity,
    transform: "rule",
    message: "",
  });
  const diagnostics = ["warning", "error"].flatMap((severity) =>
    [1, 2, 3, 4, 5].map((line) => diagnostic(severity, line)),
  );
  expect(diagnosticsToShow({ diagnostics, steps: [{ epilogue: [] }] })).toHaveLength(10);
  expect(diagnosticsToShow({ diagnostics, steps: [{ epilogue: ["Summary"] }] })).toEqual(
    diagnostics.toSpliced(3, 2),
  );
});
