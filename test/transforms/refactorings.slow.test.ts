import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { findFixtures } from "../../src/testing/index.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { verifyPlan } from "../../src/verify/verify.ts";
import { builtIns } from "../../transforms/index.ts";
import { scratch } from "../support/scratch.ts";
import { lines, optionsFor } from "../verify/support.ts";

/** The releases resolve requisites and includes with different code, which these cases go through. */
const ALSO_ON_3006 = ["requisites", "extend-and-exclude", "file"];
/** `verify` compiles one environment. */
const NOT_COMPILED = ["environments"];

/** In each, one SLS compiles only as a fragment, or only under the name that the top file gives it. */
const ONE_FAILS_ALONE = [
  "included-top-move-sls",
  "slash-top-relative",
  "jinja-included-sls-relative-include",
];

for (const name of ["rename-id", "move-sls"]) {
  const cases = findFixtures(`fixtures/${name}`)
    .filter((each) => existsSync(`${each.path}/after`) && !NOT_COMPILED.includes(each.name))
    .flatMap((each) =>
      ["3008", ...(ALSO_ON_3006.includes(each.name) ? ["3006"] : [])].map((release) => ({
        ...each,
        release,
        failing: ONE_FAILS_ALONE.includes(each.name) ? 1 : 0,
      })),
    );

  describe(name, () => {
    test.each(cases)(
      "Salt $release compiles $name alike but for the new name",
      async ({ path, release, failing }) => {
        const { before, settings } = readFixture(path, await builtIns[name]());
        const steps = [{ transform: await builtIns[name](), options: settings.options }];
        const plan = await planRun({ ...settings, store: memoryStore(before, settings.paths), steps });
        const report = await verifyPlan(plan, optionsFor(scratch(before), { release }));
        const [{ slsFiles }] = report.profiles;
        expect(lines(report).filter((line) => !/^(?:id|sls|argument|pillar|requisite) /.test(line))).toEqual(
          [],
        );
        expect(slsFiles.compiled).toBe(slsFiles.total - failing);
        expect(slsFiles.total).toBeGreaterThan(0);
      },
    );
  });
}
