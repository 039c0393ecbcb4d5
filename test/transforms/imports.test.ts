import { posix } from "node:path";
import { expect, test } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";

const IMPORT = /(?:^(?:import|export|\}) (?:.* )?from |^import |\b(?:import|require)\()"([^"]+)"/gm;

test("the built-ins import nothing, not even a type, but each other, Node and their own entry", () => {
  const imported = Object.entries(readTree("transforms")).flatMap(([path, text]) =>
    [...text.matchAll(IMPORT)].map(([, name]) =>
      name.startsWith(".") ? posix.join("transforms", path, "..", name) : name,
    ),
  );
  expect([...new Set(imported.filter((name) => !/^(transforms\/|node:)/.test(name)))]).toEqual([
    "salt-codemod/internal",
  ]);
});
