import { expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { builtIns } from "../../transforms/index.ts";

async function run(name, tree, options, settings = { stateRoots: ["salt"] }) {
  return planRun({
    ...settings,
    store: memoryStore(tree),
    steps: [{ transform: await builtIns[name](), options }],
  });
}

test.each([
  "rename-id/requisites",
  "rename-id/invocations",
  "rename-id/formula",
  "move-sls/folder",
  "move-sls/invocations",
  "move-sls/into-init",
  "move-sls/top-file",
])("%s goes back to what it was", async (folder) => {
  const [name] = folder.split("/");
  const { before, after, settings } = readFixture(`fixtures/${folder}`, await builtIns[name]());
  const { from, to } = settings.options;
  const plan = await run(name, after, { from: to, to: from }, settings);
  expect(plan.files).not.toEqual([]);
  expect(treeAfter(after, plan)).toEqual(before);
});

test.each([
  ["rename-id", { from: "missing", to: "b" }, "no state in the paths given has the ID `missing`"],
  ["rename-id", { from: "a", to: "include" }, "cannot be a state's ID"],
  ["rename-id", { from: "a", to: "{{ b }}" }, "without Jinja"],
  ["rename-id", { from: "a", to: "a" }, "the same ID"],
  ["move-sls", { from: "missing", to: "b" }, "found no SLS or folder missing"],
  ["move-sls", { from: "web", to: "b", pillar: true }, "--pillar-root"],
  ["move-sls", { from: "web", to: "../b" }, "is not an SLS name"],
  ["move-sls", { from: "web", to: "web.sls" }, "the same name"],
])("%s rejects %j", async (name, options, message) => {
  await expect(run(name, { "salt/web.sls": "a: test.nop\n" }, options)).rejects.toThrow(message);
});

test("an ID that is a glob cannot be required", async () => {
  const tree = { "salt/web.sls": "a: test.nop\nb:\n  test.nop:\n    - require: [a]\n" };
  const { files, diagnostics } = await run("rename-id", tree, { from: "a", to: "a[1]" });
  expect([files, diagnostics.map(({ code }) => code)]).toEqual([[], ["bad-id"]]);
});

test("--all renames each definition", async () => {
  const { before } = readFixture("fixtures/rename-id/either-definition", await builtIns["rename-id"]());
  const plan = await run("rename-id", before, { from: "repo", to: "source", all: true });
  expect([plan.files.length, plan.diagnostics]).toEqual([3, []]);
});

test("move-sls follows a URL that is marked as literal", async () => {
  const motd = (folder) => `/etc/motd:\n  file.managed:\n    - source: salt://|${folder}/motd\n`;
  const before = { "salt/web/motd": "Hello\n", "salt/motd.sls": motd("web") };
  const plan = await run("move-sls", before, { from: "web", to: "www" });
  expect(treeAfter(before, plan)).toEqual({ "salt/www/motd": "Hello\n", "salt/motd.sls": motd("www") });
});
