import { expect, test } from "vitest";
import { state, tree } from "./support.ts";

const files = {
  "salt/a.sls": `${state("a")}b:\n  from_extension.present: []\n`,
  "salt/_states/site.py": "def bundle(name):\n    pass\n",
};
const add = (...selector) => [
  "apply",
  "add-arg",
  "--arg",
  "x",
  "--value",
  "1",
  "--check",
  "--function",
  ...selector,
];

test.each([
  [["pkg.installed"], "no-match", "no call matches pkg.installed"],
  [["site.bundle"], "no-match", "site.bundle"],
  [["from_extension.present", "--id", "c"], "no-match", "with the ID c"],
  [["site.bundel"], "unknown-function", "Did you mean site.bundle?"],
  [["file.{managed,recrse}"], "unknown-function", "Did you mean file.recurse?"],
  [["fiel.*"], "unknown-function", "Did you mean file.*?"],
])("--function %j gives %s", (selector, code, words) => {
  const { diagnostics } = JSON.parse(tree(files).run([...add(...selector), "--format", "json"]).stdout);
  expect(diagnostics).toMatchObject([{ code, message: expect.stringContaining(words) }]);
});

test("--require-match turns no match into exit code 2", () => {
  const { run } = tree(files);
  const statusOf = (name) => run([...add(name), "--require-match"]).status;
  expect([statusOf("pkg.installed"), statusOf("file.managed")]).toEqual([2, 1]);
});
