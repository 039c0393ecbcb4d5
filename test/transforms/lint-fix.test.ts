import { expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import transform from "../../transforms/lint-fix/index.ts";

const plan = (tree, options = {}) => planRun({ store: memoryStore(tree), steps: [{ transform, options }] });

test("a rule number that salt-lint lacks is a usage error", async () => {
  await expect(plan({ "a.sls": "" }, { only: ["206,299"] })).rejects.toThrow('no rule "299"');
});

test("a broken .salt-lint stops the run, since it may exempt anything", async () => {
  const tree = { "a.sls": "{{a}}: test.nop\n", ".salt-lint": "skip_list: [206\n" };
  await expect(plan(tree)).rejects.toThrow(".salt-lint is not a YAML mapping");
});

test("a byte-order mark and a missing final newline change nothing else", async () => {
  const tree = {
    "a.sls": "\ufeff{%set a = 1%} \n{{a}}:\t\n  test.nop ",
    ".salt-lint": "\ufeffskip_list: [206]",
  };
  expect(treeAfter(tree, await plan(tree))["a.sls"]).toBe("\ufeff{% set a = 1 %}\n{{a}}:\n  test.nop");
});

test("skipping every rule that is asked for is a usage error", async () => {
  await expect(plan({ "a.sls": "" }, { only: ["206"], skip: ["201,206"] })).rejects.toThrow(
    "no rule is left",
  );
});
