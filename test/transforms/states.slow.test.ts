import { describe, expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { verifyPlan } from "../../src/verify/verify.ts";
import { builtIns } from "../../transforms/index.ts";
import { scratch } from "../support/scratch.ts";
import { lines, optionsFor, planned, sls } from "../verify/support.ts";

describe.each([
  ["remove-state", "3008", ["with-references", "with-what-served-it"]],
  ["guard", "3008", ["referenced"]],
  ["move-state", "3008", ["existing-file", "other-folder", "to-the-includer", "with-its-jinja"]],
  ["move-state", "3006", ["sls-requisite"]],
])("%s on Salt %s", (name, release, names) => {
  test.each(names)("verify accounts for every difference in %s", async (fixture) => {
    const transform = await builtIns[name]();
    const { before, settings } = readFixture(`fixtures/${name}/${fixture}`, transform);
    const steps = [{ transform, options: settings.options }];
    const plan = await planRun({ ...settings, store: memoryStore(before, settings.paths), steps });
    const found = lines(await verifyPlan(plan, optionsFor(scratch(before), { release })));
    expect(found).not.toEqual([]);
    expect(found.filter((line) => line.startsWith("!"))).toEqual([]);
  });
});

test("verify does not let a moved state change, or get lost", async () => {
  const moving = (id) => ({ kind: "move-state", id: [id], module: "test", to: "b", paths: [] });
  const report = await planned(
    { "salt/a.sls": sls(["changed", "test.nop", "x: 1"], ["lost", "test.nop"]) },
    { "salt/a.sls": "include: [b]\n", "salt/b.sls": sls(["changed", "test.nop", "x: 2"]) },
    [moving("changed"), moving("lost")],
  );
  expect(lines(report)).toEqual(["!argument changed x", "!removed lost", "added changed", "sls changed"]);
});
