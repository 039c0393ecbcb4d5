import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";
import { apply, state } from "../patterns/support.ts";

const K = { id: "s", arg: "k", value: "1" };
const guarded = (...lines) =>
  `{% if pillar.x %}\n${lines.map((line) => `    - ${line}\n`).join("")}    {% endif %}`;
const call = (...lines) =>
  `s:\n  test.nop:\n${lines.map((line) => (line.startsWith("{%") ? `    ${line}\n` : `    - ${line}\n`)).join("")}`;

test.each([
  ["add-arg", { after: "a" }, ["a: 1", "b: 2"], ["a: 1", "k: 1", "b: 2"]],
  ["add-arg", { before: "a" }, ["a: 1", "b: 2"], ["k: 1", "a: 1", "b: 2"]],
  ["add-arg", { after: "z" }, ["a: 1"], ["a: 1", "k: 1"]],
  ["add-arg", { before: "b" }, ["z: 0", guarded("a: 1", "b: 2")], ["z: 0", "k: 1", guarded("a: 1", "b: 2")]],
  ["add-arg", { after: "a" }, [guarded("a: 1", "b: 2"), "z: 0"], [guarded("a: 1", "b: 2"), "k: 1", "z: 0"]],
  ["add-arg", { if: "pillar.x", after: "a" }, ["a: 1", "b: 2"], ["a: 1", guarded("k: 1"), "b: 2"]],
  ["add-arg", { if: "pillar.x" }, ["a: 1", guarded("k: 1")], ["a: 1", guarded("k: 1")]],
  ["set-arg", { before: "b" }, ["a: 1", "b: 2"], ["a: 1", "k: 1", "b: 2"]],
  ["add-item", { after: "x" }, ["k: [x, y]"], ["k: [x, 1, y]"]],
  [
    "add-item",
    { before: "p: q" },
    ["k:\n      - x\n      - p: q"],
    ["k:\n      - x\n      - 1\n      - p: q"],
  ],
  ["add-item", { before: "a" }, ["a: 1"], ["k:\n      - 1", "a: 1"]],
])("%s with %j on %j", async (name, options, before, after) => {
  expect(await apply(name, call(...before), { ...K, ...options })).toMatchObject({
    text: call(...after),
    said: [],
  });
});

test("--if is refused where the call would have no list", async () => {
  expect((await apply("add-arg", "s: test.nop\n", { ...K, if: "pillar.x" })).said).toEqual([
    "error could-be-empty",
  ]);
});

test.each([
  [{ after: "a", before: "b" }, /not both/],
  [{ if: "x %}{{ y" }, /--if takes a Jinja expression/],
  [{ id: undefined }, /--function or --id is required/],
])("%j is an error", async (options, message) => {
  await expect(apply("add-arg", "", { ...K, ...options })).rejects.toThrow(message);
});

const STATES = `${state("pkgs: [git, vim]", "require:\n      - test: t")}t:\n  test.nop:\n    - name: /etc/t.conf\n`;

test.each([
  [["--id", "s"], ["s"]],
  [["--function", "test.*", "--except-id", "s"], ["t"]],
  [["--id", "*", "--where", "pkgs=git"], ["s"]],
  [["--id", "*", "--where", "require=test: t"], ["s"]],
  [["--id", "*", "--where", "pkgs=gi"], []],
  [["--id", "*", "--where", "name=s"], ["s"]],
  [["--id", "*", "--where-like", "pkgs=v*"], ["s"]],
  [["--id", "*", "--where-like", "name=/etc/*"], ["t"]],
])("find %j", (flags, ids) => {
  const { calls, diagnostics } = JSON.parse(
    tree({ "a.sls": STATES }).run(["find", ...flags, "--format", "json"]).stdout,
  );
  expect([calls.map(({ id }) => id), diagnostics]).toEqual([ids, []]);
});

test("an item that only some branches have is in doubt", async () => {
  const before = state("pkgs:\n      - vim\n      {% if pillar.x %}\n      - git\n      {% endif %}");
  expect(await apply("add-arg", before, { ...K, where: ["pkgs=git"] })).toMatchObject({
    text: before,
    said: ["warning templated-value"],
  });
});

test("many like warnings are printed as one", () => {
  const text = Array.from({ length: 30 }, (_, index) => `{{ pillar.p${index} }}: test.nop\n`).join("");
  const { stderr } = tree({ "a.sls": text }).run([
    "apply",
    "add-arg",
    "--id",
    "s",
    "--arg",
    "k",
    "--value",
    "1",
  ]);
  expect(stderr.match(/warning:/g)).toHaveLength(1);
  expect(stderr).toContain("There are 29 more like it, at a.sls:2, ");
});

test.each([
  ["test: t", { "salt/b.sls": "t: test.nop\n" }, "include:\n  - b\n\n", []],
  ["sls: b", { "salt/b.sls": "t: test.nop\n" }, "include:\n  - b\n\n", []],
  [
    "test: t",
    { "salt/b.sls": "t: test.nop\n", "salt/c.sls": "t: test.nop\n" },
    undefined,
    ["error no-home", "error needs-refused"],
  ],
])("add-item --include for %s among %j", async (value, others, head, said) => {
  const result = await apply(
    "add-item",
    { "salt/a.sls": state("a: 1"), ...others },
    { id: "s", arg: "require", value, include: true },
  );
  expect(result).toMatchObject({
    text: head ? head + state("a: 1", `require:\n      - ${value}`) : state("a: 1"),
    said,
  });
});

test("an ID that Jinja is known to print otherwise gets no warning", async () => {
  const loop = (items) => `{% for id in ${items} %}\n{{ id }}: test.nop\n{% endfor %}\n`;
  expect((await apply("add-arg", loop("['x', 'y']"), K)).said).toEqual([]);
  expect((await apply("add-arg", loop("['x', 's']"), K)).said).toEqual(["warning templated-id"]);
});
