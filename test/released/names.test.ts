// Programs rely on all that a release has had. Add to released.json with each one, and never take from it.
import { expect, test } from "vitest";
import { builtIn } from "../../src/index.ts";
import { readTree } from "../../src/testing/fixture.ts";
import { tree } from "../cli/support.ts";
import released from "./released.json";

const including = (names) => expect.arrayContaining(names.split(" ").filter(Boolean));
const programs = Object.values(readTree("test/released/programs")).join("\n");
const imports = [...programs.matchAll(/^import ([^;]*) from "(.*)";$/gm)];

test("the programs import only the released entries", () => {
  expect(new Set(imports.map(([, , from]) => from))).toEqual(new Set(Object.keys(released.exports)));
});

// tsc rejects an import that is unused, or that the entry does not export.
test.each(Object.entries(released.exports))("some program imports each export of %s", (entry, names) => {
  const imported = imports.flatMap(([, list, from]) => (from === entry ? list.match(/\w+/g) : []));
  expect(names.split(" ").filter((name) => !imported.includes(name))).toEqual([]);
});

test.each(Object.entries(released.commands))("%s keeps its flags", (command, flags) => {
  const { status, stdout } = tree().run([command, "--help"]);
  expect([status, stdout.match(/--[\w-]+/g)]).toEqual([0, including(flags)]);
});

test.each(Object.entries(released.transforms))("%s keeps its name and options", async (name, options) => {
  expect(Object.keys((await builtIn(name)).options ?? {})).toEqual(including(options));
});
