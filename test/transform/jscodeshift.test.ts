import { expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { diagnosticLines } from "../../src/testing/fixture.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { fromJscodeshift } from "../../src/transform/jscodeshift/adapter.ts";

const SOURCE = `# Keep this.
motd:
  file.managed:
    - mode: 0644   # and this
{%- if owned %}
    - user: root
{%- endif %}
    - require:
      - pkg: base

reload:
  cmd.run:
    - user: app
`;

const SHARED =
  "a:\n{% if x %}\n  file.managed:\n{% else %}\n  file.copy:\n{% endif %}\n    - user: root\n    - name: a\n";

async function run(fn, source = SOURCE, settings = {}) {
  const tree = { "a.sls": source };
  const transform = fromJscodeshift(fn, { name: "mine", summary: "s", ...settings });
  const plan = await planRun({ store: memoryStore(tree), steps: [{ transform }] });
  return { text: treeAfter(tree, plan)["a.sls"], diagnostics: diagnosticLines(plan) };
}

const editing =
  (change) =>
  (file, { jscodeshift: j }) => {
    const root = j(file.source);
    change(root, j);
    return root.toSource();
  };

test.each([
  [
    "find and addArg, which skips a call that has it",
    (root, j) => root.find(j.StateCall, { function: (name) => name !== "x" }).addArg("mode", "'0600'"),
    `${SOURCE}    - mode: '0600'\n`,
  ],
  [
    "filter, closest and rename",
    (root, j) =>
      root
        .find(j.StateArgument, { name: "user" })
        .filter((path) => path.node.conditions.length > 0)
        .closest(j.StateCall)
        .rename("file.copy"),
    SOURCE.replace("file.managed", "file.copy"),
  ],
  [
    "forEach and assignment",
    (root, j) =>
      root
        .find(j.State, { id: "reload" })
        .find(j.StateArgument)
        .forEach(({ node }) => void Object.assign(node, { name: "runas", value: "web" })),
    SOURCE.replace("user: app", "runas: web"),
  ],
  [
    "jscodeshift's own remove",
    (root, j) => root.find(j.StateArgument, { value: "root" }).remove(),
    SOURCE.replace("{%- if owned %}\n    - user: root\n{%- endif %}\n", ""),
  ],
  [
    "setValue on j(path)",
    (root, j) =>
      root.find(j.StateArgument, { name: "mode" }).forEach((path) => void j(path).setValue("'0644'")),
    SOURCE.replace("0644", "'0644'"),
  ],
  [
    "addItem, which skips an item that is there",
    (root, j) => root.find(j.StateArgument, { name: "require" }).addItem("pkg: base").addItem("cmd: reload"),
    SOURCE.replace("base\n", "base\n      - cmd: reload\n"),
  ],
  [
    "a removal and an addition in one call",
    (root, j) => {
      const calls = root.find(j.StateCall, { module: "cmd" });
      calls.find(j.StateArgument).remove();
      calls.addArg("runas", "app");
    },
    SOURCE.replace("user: app", "runas: app"),
  ],
  [
    "an empty collection",
    (root, j) => root.find(j.State, { id: "x" }).closest(j.SaltFile).rename("y"),
    SOURCE,
  ],
])("proves %s", async (_, change, expected) => {
  for (const saved of [(text) => text, (text) => `\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`]) {
    let printed: string;
    const result = await run((...args) => {
      printed = editing(change)(...args);
      return printed;
    }, saved(SOURCE));
    expect(result).toEqual({ text: saved(expected), diagnostics: [] });
    expect(printed).toBe(result.text);
  }
});

test("takes other text with a warning, if it parses", async () => {
  const replacing =
    (...pairs) =>
    (file) =>
      pairs.reduce((text, [from, to]) => text.replace(from, to), file.source);
  expect(await run(replacing(["owned", "not owned"], ["app", "web"]))).toEqual({
    text: SOURCE.replace("owned", "not owned").replace("app", "web"),
    diagnostics: ["a.sls:5 warning unproved-text"],
  });
  expect(await run(replacing(["{%- if owned %}", "{%- for x in y %}"], ["endif", "endfor"]))).toMatchObject({
    text: expect.stringContaining("endfor"),
  });
  for (const broken of [
    ["endif", "endfor"],
    ["user: app", "user: [app"],
  ])
    expect(await run(replacing(broken))).toEqual({
      text: SOURCE,
      diagnostics: [expect.stringContaining("error")],
    });
});

test("refuses what cannot be proved, also when the text is changed afterwards", async () => {
  const remove = editing((root, j) =>
    root.find(j.StateCall, { function: "file.copy" }).find(j.StateArgument, { name: "user" }).remove(),
  );
  expect(await run(remove, SHARED)).toEqual({
    text: SHARED,
    diagnostics: ["a.sls:7 error shared-arguments"],
  });
  expect(await run((...args) => `# new\n${remove(...args)}`, SHARED)).toEqual({
    text: `# new\n${SHARED}`,
    diagnostics: ["a.sls:1 warning unproved-text", "a.sls:5 error shared-arguments"],
  });
});

test("edits shared lines once when every call asks", async () => {
  const rename = editing((root, j) => root.find(j.StateArgument, { name: "user" }).rename("group"));
  expect((await run(rename, SHARED)).text).toBe(SHARED.replace("user", "group"));
  expect((await run((...args) => `${rename(...args)}# end\n`, SHARED)).text).toBe(
    `${SHARED.replace("user", "group")}# end\n`,
  );
});

test("honours ignore comments and select", async () => {
  const add = editing((root, j) => root.find(j.StateCall).addArg("order", "1"));
  const ignored = SOURCE.replace("motd:", "motd:  # salt-codemod: ignore");
  expect((await run(add, ignored)).text).toBe(`${ignored}    - order: 1\n`);
  expect((await run(add, SOURCE, { select: { function: "cmd.*" } })).text).toBe(`${SOURCE}    - order: 1\n`);
});

test("says so when edits are not returned, or a state cannot be seen", async () => {
  const forgetful = (file, { j }) => void j(file.source).find(j.StateCall, { id: "reload" }).addArg("a", "b");
  expect(await run(forgetful)).toEqual({ text: SOURCE, diagnostics: ["a.sls:12 warning not-returned"] });
  expect(
    (
      await run(
        editing(() => {}),
        `${SOURCE}b:\n  cmd.run: [\n`,
      )
    ).diagnostics,
  ).toEqual([expect.stringContaining("warning invalid-yaml")]);
});

test.each([
  [editing((root, j) => root.find(j.StateCall).remove()), "only a call's function and its arguments"],
  [
    editing((root, j) => root.find(j.StateArgument).replaceWith(({ node }) => ({ ...node }))),
    "an argument cannot be inserted",
  ],
  [editing((root, j) => root.find(j.State).addArg("a", "b")), "addArg() is for StateCall, not State"],
  [editing((root, j) => root.find(j.StateCall).addArg("a", true)), "the name and value of a must be strings"],
  [editing((root, j) => root.find(j.StateArgument).setValue("[a")), '"[a", for mode, is not one YAML value'],
  [
    editing((root, j) => root.find(j.StateArgument).addItem("{{ a")),
    '"{{ a", for mode, is not one YAML value',
  ],
  [editing((root, j) => root.find(j.Argument)), "there is no j.Argument"],
  [editing((_, j) => j("{% if")), "the text given to j() does not parse"],
  [async (file) => file.source, "it must return toSource()"],
])("fails clearly on what it cannot write (%#)", async (fn, message) => {
  await expect(run(fn)).rejects.toThrow(`mine failed on a.sls: ${message}`);
});
