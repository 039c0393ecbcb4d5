import { chmodSync, existsSync, openSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writeFiles } from "../support/scratch.ts";
import { ADD, BIN, edited, state, tree } from "./support.ts";

/** Starts `apply --commit` in a process group of its own, and waits until its hook runs. */
async function inHook() {
  const fleet = tree();
  fleet.initGit();
  writeFiles(fleet.root, { ".git/hooks/pre-commit": "#!/bin/sh\ntouch .git/in-hook; exec sleep 60\n" });
  chmodSync(join(fleet.root, ".git/hooks/pre-commit"), 0o755);
  const running = fleet.start(process.execPath, [BIN, ...ADD, "--commit"], {
    detached: true,
    stdio: "ignore",
  });
  await vi.waitUntil(() => existsSync(join(fleet.root, ".git/in-hook")), { timeout: 30_000 });
  return { ...fleet, ...running };
}

test.each([
  ["SIGTERM", 1, 143],
  ["SIGINT", -1, 130],
])("%s during a commit hook puts everything back", async (signal, sign, code) => {
  const { child, closed, git } = await inHook();
  process.kill(sign * child.pid, signal);
  expect(await closed).toEqual([code, null]);
  expect(git("log", "--format=%s") + git("status", "--porcelain")).toBe("Start\n");
});

test("undo after a kill during a commit hook leaves nothing staged", async () => {
  const { child, closed, git, run } = await inHook();
  process.kill(-child.pid, "SIGKILL");
  await closed;
  expect(run(["undo"]).status).toBe(0);
  expect(git("status", "--porcelain")).toBe("");
});

test.each([
  [[], 4, edited],
  [["--dry-run"], 2, state],
])("with %j, a report that cannot be printed exits %i", async (flags, code, expected) => {
  const { start, read } = tree();
  const stdio = ["ignore", openSync("/dev/full", "w"), "ignore"];
  const { closed } = start(process.execPath, [BIN, ...ADD, "--format", "json", ...flags], { stdio });
  expect([await closed, read("salt/a.sls")]).toEqual([[code, null], expected("a")]);
});

const MOVE = ["apply", "move-sls", "--from", "web", "--to", "www"];
const WEB = { "salt/top.sls": "base:\n  '*':\n    - web\n", "salt/web/init.sls": state("web") };

test("a folder move names what it would leave behind", () => {
  const { root, run } = tree({ ...WEB, "salt/web/node_modules/a.js": "", "salt/web/vendor/.git/HEAD": "" });
  symlinkSync("nowhere", join(root, "salt/web/dangling"));
  symlinkSync("/usr", join(root, "salt/web/outside"));
  const { status, stdout } = run([...MOVE, "--format", "json"]);
  const left = JSON.parse(stdout).diagnostics.filter(({ code }) => code === "left-behind");
  expect([status, left.map(({ path }) => path.replace("salt/web/", ""))]).toEqual([
    3,
    ["dangling", "node_modules", "outside", "vendor/.git"],
  ]);
});

test("a file name that is not UTF-8 is named as the cause", () => {
  const { root, run } = tree(WEB);
  writeFileSync(Buffer.concat([Buffer.from(`${root}/salt/web/caf`), Buffer.from([0xe9])]), "");
  expect(run(MOVE)).toMatchObject({ status: 2, stderr: expect.stringContaining("is not UTF-8") });
});
