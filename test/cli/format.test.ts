import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { BIN, state, tree } from "./support.ts";

const UNEVEN = 'a:\n    test.nop:\n        - name: {{"a"}}\n';
const EVEN = 'a:\n  test.nop:\n    - name: {{ "a" }}\n';

const pipe = ({ root, env }, input, ...args) =>
  spawnSync(process.execPath, [BIN, "apply", ...args], { cwd: root, env, input, encoding: "utf8" });

test("--stdin-path prints the result, and writes nothing", () => {
  const own = tree({ "salt/a.sls": state("a"), "salt/b.sls": UNEVEN });
  for (const path of ["salt/a.sls", "salt/new/c.sls"])
    expect(pipe(own, UNEVEN, "format", "--stdin-path", path)).toMatchObject({
      status: 0,
      stdout: EVEN,
      stderr: "",
    });
  expect([own.read("salt/a.sls"), own.read("salt/b.sls")]).toEqual([state("a"), UNEVEN]);
  expect(existsSync(join(own.root, "salt/new"))).toBe(false);
});

test("--stdin-path goes by the project file", () => {
  const own = tree({
    "salt/a.sls": state("a"),
    ".salt-codemod.yaml": "exclude: [vendor]\noptions:\n  format:\n    jinja-quotes: single\n",
  });
  expect(pipe(own, UNEVEN, "format", "--stdin-path", "salt/a.sls").stdout).toBe(EVEN.replaceAll('"', "'"));
  expect(pipe(own, UNEVEN, "format", "--stdin-path", "vendor/a.sls")).toMatchObject({
    status: 0,
    stdout: UNEVEN,
  });
});

test("--stdin-path gives back a broken file as it is", () => {
  const result = pipe(tree(), "{% if a %}\n", "format", "--stdin-path", "salt/a.sls");
  expect(result).toMatchObject({ status: 3, stdout: "{% if a %}\n" });
  expect(result.stderr).toContain("salt/a.sls:1");
});

test("--stdin-path with --check only tells", () => {
  const check = (text) => pipe(tree(), text, "format", "--stdin-path", "salt/a.sls", "--check");
  expect(check(UNEVEN)).toMatchObject({ status: 1, stdout: "" });
  expect(check(EVEN)).toMatchObject({ status: 0, stdout: "" });
});

test.each([
  [["format", "--stdin-path", "salt"], EVEN, "not a folder"],
  [["format", "salt/b.sls", "--stdin-path", "salt/a.sls"], EVEN, "Leave out salt/b.sls"],
  [["format", "--stdin-path", "salt/a.sls"], Buffer.from([0xff]), "not UTF-8"],
  [["move-sls", "--from", "a", "--to", "c", "--stdin-path", "salt/a.sls"], EVEN, "prints one file"],
  [["add-header", "--text", " "], "", "--text is empty"],
  [["add-header", "--text", "a\x01"], "", "control character"],
])("%j is a usage error", (args, input, message) => {
  const result = pipe(
    tree({ "salt/top.sls": "base: {}\n", "salt/a.sls": EVEN, "salt/b.sls": EVEN }),
    input,
    ...args,
  );
  expect(result).toMatchObject({ status: 2, stdout: "" });
  expect(result.stderr).toContain(message);
});

test("the pre-commit hook formats the files that it is given", () => {
  const hooks = parse(readFileSync(".pre-commit-hooks.yaml", "utf8"));
  const { entry } = hooks.find(({ id }) => id === "salt-codemod-format");
  const { run, read } = tree({ "salt/a.sls": UNEVEN, "salt/b.sls": UNEVEN });
  expect(run([...entry.split(" ").slice(1), "salt/a.sls"]).status).toBe(0);
  expect([read("salt/a.sls"), read("salt/b.sls")]).toEqual([EVEN, UNEVEN]);
});
