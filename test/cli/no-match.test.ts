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

test("an ID that could be anything is no match, and is a warning only where nothing else is one", () => {
  const { run } = tree({ ...files, "salt/any.sls": "{{ pillar.dir }}:\n  file.directory: []\n" });
  const said = (id) =>
    JSON.parse(run([...add("*", "--id", id), "--format", "json"]).stdout)
      .diagnostics.filter(({ code }) => code === "templated-id")
      .map(({ severity }) => severity);
  expect([said("a"), said("typo")]).toEqual([["info"], ["warning"]]);
  expect(run([...add("*", "--id", "typo"), "--require-match"]).status).toBe(2);
});

test.each([
  [["remove-include", "--sls", "typo"], 2],
  [["replace", "--from", "typo", "--to", "x"], 2],
  [["replace", "--from", "from_extension", "--to", "other"], 1],
])("--require-match holds for %j too", (command, status) => {
  expect(tree(files).run(["apply", ...command, "--check", "--require-match"]).status).toBe(status);
});

test.each([
  [["rename-id", "--from", "ngnix", "--to", "x"], "Did you mean `nginx`?"],
  [["move-sls", "--from", "salt/web", "--to", "salt/www"], "as in web,"],
])("%j says what was probably meant", (command, advice) => {
  const { run } = tree({ "salt/top.sls": "base: {'*': [web]}\n", "salt/web.sls": state("nginx") });
  expect(run(["apply", ...command])).toMatchObject({ status: 2, stderr: expect.stringContaining(advice) });
});
