import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { findFixtures } from "../../src/testing/index.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { verifyPlan } from "../../src/verify/verify.ts";
import { builtIns } from "../../transforms/index.ts";
import { scratch } from "../support/scratch.ts";
import { optionsFor } from "../verify/support.ts";

/** These name an SLS that the tree lacks, or break a requisite under `--unsafe`. */
const NOT_COMPILED = ["outside", "needed-unsafe"];

async function verified(name, path) {
  const transform = await builtIns[name]();
  const { before, settings } = readFixture(path, transform);
  const steps = [{ transform, options: settings.options }];
  const plan = await planRun({ ...settings, store: memoryStore(before, settings.paths), steps });
  return (await verifyPlan(plan, optionsFor(scratch(before)))).profiles[0];
}

describe.each(["add-include", "remove-include", "replace-include"])("%s", (name) => {
  const cases = findFixtures(`fixtures/${name}`).filter(
    (each) => existsSync(`${each.path}/after`) && ![...NOT_COMPILED, "lost-extend"].includes(each.name),
  );

  test.each(cases)("Salt finds only the intended differences in $name", async ({ path }) => {
    const { differences, slsFiles } = await verified(name, path);
    expect(differences.filter(({ claimed }) => !claimed)).toEqual([]);
    expect(slsFiles.compiled).toBeGreaterThan(0);
  });
});

test("Salt finds the losses that remove-include warns of", async () => {
  const { differences } = await verified("remove-include", "fixtures/remove-include/lost-extend");
  const of = (id) => JSON.stringify(differences.filter(({ state }) => state?.id === id));
  expect(of("conf")).toMatch(/0600.*0644|0644.*0600/);
  expect(of("web")).toContain("watch");
  expect(of("debug-tools")).toContain('"added"');
});
