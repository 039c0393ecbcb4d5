import { join } from "node:path";
import { expect, test } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";
import { checkFixture } from "../../src/testing/index.ts";
import { edit } from "../../src/transform/index.ts";
import { scratch } from "../support/scratch.ts";

const BEFORE = "a:\n  cmd.run:\n    - name: a\n";
const AFTER = `${BEFORE}    - order: 1\n`;
const PASSING = { "before/a.sls": BEFORE, "after/a.sls": AFTER };

const adding = (when = (call) => !call.has("order"), more = {}) => ({
  name: "mine",
  summary: "s",
  options: { firstOrder: { type: "string", default: "1", description: "d" } },
  file(document, { change, options }) {
    for (const call of document.calls.filter(when)) change("order", call.addArg("order", options.firstOrder));
  },
  ...more,
});
const warning = adding(undefined, { plan: (_, { warn }) => warn({ path: "a.sls" }, "look", "read this") });
const creating = adding(undefined, {
  plan: (_, { tree, change }) => tree.has("b.sls") || change("create", edit.createFile("b.sls", "")),
});
const appending = adding(undefined, {
  file: (document, { change }) =>
    change("append", document.calls[0].addArg(`x${document.source.length}`, "1")),
});

test.each([
  [
    adding(),
    { ...PASSING, "after/a.sls": `${BEFORE}    - order: 2\n` },
    /\(as it is\): the result is not after\/\na.sls .*- {4}- order: 2\n\+ {4}- order: 1/s,
  ],
  [adding(), { ...PASSING, "after/b.sls": "" }, /b.sls is missing/],
  [creating, PASSING, /b.sls is not expected/],
  [
    adding((call) => !call.has("order") && !call.node.source.includes("\r")),
    PASSING,
    /\(with CRLF\): the result is not after\/\na.sls .*order: 1\\x0d/s,
  ],
  [warning, PASSING, /the diagnostics are not those of case.yaml.*\+a.sls:1 warning look.*read this/s],
  [adding(), { ...PASSING, "case.yaml": "messages: [absent]" }, /no diagnostic says "absent"/],
  [
    appending,
    { ...PASSING, "after/a.sls": `${BEFORE}    - x28: 1\n` },
    /\(as it is\): a second run changes more\na.sls/,
  ],
  [
    adding(undefined, { prefilter: /absent/ }),
    { "before/a.sls": BEFORE },
    /\(with every file parsed\): `select` or `prefilter` skips.*\na.sls/,
  ],
  [adding(() => JSON.parse("")), PASSING, /\(as it is\): mine failed on a.sls/],
  [adding(), { ...PASSING, "case.yaml": "\noption: {}" }, /case.yaml:2: .* Did you mean options\?/],
  [
    adding(),
    { ...PASSING, "case.yaml": "options: { first-order: 1 }" },
    /case.yaml:1: .* Did you mean firstOrder\?/,
  ],
  [adding(), {}, /before holds no files/],
])("a failure names its file and variant (%#)", async (transform, files, message) => {
  await expect(checkFixture(transform, scratch(files))).rejects.toThrow(message);
});

test("update records the result and the diagnostics, and keeps the rest of case.yaml", async () => {
  const settings = "# Why.\noptions:\n  firstOrder: 010\n";
  const folder = scratch({ "before/a.sls": BEFORE, "after/old.sls": "", "case.yaml": settings });
  await checkFixture(warning, folder, { update: true });
  expect(readTree(folder)).toEqual({
    "before/a.sls": BEFORE,
    "after/a.sls": `${BEFORE}    - order: 010\n`,
    "case.yaml": `${settings}diagnostics:\n  - a.sls:1 warning look\n`,
  });
});

test("takes a transform by its path", async () => {
  const folder = scratch({
    ...PASSING,
    "mine.js":
      "export default (file, { j }) => j(file.source).find(j.StateCall).addArg('order', '1').toSource();",
  });
  await expect(checkFixture(join(folder, "mine.js"), folder)).resolves.toBeUndefined();
});
