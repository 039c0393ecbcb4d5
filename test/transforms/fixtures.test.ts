// UPDATE_FIXTURES=1 records each result as what is expected. Select fixtures with -t, and read the diff.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkFixture, findFixtures } from "../../src/testing/index.ts";
import { builtIns } from "../../transforms/index.ts";

for (const name of readdirSync("fixtures")) {
  describe(name, () => {
    test.each(findFixtures(`fixtures/${name}`))("$name", async ({ path }) => {
      const update = Boolean(process.env.UPDATE_FIXTURES);
      await expect(checkFixture(await builtIns[name](), path, { update })).resolves.toBeUndefined();
    });
  });
}
