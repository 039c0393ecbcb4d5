import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rulesPage, transformPages } from "../../scripts/transform-pages.ts";
import { readTree } from "../../src/testing/fixture.ts";

test("docs/transforms/ holds the pages that the definitions give", async () => {
  expect(readTree("docs/transforms"), "run `npm run docs`").toEqual(await transformPages());
});

test("docs/check-rules.md is the page that the rules give", () => {
  expect(readFileSync("docs/check-rules.md", "utf8"), "run `npm run docs`").toBe(rulesPage());
});
