import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";

const OVERLAID = {
  master: "file_roots:\n  base: [/srv/salt/base]\n  prod: [/srv/salt/prod, /srv/salt/base]\n",
  "salt/base/top.sls": "base:\n  'web*': [web]\nprod:\n  'db*': [web]\n",
};

const ADD_REQUIRE = ["apply", "add-item", "--id", "a", "--arg", "require", "--value"];

const inBoth = (location, text) => ({ [`salt/base/${location}`]: text, [`salt/prod/${location}`]: text });

test.each([
  [
    "move-file salt/base --from motd --to files/motd",
    {
      "salt/base/web.sls": "/a:\n  file.managed:\n    - source: salt://motd\n",
      ...inBoth("motd", "hello\n"),
    },
    "would no longer mean salt/prod/motd",
  ],
  [
    "move-sls salt/base --from conf --to app.conf",
    { "salt/base/web.sls": "include: [conf]\n", ...inBoth("conf.sls", "a: test.nop\n") },
    "would no longer mean salt/prod/conf.sls",
  ],
  [
    "remove-include salt/base/web.sls --sls repo",
    {
      "salt/base/web.sls": "include: [repo, pkgs]\n",
      "salt/base/repo.sls": "main: pkgrepo.managed\n",
      "salt/base/pkgs.sls": "p: pkg.installed\n",
      "salt/prod/pkgs.sls": "p:\n  pkg.installed:\n    - require: [{pkgrepo: main}]\n",
    },
    "at salt/prod/pkgs.sls:3",
  ],
  [
    "move-file salt/base --from conf.d --to site.d",
    {
      "salt/base/web.sls": "/a:\n  file.recurse:\n    - source: salt://conf.d\n",
      "salt/base/conf.d/a": "",
      "salt/prod/conf.d/b": "",
    },
    "salt/prod/conf.d/b",
  ],
  [
    "add-include salt/base/web.sls --sls extra",
    { "salt/base/web.sls": "a: test.nop\n", "salt/prod/extra.sls": "b: test.nop\n" },
    "the environment base has this file, and no extra",
  ],
])("%s is withheld for what an overlay serves in a file's place", (command, files, reason) => {
  const outcome = tree({ ...OVERLAID, ...files }).run(["apply", ...command.split(" "), "--dry-run"]);
  expect(outcome).toMatchObject({ status: 3, stdout: "", stderr: expect.stringContaining(reason) });
});

test("a rename reaches the map file of each environment", () => {
  const map = (id) => `{% set m = {'id': '${id}'} %}\n`;
  const web =
    "{% from 'map.jinja' import m %}\nold: test.nop\nb:\n  test.nop:\n    - require:\n      - test: {{ m.id }}\n";
  const { run, read } = tree({ ...OVERLAID, "salt/base/web.sls": web, ...inBoth("map.jinja", map("old")) });
  expect(run(["apply", "rename-id", "--from", "old", "--to", "new"]).status).toBe(0);
  expect(["base", "prod"].map((root) => read(`salt/${root}/map.jinja`))).toEqual([map("new"), map("new")]);
});

test("a variable that only an overlay reads is in use", () => {
  const { run } = tree({
    ...OVERLAID,
    "salt/base/web.sls":
      "{% set port = 1 %}\n{% from 'map.jinja' import m with context %}\na{{ m }}: test.nop\n",
    "salt/base/map.jinja": "{% set m = 1 %}\n",
    "salt/prod/map.jinja": "{% set m = port | default(80) %}\n",
  });
  expect(run(["unused"])).toMatchObject({ status: 0, stdout: "" });
});

const requiring = (id, other) => `${id}:\n  test.nop:\n    - require:\n      - test: ${other}\n`;

