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

describe.each(["add-include", "remove-include", "replace-include"])("%s", (name) => {
  const cases = findFixtures(`fixtures/${name}`).filter(
    (each) => existsSync(`${each.path}/after`) && !NOT_COMPILED.includes(each.name),
  );

  test.each(cases)("Salt finds only the intended differences in $name", async ({ path }) => {
    const transform = await builtIns[name]();
    const { before, settings } = readFixture(path, transform);
    const steps = [{ transform, options: settings.options }];
    const plan = await planRun({ ...settings, store: memoryStore(before, settings.paths), steps });
    const { profiles } = await verifyPlan(plan, optionsFor(scratch(before)));
    const [{ differences, slsFiles }] = profiles;
    expect(differences.filter(({ claimed }) => !claimed)).toEqual([]);
    expect(slsFiles.compiled).toBeGreaterThan(0);
  });
});
