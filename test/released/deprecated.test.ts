import { expect, test } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";
import { exportsOf } from "../support/exports.ts";

const declarations = Object.values(readTree("src/compat")).flatMap((text) =>
  [...text.matchAll(/^(.*\n.*)\nexport \w+ (\w+)/gm)].map(([, comment, name]) => ({ comment, name })),
);

test.each(declarations)("$name is deprecated, and says what to use", ({ comment }) => {
  expect(comment).toMatch(/@deprecated .*`.+`/);
});

test("the built-ins' entry has no deprecated name", () => {
  const current = exportsOf("src/transform/api.ts");
  const deprecated = exportsOf("src/transform/index.ts").filter((name) => !current.includes(name));
  expect(deprecated).toContain("clue");
  expect(exportsOf("src/internal/index.ts").filter((name) => deprecated.includes(name))).toEqual([]);
});