test.each([
  ["SLS files", { "salt/base/web.sls": "include: [conf]\n", ...inBoth("conf.sls", "a: test.nop\n") }],
  [
    "SLS files spelt in two ways",
    {
      "salt/base/web.sls": "include: [conf]\n",
      "salt/base/conf/init.sls": "a: test.nop\n",
      "salt/prod/conf.sls": "a: test.nop\n",
    },
  ],
  [
    "fragments",
    { "salt/base/web.sls": "{% include 'part.jinja' %}\n", ...inBoth("part.jinja", "a: test.nop\n") },
  ],
  [
    "macros",
    {
      "salt/base/web.sls": "{% from 'lib.jinja' import m %}\n{{ m() }}\n",
      ...inBoth("lib.jinja", "{% macro m() %}\na: test.nop\n{% endmacro %}\n"),
    },
  ],
  [
    "requisites",
    {
      "salt/base/web.sls": "include: [a, b]\n",
      "salt/base/a.sls": requiring("a", "b"),
      "salt/base/b.sls": "b: test.nop\n",
      "salt/prod/a.sls": "a: test.nop\n",
      "salt/prod/b.sls": requiring("b", "a"),
    },
  ],
])("the %s of two environments do not conflict", (_, files) => {
  expect(tree({ ...OVERLAID, ...files }).run(["check", "--strict"])).toMatchObject({ status: 0, stdout: "" });
});

test.each([
  ["move-sls --from conf --to site", "include: [conf]\n", "conf.sls", "site.sls"],
  ["move-sls --from conf --to site", "include: [conf.a]\n", "conf/a.sls", "site/a.sls"],
  ["move-file --from conf --to site", "/a:\n  file.managed:\n    - source: salt://conf\n", "conf", "site"],
])("%s moves twins together, for %j", (command, web, from, to) => {
  const twins = { [`salt/base/${from}`]: "a: test.nop\n", [`salt/prod/${from}`]: "b: test.nop\n" };
  const { run, read } = tree({ ...OVERLAID, "salt/base/web.sls": web, ...twins });
  expect(run(["apply", ...command.split(" ")]).status).toBe(0);
  expect(["base/web.sls", `base/${to}`, `prod/${to}`].map((path) => read(`salt/${path}`))).toEqual([
    web.replace("conf", "site"),
    ...Object.values(twins),
  ]);
});

test.each([
  ["'web*'", 0],
  ["'*'", 3],
])(
  "an ID that only the file's twin has is free unless a minion may get both: base has %s",
  (target, status) => {
    const files = {
      "salt/base/top.sls": `base:\n  ${target}: [web]\nprod:\n  'db*': [web]\n`,
      "salt/base/web.sls": "old: test.nop\n",
      "salt/prod/web.sls": "new: test.nop\n",
    };
    expect(
      tree({ ...OVERLAID, ...files }).run(["apply", "rename-id", "--from", "old", "--to", "new"]).status,
    ).toBe(status);
  },
);

test.each([
  [inBoth("ntp.sls", "ntp: test.nop\n"), 0],
  [{ "salt/prod/ntp.sls": "ntp: test.nop\n" }, 3],
  [{ ...inBoth("ntp.sls", "ntp: test.nop\n"), "salt/base/ntp.sls": "other: test.nop\n" }, 3],
])("add-item includes an SLS that every environment has", (files, status) => {
  const { run, read } = tree({ ...OVERLAID, "salt/base/web.sls": "a:\n  test.nop: []\n", ...files });
  const outcome = run([...ADD_REQUIRE, "test: ntp", "--include"]);
  expect([outcome.status, read("salt/base/web.sls").includes("include:")]).toEqual([status, status === 0]);
});

const NEEDS_EXTRA = [
  "include: [extra]\n",
  "{% include 'extra.sls' %}\n",
  "/a:\n  file.managed:\n    - source: salt://extra.sls\n",
];

