import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTree } from "../../../src/run/disk/open.ts";
import { UsageError } from "../../../src/transform/diagnostic.ts";
import { scratch } from "../../support/scratch.ts";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const open = (cwd, more = {}) => openTree({ cwd, paths: [], ...more });
const protectedIn = (store) => store.paths.filter((path) => store.protection(path));

test("the root is the repository, or else the working folder, or else the path", () => {
  const top = scratch(empty("repo/.git/HEAD", "repo/salt/a.sls", "plain/salt/a.sls", "plain/pillar/a.sls"));
  const rootOf = (cwd, ...paths) => open(join(top, cwd), { paths }).root.slice(top.length + 1);
  expect(rootOf("repo/salt")).toBe("repo");
  expect(rootOf("plain", "../repo/salt/a.sls")).toBe("repo");
  expect(rootOf("plain", "salt")).toBe("plain");
  expect(rootOf("repo", "../plain/salt")).toBe("plain/salt");
  expect(rootOf("repo", "../plain/salt/a.sls")).toBe("plain/salt");
  expect(rootOf("repo", "../plain/salt", "../plain/pillar")).toBe("plain");
  expect(open("/", { paths: [join(top, "plain")] }).root).toBe(join(top, "plain"));
});

test.each(["nowhere", ""])("the path %j is a usage error", (path) => {
  expect(() => open(scratch(), { paths: [path] })).toThrow(UsageError);
});

test("odd names are listed, and a path is never a glob", () => {
  const names = ["[a]*/x.sls", "a/x.sls", ".hidden/x", "new/x\ny", "back\\slash", "!(é) {a,b}", "..."];
  const store = open(scratch(empty(...names)), { paths: ["[a]*"] });
  expect(store.paths).toEqual(names.toSorted());
  expect(store.paths.filter(store.isTarget)).toEqual(["[a]*/x.sls"]);
  expect(protectedIn(store)).toEqual([]);
});

test("git's folder, packages and ignored virtual environments are not listed", () => {
  const files = empty(".git/a", "x/node_modules/a", "env/pyvenv.cfg", "env/a.sls", "out/a.sls");
  const store = open(scratch({ ...files, ".gitignore": "env\nout\n" }));
  expect(store.paths).toEqual([".gitignore", "out/a.sls"]);
  expect(store.protection(".git/hooks/x")).toBe("is inside .git");
  expect(store.protection("../x")).toBe("is outside the tree");
});

test("the files protected are those that git ignores", () => {
  const root = scratch({
    ".gitignore": "\ufeff*.bak\r\n/top\r\nbuild/\r\nsecret/\r\n!secret/keep\r\n",
    "a/.gitignore": "!keep.bak\nlocal*\n!build/\n",
    ...empty("x.bak", "X.BAK", "top", "a/top", "a/keep.bak", "a/x.bak", "a/b/local.sls", "local.sls"),
    ...empty("build/x", "a/build/x", "a/build/x.bak", "b/build", "secret/keep"),
  });
  execFileSync("git", ["init", "-q"], { cwd: root });
  const ignored = execFileSync("git", ["ls-files", "-oi", "--exclude-per-directory=.gitignore"], {
    cwd: root,
  });
  expect(protectedIn(open(root))).toEqual(String(ignored).trim().split("\n"));
  expect(open(root).protection("a/new/local.sls")).toContain("a/.gitignore");
  expect(protectedIn(open(root, { gitignore: false }))).toEqual([]);
});

test.each([
  ["old", ["salt/old/a.sls"]],
  ["old/", ["salt/old/a.sls"]],
  ["/salt/old", ["salt/old/a.sls"]],
  ["/old", []],
  ["salt/old/**", ["salt/old/a.sls"]],
  ["./old/a.sls", ["salt/old/a.sls"]],
  ["*.{jinja,j2}", ["salt/map.jinja"]],
  ["[x].sls", ["[x].sls"]],
  ["./*", ["[x].sls", "salt/map.jinja", "salt/old/a.sls"]],
])("--exclude %s", (glob, expected) => {
  const root = scratch(empty(".git/HEAD", "salt/old/a.sls", "salt/map.jinja", "[x].sls"));
  expect(protectedIn(open(join(root, "salt"), { exclude: [glob] }))).toEqual(expected);
});

test("links inside the tree are followed once; loops and ways out are not", () => {
  const root = scratch(empty("salt/a.sls", "formula/b.sls", "other/c.sls"));
  const links = {
    "salt/same.sls": "a.sls",
    "salt/formula": "../formula",
    "salt/up": "..",
    "salt/self": "self",
    "salt/gone": "missing",
    "salt/out": scratch(empty("d.sls")),
  };
  for (const [link, to] of Object.entries(links)) symlinkSync(to, join(root, link));
  const store = open(root, { paths: ["salt"] });
  expect(store.paths).toEqual(["formula/b.sls", "other/c.sls", "salt/a.sls"]);
  expect(Object.fromEntries(store.links)).toEqual({
    "salt/same.sls": "salt/a.sls",
    "salt/formula": "formula",
  });
  expect(store.paths.filter(store.isTarget)).toEqual(["formula/b.sls", "salt/a.sls"]);
  expect(store.protection("salt/out/new.sls")).toContain("leaves the tree");
  expect(store.paths.filter(open(root, { paths: ["salt/same.sls"] }).isTarget)).toEqual(["salt/a.sls"]);
});

test("reading keeps the byte-order mark, and refuses what Salt could not use", () => {
  const root = scratch({ bom: "\ufeffé\r\n", latin: Buffer.from([0xe9]), big: "" });
  truncateSync(join(root, "big"), 16 * 2 ** 20 + 1);
  const store = open(root);
  expect(store.read("bom")).toBe("\ufeffé\r\n");
  expect(() => store.read("latin")).toThrow(expect.objectContaining({ code: "not-utf8" }));
  expect(() => store.read("big")).toThrow(expect.objectContaining({ code: "too-large" }));
});
