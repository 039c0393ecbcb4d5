import { expect, test } from "vitest";
import { transformPages } from "../../scripts/transform-pages.ts";
import { readTree } from "../../src/testing/fixture.ts";

test("docs/transforms/ holds the pages that the definitions give", async () => {
  expect(readTree("docs/transforms"), "run `npm run docs`").toEqual(await transformPages());
});
