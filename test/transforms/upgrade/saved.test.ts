import { expect, test } from "vitest";
import { planRun } from "../../../src/run/planner.ts";
import { diagnosticLines, readFixture } from "../../../src/testing/fixture.ts";
import { findFixtures } from "../../../src/testing/index.ts";
import { memoryStore, treeAfter } from "../../../src/testing/memory.ts";
import { builtIns } from "../../../transforms/index.ts";

// These rules find files and states by patterns of their own, which must not depend on how a file was saved.
const RULES = [
  "cmd-wait-to-onchanges",
  "dangling-requisites",
  "jinja-environment-settings",
  "module-run-new-style",
  "removed-modules",
  "removed-modules-in-settings",
  "x509-v2-arguments",
];
const cases = RULES.flatMap((rule) => findFixtures(`fixtures/${rule}`).map((each) => ({ ...each, rule })));
const resaved = (tree) =>
  Object.fromEntries(Object.entries(tree).map(([path, text]) => [path, `\ufeff${text.trimEnd()}`]));

test.each(cases)("$rule $name is the same with a BOM and no final newline", async ({ rule, path }) => {
  const transform = await builtIns[rule]();
  const { settings, before, after } = readFixture(path, transform);
  const steps = [{ transform, options: settings.options }];
  const plan = await planRun({ ...settings, store: memoryStore(resaved(before)), steps });
  expect(treeAfter(resaved(before), plan)).toEqual(resaved(after));
  expect(diagnosticLines(plan)).toEqual(settings.diagnostics ?? []);
});
