import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";
import { tree } from "./support.ts";

test("new writes the tutorial's transform, which passes until it is changed, and again once recorded", () => {
  const { root, run, read } = tree();
  expect(run(["new", "my codemods/file-owners"]).stderr).toContain(
    "salt-codemod test 'my codemods/file-owners.ts'",
  );
  const written = readTree(join(root, "my codemods"));
  expect(Object.keys(written)).toHaveLength(4);
  expect(readTree("examples/transforms")).toMatchObject(written);

  const file = "my codemods/file-owners.ts";
  expect(run(["test", file])).toMatchObject({ status: 0, stdout: "ok basic\n" });
  writeFileSync(join(root, file), read(file).replaceAll('"user"', '"owner"'));
  expect(run(["test", file])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAILED basic.*motd.sls.*\+ {4}- owner: admin/s),
  });
  expect(run(["test", file, "--update"])).toMatchObject({ status: 0, stdout: "recorded basic\n" });
  expect(read("my codemods/fixtures/file-owners/basic/after/motd.sls")).toContain("owner: admin");
});

test.each([
  [["new", "mine"], "mine.ts exists already"],
  [["new", 'a"b'], "cannot be a transform's name"],
  [["test", "add-arg"], "found no fixtures in fixtures/add-arg"],
  [["test", "r.yaml"], "r.yaml is a recipe"],
])("%j is refused, and nothing is written", (args, message) => {
  const files = { "mine.ts": "precious", "r.yaml": "steps: [add-arg]" };
  const { root, run } = tree(files);
  expect(run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readTree(root)).toEqual(files);
});

test.each(["home-owners.ts", "unused-files.ts", "private-keys.js"])(
  "the example %s passes its fixtures",
  (name) => {
    const { root, run } = tree({});
    cpSync("examples/transforms", root, { recursive: true });
    expect(run(["test", name])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^(ok .*\n)+$/) });
  },
);

test("a transform that throws is named with the file, and nothing is written", () => {
  const { root, run } = tree();
  const code = `export default (file) => { if (file.path === "salt/b.sls") throw new Error("oops"); return "# new\\n" + file.source; };`;
  writeFileSync(join(root, "mine.js"), code);
  const before = readTree(root);
  expect(run(["apply", "./mine.js"])).toMatchObject({
    status: 2,
    stderr: "error: mine failed on salt/b.sls: oops\n",
  });
  expect(readTree(root)).toEqual(before);
});

test.each([
  [
    'context.tree.search(/a/, "b")',
    "search() cannot take one of these arguments. Call it as `search(regexp, accept?)`",
  ],
  [
    'document.calls[0].addArg("a", 5)',
    "addArg() cannot take one of these arguments. Call it as `addArg(name, value, beside?)`",
  ],
  [
    "edit.remove(document.calls[0])",
    "remove() cannot take one of these arguments. Call it as `edit.remove(node)`",
  ],
  [
    'context.change("x", edit.createFile("c.sls"))',
    "change() was given an edit whose path or text is not a string",
  ],
  ["document.nothing()", "document.nothing is not a function"],
])("%s in a user's transform is named with its line", (code, message) => {
  const { run } = tree({
    "salt/a.sls": "a:\n  test.nop: []\n",
    "t.js": `import { edit } from "salt-codemod/transform";\nexport default { name: "t", summary: "s", file(document, context) {\n  ${code};\n} };\n`,
  });
  expect(run(["apply", "t.js"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`t.js:3: ${message}`),
  });
});
