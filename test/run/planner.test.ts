import { describe, expect, test } from "vitest";
import { applySplices } from "../../src/edit/splice.ts";
import { planRun } from "../../src/run/planner.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { defineTransform, edit } from "../../src/transform/index.ts";
import { builtIns } from "../../transforms/index.ts";
import { ADD, edited, run, state } from "../transform/support.ts";

const forEachCall = (visit) =>
  defineTransform({
    name: "demo",
    summary: "Demonstrate",
    select: { function: "file.managed" },
    file(document, context) {
      for (const call of document.selected) visit(call, context);
    },
  });

describe("changes that collide", () => {
  test("go to another pass, and are reported at their first lines", async () => {
    const transform = forEachCall((call, { change }) => {
      for (const name of ["x", "y", "z"])
        if (!call.has(name)) change(`add ${name} to ${call.id}`, call.addArg(name, "1"));
    });
    const before = "a: file.managed\nb: file.managed\n";
    const { text, notes, plan } = await run(before, transform);
    const grown = (id) => `${id}:\n  file.managed:\n    - x: 1\n    - y: 1\n    - z: 1\n`;
    expect([text, notes]).toEqual([grown("a") + grown("b"), []]);
    const [{ changes, splices }] = plan.files;
    expect(changes.map(({ line }) => line).sort()).toEqual([1, 1, 1, 2, 2, 2]);
    expect(applySplices(before, splices)).toBe(text);
  });

  test("are dropped if the first made the other needless", async () => {
    const transform = forEachCall((call, { change }) => {
      for (const argument of call.args("a")) {
        change("remove a", argument.remove());
        change("set a", argument.setValue("2"));
      }
    });
    expect(await run(state("a"), transform)).toMatchObject({ text: "a:\n  file.managed: []\n", notes: [] });
  });

  test("are asked for again from their own rules, and from those that support them", async () => {
    const visits = [];
    const rule = (name, visit) => ({
      ...forEachCall((call, context) => visits.push(name) && visit(call, context)),
      name,
    });
    const adding = (name, needs) =>
      rule(
        name,
        (call, { change }) => call.has(name) || change(`add ${name}`, call.addArg(name, "1"), { needs }),
      );
    const support = rule("support", (_, { change }) =>
      change("support", edit.createFile("new.jinja", ""), { key: "support", supporting: true }),
    );
    const rules = [adding("x"), adding("y", ["support"]), support];
    const { text, changed } = await run(
      "a: file.managed\n",
      defineTransform({ name: "all", summary: "", rules }),
    );
    expect([text, changed]).toEqual([
      "a:\n  file.managed:\n    - x: 1\n    - y: 1\n",
      ["a.sls", "new.jinja"],
    ]);
    expect(visits).toEqual(["x", "y", "support", "y", "support"]);
  });

  test("are asked for again from the file whose visit gave them", async () => {
    const transform = forEachCall((call, { change, tree }) => {
      const [target] = tree.document("a.sls").calls;
      if (!target.has(call.id)) change(`add ${call.id}`, target.addArg(call.id, "1"));
    });
    const { text, notes } = await run({ "a.sls": "a: file.managed\n", "b.sls": state("b") }, transform);
    expect([text, notes]).toEqual([`${state("a")}    - b: 1\n`, []]);
  });

  test("cannot empty a list between them", async () => {
    const transform = forEachCall((call, { change }) => {
      for (const argument of call.args()) change(`remove ${argument.name}`, argument.remove());
    });
    expect(await run(edited("a"), transform)).toMatchObject({ text: "a:\n  file.managed: []\n", notes: [] });
  });
});

describe("a change that needs another", () => {
  const needing = (support, settings = {}) =>
    forEachCall((call, { change, tree }) => {
      const note = { at: { path: "." }, severity: "warning", code: "made", message: "made" };
      change("support", support(tree), { key: "support", supporting: true, notes: [note], ...settings });
      change(`add to ${call.id}`, call.addArg("k", "1"), { needs: ["support"] });
    });
  const create = () => edit.createFile("new.jinja", "x\n");

  test("brings it along, once", async () => {
    const { files, notes } = await run({ "a.sls": state("a"), "b.sls": state("b") }, needing(create));
    expect(files).toEqual({ "a.sls": edited("a"), "b.sls": edited("b"), "new.jinja": "x\n" });
    expect(notes).toEqual([".:1 warning made"]);
  });

  test.each([
    ["refused", "a:\n  file.managed: {{ args }}\n", "a.sls:2 error opaque-value"],
    ["ignored", `# salt-codemod: ignore\n${state("a")}`, "a.sls:3 info ignored"],
  ])("leaves it out when it is %s", async (_, source, note) => {
    expect(await run(source, needing(create))).toMatchObject({ changed: [], notes: [note] });
  });

  test("leaves it out when it is declined", async () => {
    const result = await run(state("a"), needing(create), {}, { review: async () => false });
    expect(result).toMatchObject({ changed: [], notes: [] });
  });

  test("is refused when that fails its proof", async () => {
    const wrong = (tree) => edit.reformatYaml(tree.document("b.sls"), [{ start: 3, end: 4, text: "2" }]);
    expect(await run({ "a.sls": state("a"), "b.sls": "x: 1\n" }, needing(wrong))).toMatchObject({
      changed: [],
      notes: ["a.sls:2 error needs-refused", "b.sls:1 error unproved"],
    });
  });

  test("waits for --unsafe when that is unsafe", async () => {
    const transform = needing(create, { unsafe: "it may differ" });
    expect(await run(state("a"), transform)).toMatchObject({
      changed: [],
      notes: ["a.sls:2 error needs-refused", "new.jinja:1 error unsafe"],
    });
    expect((await run(state("a"), transform, {}, { unsafe: true })).changed).toEqual(["a.sls", "new.jinja"]);
  });
});

test("the edits of one change fall together, across files", async () => {
  const transform = forEachCall((call, { change, tree }) =>
    change("add twice", [call.addArg("k", "1"), tree.document("b.sls").calls[0].addArg("k", "1")]),
  );
  const result = await run({ "a.sls": state("a"), "b.sls": "b:\n  cmd.run: {{ args }}\n" }, transform);
  expect(result).toMatchObject({ changed: [], notes: ["b.sls:2 error opaque-value"] });
});

test("a step sees the one before it, and lines still refer to the file as it was", async () => {
  const transform = await builtIns["add-arg"]();
  const step = { transform, options: ADD };
  const { files, diagnostics } = await planRun({
    store: memoryStore({ "a.sls": state("a") + state("b") }),
    steps: [step, step],
  });
  expect(files[0].after).toBe(edited("a") + edited("b"));
  expect(diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual(["2 already-set", "5 already-set"]);
});

test("a broken file is an error only if it could hold a target, and stops no other", async () => {
  const result = await run({
    "a.sls": `{% if x %}\n${state("a")}`,
    "b.sls": state("b"),
    "c.sls": "{% if x %}\nc: cmd.run\n",
  });
  expect(result.changed).toEqual(["b.sls"]);
  expect(result.notes.filter((note) => note.includes(" error "))).toEqual(["a.sls:1 error syntax-error"]);
});
