import { expect, test } from "vitest";
import { addArg, certCaGate, lintFix, moveSls, renameId, upgrade } from "../../bench/commands.js";
import { elifChain, fleet, longFile, sharingOneState, smallFile } from "../../bench/generate.js";
import { tree } from "../cli/support.ts";

function attempt(command, files) {
  const outcome = tree(files).run(command.line().slice(2));
  return { status: outcome.status, fault: command.fault(outcome) };
}

test.each([
  ...[addArg("tree"), certCaGate, lintFix, upgrade].map((command) => [command.name, command, fleet(40)]),
  ["add-arg on a small file", addArg("small"), smallFile()],
  ["add-arg on a long file", addArg("long"), longFile(20)],
  ["add-arg on an elif chain", addArg("elif"), elifChain(5)],
  ["move-sls", moveSls("sharing"), sharingOneState(12)],
  ["rename-id", renameId("sharing"), sharingOneState(12)],
])("the generated tree gives %s work, and nothing to refuse", (_, command, files) => {
  expect(attempt(command, files)).toEqual({ status: 0, fault: undefined });
});

test("a run that fails or edits nothing is no figure", () => {
  expect(attempt(certCaGate, { "notes.txt": "" }).fault).toBe("exited with 2");
  expect(attempt(certCaGate, smallFile()).fault).toBe("edited nothing");
});
