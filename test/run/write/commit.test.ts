import { spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import fs from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { commitPlan } from "../../../src/run/write/commit.ts";
import { journalPath } from "../../../src/run/write/journal.ts";
import { withLock } from "../../../src/run/write/lock.ts";
import { treeKey } from "../../../src/run/write/state.ts";
import { forget, undo } from "../../../src/run/write/undo.ts";
import { planned, planOf, snapshot } from "../../support/plans.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { BINARY, fleet, privateState } from "./support.ts";

test("a run keeps modes, owners and links, and undo takes all of it back", async () => {
  privateState();
  const { root, plan, original } = fleet();
  await commitPlan(plan);

  const now = snapshot(root);
  expect(now["pillar/secret.sls"]).toBe(original["pillar/secret.sls"].replace("old", "new"));
  expect(now["salt/new/init.sls"]).toBe(original["salt/old/init.sls"].replace("moved", "moved on"));
  expect(now["salt/link.sls"]).toBe("-> a.sls");
  expect(readFileSync(join(root, "salt/link.sls"), "utf8")).toBe("\ufeffa: é\r\n");
  expect(readFileSync(join(root, "salt/new/files/logo.png"))).toEqual(BINARY);
  expect(readdirSync(join(root, "salt")).sort()).toEqual(["a.sls", "deep", "link.sls", "new"]);

  expect((await undo(root)).restored).toHaveLength(8);
  expect(snapshot(root)).toEqual(original);
  expect(await undo(root)).toBeUndefined();
});

test("two files can trade names", async () => {
  privateState();
  const root = scratch({ a: "1", b: "2" });
  chmodSync(join(root, "a"), 0o700);
  const original = snapshot(root);
  const files = [
    planned("rename", "a", "", [], { from: "b" }),
    planned("rename", "b", "", [], { from: "a" }),
  ];
  await commitPlan(planOf(root, files));
  expect(snapshot(root)).toEqual({ a: original.b, b: original.a });
  await undo(root);
  expect(snapshot(root)).toEqual(original);
});

test.each([
  ["an edit", (root) => writeFiles(root, { "salt/a.sls": "mine" }), /salt\/a.sls changed on disk/],
  ["a removal", (root) => rmSync(join(root, "salt/gone.sls")), /salt\/gone.sls changed on disk/],
  ["a file in a new one's place", (root) => writeFiles(root, { "salt/new/init.sls": "" }), /changed on disk/],
  ["a file in a folder's place", (root) => writeFiles(root, { "salt/deep": "" }), /changed on disk/],
  [
    "a link in a folder's place",
    (root) => {
      renameSync(join(root, "pillar"), join(root, "elsewhere"));
      symlinkSync("elsewhere", join(root, "pillar"));
    },
    /pillar\/secret.sls changed on disk/,
  ],
])("%s since planning stops the run before any write", async (_, meddle, message) => {
  const state = privateState();
  const { root, plan } = fleet();
  meddle(root);
  const before = snapshot(root);
  await expect(commitPlan(plan)).rejects.toThrow(message);
  expect(snapshot(root)).toEqual(before);
  expect(readdirSync(state)).toEqual([]);
});

const isRoot = process.getuid?.() === 0;

test("a file that the user may not write stops the run before any write", async () => {
  privateState();
  const { root, plan } = fleet();
  const file = join(root, "salt/a.sls");
  chmodSync(file, 0o444);
  // No mode keeps root out, so it is given the answer that anyone else gets.
  if (isRoot) {
    const access = vi.spyOn(fs, "access").mockImplementation(async (path) => {
      if (path === file) throw new Error("EACCES");
    });
    onTestFinished(() => access.mockRestore());
  }
  const before = snapshot(root);
  await expect(commitPlan(plan)).rejects.toThrow(/salt\/a.sls \(read-only/);
  expect(snapshot(root)).toEqual(before);
});

test.runIf(isRoot)("root edits a file that has no write bits, and keeps its mode", async () => {
  privateState();
  const { root, plan } = fleet();
  const file = join(root, "salt/a.sls");
  chmodSync(file, 0o444);
  await commitPlan(plan);
  expect(readFileSync(file, "utf8")).toBe(plan.files.find(({ path }) => path === "salt/a.sls").after);
  expect(statSync(file).mode & 0o777).toBe(0o444);
});

test.each(["../out.sls", "/out.sls", ".git/config"])("a plan cannot write %s", async (path) => {
  privateState();
  const root = join(scratch({ "tree/a": "" }), "tree");
  await expect(commitPlan(planOf(root, [planned("create", path, "", "x")]))).rejects.toThrow(
    "inside the tree",
  );
});

test("undo refuses to overwrite an edit, unless told to leave that file", async () => {
  privateState();
  const { root, plan, original } = fleet();
  const changes = plan.files.map(({ path, from = path }) => ({ paths: [from, path], step: 0, needs: [] }));
  await commitPlan({ ...plan, changes });
  writeFiles(root, { "salt/a.sls": "mine" });
  const edited = snapshot(root);
  await expect(undo(root)).rejects.toThrow("salt/a.sls changed after the run");
  expect(snapshot(root)).toEqual(edited);
  expect((await undo(root, { keepEdited: true })).kept).toEqual(["salt/a.sls"]);
  expect(snapshot(root)).toEqual({ ...original, "salt/a.sls": edited["salt/a.sls"] });
});

test("undo keeps a mode set since the run, and a file added to a folder that the run made", async () => {
  privateState();
  const { root, plan } = fleet();
  await commitPlan(plan);
  chmodSync(join(root, "pillar/secret.sls"), 0o600);
  writeFiles(root, { "salt/new/mine.sls": "mine" });
  await undo(root);
  expect(snapshot(root)["pillar/secret.sls"]).toMatch(/^100600 .* key: old/);
  expect(readdirSync(join(root, "salt/new"))).toEqual(["mine.sls"]);
});

test("the journal is private, outside the tree, and can be forgotten", async () => {
  const state = privateState();
  const { root, plan } = fleet();
  await commitPlan(plan);
  expect(statSync(state).mode & 0o777).toBe(0o700);
  expect(readdirSync(state).map((name) => statSync(join(state, name)).mode & 0o777)).toEqual([0o600]);
  await forget(root);
  expect(readdirSync(state)).toEqual([]);

  vi.stubEnv("XDG_STATE_HOME", join(root, "salt/state"));
  await expect(commitPlan(plan)).rejects.toThrow("inside the tree");
});

test("old and surplus journals are dropped, but never that of a run cut short", async () => {
  const state = privateState();
  const days = { "old.last.json": 31, "old.pending.json": 31, "recent.last.json": 1, "surplus.last.json": 2 };
  for (const [name, age] of Object.entries(days)) {
    writeFiles(state, { [name]: "" });
    if (age < 30) truncateSync(join(state, name), 600 * 2 ** 20);
    utimesSync(join(state, name), 0, Date.now() / 1000 - age * 86400);
  }
  await commitPlan(fleet().plan);
  const left = Object.keys(days).filter((name) => existsSync(join(state, name)));
  expect(left).toEqual(["old.pending.json", "recent.last.json"]);
});

test("a stored journal of version 1 is still undone", async () => {
  const state = privateState();
  const root = scratch({ "a.sls": "new\n", "to/b.sls": "moved\n" });
  const stored = readFileSync(new URL("journal-v1.json", import.meta.url), "utf8")
    .replace("/srv/fleet", root)
    .replace(/"uid": \d+/g, `"uid": ${process.getuid()}`)
    .replace(/"gid": \d+/g, `"gid": ${process.getgid()}`);
  writeFiles(state, { [`${treeKey(root)}.last.json`]: stored });
  await undo(root);
  const owner = `${process.getuid()}:${process.getgid()}`;
  expect(snapshot(root)).toEqual({
    "a.sls": expect.stringMatching(/ old\n$/),
    from: `40750 ${owner}`,
    "from/b.sls": `100640 ${owner} moved\n`,
  });
  expect(treeKey("/srv/fleet")).toBe("9b69a74ca7ba5a9baeb2190c751a6aed");
});

test.each([
  ['{"version": 3}', "a newer salt-codemod"],
  ['{"version": 1, "ro', "is damaged"],
])("the journal %s is not acted on", async (text, message) => {
  privateState();
  const { root, plan } = fleet();
  await commitPlan(plan);
  writeFileSync(journalPath(root, "last"), text);
  await expect(undo(root)).rejects.toThrow(message);
});

test("a live run's lock blocks its own tree alone", async () => {
  privateState();
  const { root, plan, original } = fleet();
  await withLock(root, async () => {
    await expect(commitPlan(plan)).rejects.toThrow(`another run (process ${process.pid})`);
    await expect(undo(root)).rejects.toThrow("another run");
    await commitPlan(fleet().plan);
  });
  expect(snapshot(root)).toEqual(original);
  await commitPlan(plan);
});

test("a dead run's lock does not block, even if its number is in use again", async () => {
  const state = privateState();
  const { root, plan } = fleet();
  for (const pid of [spawnSync("true").pid, process.ppid])
    writeFiles(state, { [`${treeKey(root)}.${pid}.1.lock`]: "" });
  await commitPlan(plan);
  expect(readdirSync(state)).toEqual([`${treeKey(root)}.last.json`]);
});
