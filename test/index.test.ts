import * as library from "salt-codemod";
import { expect, test, vi } from "vitest";
import { edited, state } from "./cli/support.ts";
import { privateState } from "./run/write/support.ts";
import { scratch } from "./support/scratch.ts";

const { builtIn, commitPlan, findCalls, openTree, parse, planRun, renderPatch, undo } = library;

test("the public names", () => {
  expect(Object.keys(library).sort().join(" ")).toBe(
    "SourceError UsageError WriteError builtIn commitPlan findCalls inspectFiles jsonReport locator openProject openTree " +
      "parse planRun renderPatch undo",
  );
});

test("a string is parsed in every branch", () => {
  const { calls } = parse(
    "a:\n{% if x %}\n  pkg.installed: []\n{% else %}\n  pkg.removed: []\n{% endif %}\n",
  );
  expect(calls.map((call) => call.function)).toEqual(["pkg.installed", "pkg.removed"]);
  expect(() => parse("{% if x %}")).toThrow(library.SourceError);
  expect(parse("#!yaml\n# {% if\na: test.nop\n").calls).toHaveLength(1);
});

test("a tree is queried, planned, written and restored without a word of output", async () => {
  privateState();
  const streams = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write"));
  const store = openTree({ cwd: scratch({ "a.sls": state("a") }), paths: [] });
  expect((await findCalls({ store }, { function: "file.*" })).calls).toMatchObject([{ id: "a", line: 2 }]);

  const options = { function: "file.managed", arg: "backup", value: "minion" };
  const plan = await planRun({ store, steps: [{ transform: await builtIn("add-arg"), options }] });
  expect(renderPatch(plan.files)).toContain("\n+    - backup: minion\n");
  expect(store.read("a.sls")).toBe(state("a"));
  await commitPlan(plan);
  expect(store.read("a.sls")).toBe(edited("a"));
  await undo(store.root);
  expect(store.read("a.sls")).toBe(state("a"));
  for (const write of streams) expect(write).not.toHaveBeenCalled();
});

test("a project brings its excludes and default options", async () => {
  const settings = "exclude: [b.sls]\noptions:\n  add-arg: { arg: backup, value: minion }\n";
  const cwd = scratch({ "a.sls": state("a"), "b.sls": state("b"), ".salt-codemod.yaml": settings });
  const project = library.openProject({ cwd, paths: [] });
  const plan = await planRun({
    ...project,
    steps: await project.loadSteps("add-arg", { function: "file.*" }),
  });
  expect(plan.files).toMatchObject([{ path: "a.sls", after: edited("a") }]);
});
