// Holds the tables to real Salt, so that what tables.test.ts expects of the model is right.
import { afterAll, expect, test } from "vitest";
import { startCompiler } from "../trees/compiler.ts";
import { distinct, filesIn } from "./support.ts";
import { ARGUMENTS } from "./tables/arguments.ts";
import { INCLUDES, SOURCES } from "./tables/loaders.ts";
import { REQUISITES } from "./tables/requisites.ts";
import { VALUES } from "./tables/values.ts";

const grains = (family) => ({ os: family, os_family: family, kernel: "Linux" });
const salt = startCompiler({ deb: grains("Debian"), red: grains("RedHat") });
afterAll(() => salt.stop());

/** What `read` makes of each state on each minion. */
async function compiled(text, read) {
  const minions = Object.values((await salt.compile(filesIn(text))).minions);
  expect(minions.flatMap(({ errors }) => errors ?? [])).toEqual([]);
  return distinct(minions.flatMap(({ states }) => Object.values(states).flatMap(read)));
}

test.each(VALUES)("values: %s", async (_, text, names) => {
  expect(await compiled(text, ({ name }) => name)).toEqual(names);
});

test.each(ARGUMENTS)("arguments: %s", async (_, text, expected) => {
  const read = ({ id, function: name, args }) =>
    id === "x" && name === "test.nop" ? Object.entries(args).map((entry) => entry.join("=")) : [];
  expect(await compiled(text, read)).toEqual(expected);
});

test.each(REQUISITES)("requisites: %s", async (_, text, expected) => {
  const read = ({ name, requisites }) => Object.keys(requisites).map((each) => `${name} ${each}`);
  expect(await compiled(text, read)).toEqual(expected);
});

test.each(INCLUDES)("includes: %s", async (_, text, ids) => {
  expect(await compiled(text, ({ id }) => id)).toEqual(ids);
});

test.each(SOURCES)("sources: %s", async (_, text, expected) => {
  const read = ({ source }) => source.t ?? source;
  expect((await compiled(text, read)).map((each) => each.trim())).toEqual([expected]);
});
