import { fileURLToPath } from "node:url";
import { checkFixture, findFixtures } from "salt-codemod/testing";
import { test } from "vitest";
import transform from "./home-owners.ts";

const fixtures = fileURLToPath(new URL("fixtures/home-owners", import.meta.url));

test.each(findFixtures(fixtures))("$name", ({ path }) => checkFixture(transform, path));
