import { expect, test } from "vitest";
import { planRun } from "../../../src/run/planner.ts";
import { memoryStore, treeAfter } from "../../../src/testing/memory.ts";
import upgrade from "../../../transforms/upgrade/index.ts";
import { upgrades } from "../../../transforms/upgrade/registry.ts";
import { apply } from "../../patterns/support.ts";

const run = (tree, options = {}, transform = upgrade, unsafe = false) =>
  planRun({ store: memoryStore(tree), steps: [{ transform, options }], unsafe });

test("every rule can be run by its own name", async () => {
  const loaded = await Promise.all(Object.values(upgrades).map(async (load) => (await load()).default));
  expect(loaded.map(({ name }) => name)).toEqual(Object.keys(upgrades));
  expect(Object.keys(upgrades).sort()).toEqual([upgrade, ...upgrade.rules].map(({ name }) => name).sort());
});

const examples = [upgrade, ...upgrade.rules].filter(({ example }) => example?.before.includes(":\n  "));
test.each(examples)("the example of $name is what it does", async (rule) => {
  const { before, after } = rule.example;
  const path = rule.plan && !rule.file ? "etc/master" : "a.sls";
  const tree = { [path]: before };
  expect(treeAfter(tree, await run(tree, {}, rule, true))[path]).toBe(after);
});

test("a rule that does not exist, or is too new for the release, is a usage error", async () => {
  await expect(run({ "a.sls": "" }, { skip: ["cmd-usr"] })).rejects.toThrow('no rule "cmd-usr"');
  await expect(run({ "a.sls": "" }, { to: 3006, only: ["removed-modules"] })).rejects.toThrow(
    "from Salt 3007",
  );
});

test("the summary groups by rule", async () => {
  const { steps } = await run({
    "a.sls": "a:\n  cmd.run: [user: app]\n  file.managed: [mode: 644]\n  npm.installed: []\n",
    "b.sls": "b:\n  file.managed: [mode: 600]\n  module.run: [name: test.ping]\n  mysql_user.present: []\n",
    "c.sls": "#!py\n",
  });
  expect(steps[0].epilogue).toEqual([
    "Readiness for Salt 3008",
    "  Fixed:",

    "       1  cmd-user-to-runas, in 1 file",
    "  Of those, changes in behaviour:",
    "       1  cmd-user-to-runas, in 1 file",
    "  Tidied, with no effect on Salt:",
    "       2  quote-file-modes, in 2 files",
    "  Optional, with --unsafe:",
    "       1  module-run-new-style, in 1 file",
    "  Install with `salt-pip install`, before you upgrade:",
    "    saltext.mysql",
    "      mysql_user.present of b in b.sls",
    "  Left Salt, and no extension is known to have it:",
    "    state module npm",
    "      npm.installed of a in a.sls",
    "  Not looked at:",
    "    other renderers",
    "      c.sls",
  ]);
});

test("skipping every rule that is asked for is a usage error", async () => {
  const rules = ["gid-from-name"];
  await expect(run({ "a.sls": "" }, { only: rules, skip: rules })).rejects.toThrow("no rule is left");
});

test("links that may hide SLS files are listed as not looked at", async () => {
  const store = {
    ...memoryStore({
      "salt/top.sls": "base:\n  '*': [web]\n",
      "salt/web/init.sls": "web:\n  test.nop:\n    - require:\n      - sls: web.linked\n",
    }),
    unlisted: ["docs/latest", "salt/formula", "salt/logo.png", "salt/node_modules", "salt/web/linked.sls"],
  };
  const { steps } = await planRun({ store, steps: [{ transform: upgrade, options: {} }] });
  expect(steps[0].epilogue).toEqual([
    "Readiness for Salt 3008",
    "  Not looked at:",
    "    links that dangle or leave the tree",
    "      salt/formula",
    "      salt/web/linked.sls",
  ]);
});

test.each([
  ["expr-form-in-states", "salt.state"],
  ["expr-form-in-reactors", "local.test.ping"],
])("%s warns only of a matcher other than the default", async (rule, call) => {
  const run = (type) => apply(rule, `s:\n  ${call}:\n    - tgt: a\n    - expr_form: ${type}\n`, {});
  for (const type of ["glob", "'glob'"])
    expect(await run(type)).toMatchObject({ said: [], text: expect.stringContaining("tgt_type") });
  for (const type of ["list", "{{ pillar.type }}"])
    expect((await run(type)).said).toEqual(["warning changes-behaviour"]);
});
