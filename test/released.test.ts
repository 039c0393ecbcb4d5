// Programs rely on all that a release has had. Add to released.json with each one, and never take from it.
import { expect, test } from "vitest";
import { builtIn } from "../src/index.ts";
import { tree } from "./cli/support.ts";
import released from "./released.json";
import { exportsOf } from "./support/exports.ts";

const including = (names) => expect.arrayContaining(names.split(" ").filter(Boolean));

test.each(Object.entries(released.exports))("%s keeps its exports", (entry, names) => {
  expect(exportsOf(entry)).toEqual(including(names));
});

test.each(Object.entries(released.commands))("%s keeps its flags", (command, flags) => {
  const { status, stdout } = tree().run([command, "--help"]);
  expect([status, stdout.match(/--[\w-]+/g)]).toEqual([0, including(flags)]);
});

test.each(Object.entries(released.transforms))("%s keeps its name and options", async (name, options) => {
  expect(Object.keys((await builtIn(name)).options ?? {})).toEqual(including(options));
});
