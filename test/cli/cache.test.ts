import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, tree } from "./support.ts";

const FILES = {
  "salt/top.sls": "base:\n  '*':\n    - a\n    - b\n",
  "salt/a.sls": "a:\n  test.nop:\n    - require:\n      - test: wanted\n",
  "salt/b.sls": "wanted:\n  test.nop: []\n",
};

const folderOf = ({ env }) => join(env.HOME, ".cache", "salt-codemod");

test("check sees an edit that keeps a file's size and time", () => {
  const { run, root } = tree(FILES);
  const path = join(root, "salt/b.sls");
  utimesSync(path, 1, 1);
  expect(run(["check"]).status).toBe(0);
  writeFileSync(path, FILES["salt/b.sls"].replace("wanted", "wantex"));
  utimesSync(path, 1, 1);
  const { status, stdout } = run(["check"]);
  expect([status, stdout]).toEqual([1, run(["check", "--no-cache"]).stdout]);
});

test("--no-cache writes none, and XDG_CACHE_HOME says where it goes", () => {
  const place = tree(FILES);
  place.run(["check", "--no-cache"]);
  expect(existsSync(folderOf(place))).toBe(false);
  place.env.XDG_CACHE_HOME = join(place.env.HOME, "elsewhere");
  place.run(["check"]);
  expect(readdirSync(join(place.env.XDG_CACHE_HOME, "salt-codemod"))).toHaveLength(1);
});

test("runs at once all succeed, and leave one file that the next run takes as it is", async () => {
  const place = tree(FILES);
  const runs = Array.from({ length: 4 }, () => place.start(process.execPath, [BIN, "check"]).closed);
  expect((await Promise.all(runs)).map(([code]) => code)).toEqual([0, 0, 0, 0]);
  const inodes = () => readdirSync(folderOf(place)).map((name) => statSync(join(folderOf(place), name)).ino);
  const before = inodes();
  expect(place.run(["check"]).status).toBe(0);
  expect([before.length, inodes()]).toEqual([1, before]);
});

test("with no home, check runs and keeps nothing in the tree", () => {
  const place = tree(FILES);
  place.env.HOME = "";
  expect([place.run(["check"]).status, readdirSync(place.root)]).toEqual([0, ["salt"]]);
});