test.each(NEEDS_EXTRA)("check finds that one environment lacks the file of %j", (web) => {
  const check = (more) =>
    tree({ ...OVERLAID, "salt/base/web.sls": web, "salt/prod/extra.sls": "b: test.nop\n", ...more }).run([
      "check",
    ]).stdout;
  expect(check({})).toContain("in the environment `base`, which does not have salt/prod/extra.sls");
  expect(check({ "salt/base/top.sls": "prod:\n  '*': [web]\n" })).toBe("");
  expect(check({ "salt/base/web.sls": `{% if saltenv == 'prod' %}\n${web}{% endif %}\n` })).toBe("");
  expect(check({ "salt/base/extra.sls": "b: test.nop\n" })).toBe("");
});

const MACROS = {
  "salt/base/web.sls": "{% from 'lib.jinja' import m %}\n{{ m() }}: test.nop\n",
  ...inBoth("lib.jinja", "{% macro m() %}a{% endmacro %}\n"),
};

test("check finds that one environment's file lacks an imported name", () => {
  const files = { ...OVERLAID, ...MACROS, "salt/prod/lib.jinja": "{% set other = 1 %}\n" };
  expect(tree(files).run(["check"]).stdout).toContain("salt/prod/lib.jinja does not define `m`");
  expect(tree({ ...files, "salt/base/top.sls": "base:\n  '*': [web]\n" }).run(["check"]).stdout).toBe("");
});

test("an import under a test may ask for what only one environment has", () => {
  const web = `{% if saltenv == 'base' %}\n${MACROS["salt/base/web.sls"]}{% endif %}\n`;
  const files = { ...MACROS, "salt/base/web.sls": web, "salt/prod/lib.jinja": "{% set other = 1 %}\n" };
  expect(tree({ ...OVERLAID, ...files }).run(["check"]).stdout).toBe("");
});

test("check finds that one environment's twin lacks a required state", () => {
  const files = {
    "salt/base/web.sls": `include: [conf]\n${requiring("a", "b")}`,
    "salt/base/conf.sls": "b: test.nop\n",
    "salt/prod/conf.sls": "other: test.nop\n",
  };
  expect(tree({ ...OVERLAID, ...files }).run(["check"]).stdout).toContain(
    "in the environment `prod`, whose own files have no `b`",
  );
});

test("an earlier root of the same environment hides a formula's own file", () => {
  const { run } = tree({
    master: "file_roots:\n  base: [/srv/salt, /srv/formulas/pki]\n",
    "salt/top.sls": "base:\n  '*': [pki]\n",
    "salt/pki/map.jinja": "{% set other = 1 %}\n",
    "formulas/pki/pki/map.jinja": "{% set id = 'a' %}\n",
    "formulas/pki/pki/init.sls": "{% from 'pki/map.jinja' import id %}\n{{ id }}: test.nop\n",
  });
  expect(run(["check"]).stdout).toContain("salt/pki/map.jinja does not define `id`");
});

const TWINS = {
  ...OVERLAID,
  "salt/base/conf.sls": "b: test.nop\n",
  "salt/prod/conf.sls": "other: test.nop\n",
};

test("an include that names its environment gets that one's twin", () => {
  const web = `include:\n  - base: conf\n${requiring("a", "b")}`;
  expect(tree({ ...TWINS, "salt/base/web.sls": web }).run(["check"]).stdout).toBe("");
});

test("a new requisite under an if is held to each environment, with a warning", () => {
  const web = "include: [conf]\n{% if grains.kernel == 'Linux' %}\na: test.nop\n{% endif %}\n";
  const { run } = tree({ ...TWINS, "salt/base/web.sls": web });
  const { status, stderr } = run([...ADD_REQUIRE, "test: b"]);
  expect([status, stderr]).toEqual([0, expect.stringContaining("no state in the environment prod")]);
});

test("a state is not moved to a file that another environment replaces", () => {
  const { run } = tree({ ...TWINS, "salt/base/web.sls": "include: [conf]\na: test.nop\n" });
  const { status, stderr } = run(["apply", "move-state", "--id", "a", "--to", "conf"]);
  expect([status, stderr]).toEqual([3, expect.stringContaining("the environment prod serves only one")]);
});
