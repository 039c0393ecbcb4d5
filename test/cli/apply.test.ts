import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { snapshot } from "../support/plans.ts";
import { writeFiles } from "../support/scratch.ts";
import { ADD, BIN, edited, state, tree } from "./support.ts";

const BROKEN = `{% if x %}\n${state("broken")}`;

test("apply writes, --check agrees, and undo takes it back from anywhere in the tree", () => {
  const { root, run, read } = tree();
  const original = snapshot(root);
  expect(run([...ADD, "--check"])).toMatchObject({ status: 1, stdout: "" });
  expect(run(ADD)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("Changed 2 files"),
  });
  expect(read("salt/a.sls")).toBe(edited("a"));
  expect(run([...ADD, "--check"]).status).toBe(0);
  expect(run(ADD).stderr).toContain("Nothing to change");
  expect(run(["undo"], "salt").status).toBe(0);
  expect(snapshot(root)).toEqual(original);
  expect(run(["undo"])).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing to undo") });
});

test("--dry-run prints the patch alone, and says where it applies", () => {
  const { root, run, read, initGit, journals } = tree();
  initGit();
  const { status, stdout, stderr } = run([...ADD, "a.sls", "-n"], "salt");
  expect([status, read("salt/a.sls"), existsSync(journals)]).toEqual([0, state("a"), false]);
  expect(stderr).toContain(`\`git apply\` in ${root}`);
  expect(stdout + stderr).not.toContain("\x1b");
  execFileSync("git", ["apply"], { cwd: root, input: stdout });
  expect([read("salt/a.sls"), read("salt/b.sls")]).toEqual([edited("a"), state("b")]);
});

test("a refusal gives exit code 3 in every format, and the rest is written", () => {
  const { root, run } = tree({ "a.sls": state("a"), "broken.sls": BROKEN });
  expect(run([...ADD, "--check"])).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/broken.sls:\d+:\d+: error/),
  });
  expect(JSON.parse(run([...ADD, "-n", "--format", "sarif"]).stdout).runs[0].results).toHaveLength(2);
  expect(run([...ADD, "-n", "--format", "html"]).stdout).toMatch(/^<!doctype html>.*broken.sls/s);
  const { status, stdout, stderr } = run([...ADD, "--format", "json"]);
  expect([status, stderr]).toEqual([3, ""]);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    root,
    written: true,
    files: [{ path: "a.sls", kind: "edit", changes: [{ transform: "add-arg" }] }],
    summary: { scanned: 2, changed: 1, refused: 1 },
  });
});

test("ignored, excluded and undecodable files are left alone, and a linked one is edited once", () => {
  const latin = Buffer.from(`# \xe9\n${state("d")}`, "latin1");
  const files = { "a.sls": state("a"), "b.sls": state("b"), "c.sls": state("c"), "d.sls": latin };
  const { root, run, read } = tree({ ...files, ".gitignore": "b.sls" });
  symlinkSync("a.sls", join(root, "link.sls"));
  const original = snapshot(root);
  expect(run([...ADD, "--exclude", "c.*"]).stderr).toMatch(/d.sls.*not UTF-8/);
  expect(read("a.sls")).toBe(edited("a"));
  expect({ ...snapshot(root), "a.sls": "" }).toEqual({ ...original, "a.sls": "" });
  run([...ADD, "--no-gitignore"]);
  expect(read("b.sls")).toBe(edited("b"));
});

test.each([
  [["aply"], "Did you mean apply?"],
  [["apply"], "name a transform"],
  [["apply", "add-args"], /mean.*add-arg/],
  [["apply", "--function", "x", "add-arg"], "before --function"],
  [["apply", "add-arg", "--arg", "a", "--value", "b"], "--function"],
  [[...ADD, "--dryrun"], "Did you mean --dry-run?"],
  [[...ADD, "--vaule", "x"], "Did you mean --value?"],
  [[...ADD, "--arg", "x"], "only once"],
  [[...ADD, "--format", "xml"], "text, json, sarif, html"],
  [[...ADD, "nowhere"], "nowhere does not exist"],
  [[...ADD, "docs"], /no Salt files/i],
  [[...ADD, "--state-root", ".."], "inside the tree"],
  [[...ADD, "-i"], "needs a terminal"],
  [[...ADD, "--commit"], "needs a git repository"],
  [[...ADD, "--commit", "-n"], "cannot be used with"],
  [[...ADD, "--each"], "needs the trees"],
  [["apply", "rename-id", "--from", "a", "--to", "--dry-run"], "--to <ID> lacks its value"],
  [[...ADD, "--exclude", "--check"], "write --exclude=--check"],
  [[...ADD, "--pillar", "-n"], "--pillar <file> lacks its value"],
])("%j is bad usage", (args, message) => {
  const { run, read } = tree({ "salt/a.sls": state("a"), "docs/a.txt": "" });
  const { status, stdout, stderr } = run(args);
  expect([status, stdout, read("salt/a.sls")]).toEqual([2, "", state("a")]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at |a fault in/);
});

test("a flag can be the value of an option that takes any text", () => {
  const { run, read } = tree({ "salt/a.sls": "a:\n  cmd.run:\n    - name: sync --dry-run\n" });
  const spaced = run(["apply", "replace", "--from", "--dry-run", "--to", "--all"]);
  expect(spaced.stderr).toContain("warning: --dry-run is taken as the value of --from");
  expect(read("salt/a.sls")).toContain("sync --all");
  expect(run(["apply", "replace", "--from", "--all", "--to=--dry-run"]).stderr).not.toContain("warning");
  expect(read("salt/a.sls")).toContain("sync --dry-run");
});

test("a closed pipe ends quietly", () => {
  const { root, env } = tree({
    "a.sls": Array.from({ length: 40 }, (_, n) => state(`${"x".repeat(900)}${n}`)).join(""),
  });
  const command = [
    "-o",
    "pipefail",
    "-c",
    '"$@" | true',
    "-",
    process.execPath,
    BIN,
    ...ADD,
    "-n",
    "--format=json",
  ];
  expect(spawnSync("bash", command, { cwd: root, env, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("--each goes on past a tree that fails, and each tree has its own undo", () => {
  const { run, read, initGit } = tree({ "one/a.sls": state("a"), "none/a.txt": "", "two/b.sls": state("b") });
  initGit();
  const each = [...ADD, "--each", "one", "none", "two"];
  const lines = run([...each, "--check", "--format", "json"])
    .stdout.trim()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line).exitCode)).toEqual([1, 2, 1]);
  const { status, stderr } = run(each);
  expect(status).toBe(2);
  expect(stderr).toMatch(/\none +1 +1 +0 +0 +written\nnone .* failed: .*\ntwo .* written\n$/);
  run(["undo", "one"]);
  expect([read("one/a.sls"), read("two/b.sls")]).toEqual([state("a"), edited("b")]);
});

test("--commit refuses a dirty tree, and takes everything back if git refuses", () => {
  const { root, run, git, initGit } = tree();
  initGit();
  writeFiles(root, { "notes.txt": "", ".git/hooks/pre-commit": "#!/bin/sh\necho not today; exit 1\n" });
  expect(run([...ADD, "--commit"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("notes.txt"),
  });
  git("clean", "-qf");

  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  expect(run([...ADD, "--commit"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not today"),
  });
  expect(git("status", "--porcelain")).toBe("");

  chmodSync(join(root, ".git/hooks/pre-commit"), 0o644);
  expect(run([...ADD, "--commit"]).status).toBe(0);
  expect(git("status", "--porcelain") + git("diff", "--name-only", "HEAD~")).toBe("salt/a.sls\nsalt/b.sls\n");
});
