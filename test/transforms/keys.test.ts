import { expect, test } from "vitest";
import { builtIn, planRun } from "../../src/index.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { apply, managed } from "../patterns/support.ts";

async function run(name, options, tree) {
  const plan = await planRun({
    store: memoryStore(tree),
    steps: [{ transform: await builtIn(name), options }],
  });
  return treeAfter(tree, plan);
}

test.each([
  [{ key: "a::b" }, "--key has an empty part"],
  [{ key: "a:**" }, "cannot end in `**`"],
  [{ delimiter: "" }, "--delimiter cannot be empty"],
  [{ value: "" }, "--value is empty"],
  [{ was: "[a" }, "--was is not one YAML value"],
  [{ key: "*:b", create: true }, "--create is for a path without a wildcard"],
])("set-key rejects %o", async (options, message) => {
  await expect(run("set-key", { key: "a:b", value: "1", ...options }, {})).rejects.toThrow(message);
});

test.each([
  ["0644", "644"],
  ["'0644'", "'0644'"],
  ["1.50", "1.5"],
  ["0x1f", "31"],
  ["off", "False"],
  ["~", "None"],
  ["'a %} b'", "'a %} b'"],
  ["{{ grains.id }}", "grains.id"],
  ["'{{ grains.id }}'", "(grains.id) | string"],
  ["|\n  a\n  b", String.raw`'a\nb\n'`],
])("set-key writes %j into a Jinja mapping as %s", async (value, code) => {
  const text = (held) => `{% set web = {'a': ${held}} %}\nx: test.nop\n`;
  const after = await run("set-key", { key: "web:a", value }, { "salt/web.sls": text("0") });
  expect(after["salt/web.sls"]).toBe(text(code));
});

test("a byte order mark stays when the first key goes", async () => {
  const after = await run("remove-key", { key: "a" }, { "pillar/a.sls": "\ufeffa: 1\nb: 2\n" });
  expect(after["pillar/a.sls"]).toBe("\ufeffb: 2\n");
});

const MAP = "salt/map.jinja";
const PILLAR = "pillar/a.sls";

test.each([
  [
    "a number beside numbers",
    "ports:8080",
    { [PILLAR]: "ports:\n  80: a\n" },
    "ports:\n  80: a\n  8080: 3\n",
  ],
  ["a number in Jinja", "web:8080", { [MAP]: "{% set web = {80: 1} %}" }, "{% set web = {80: 1, 8080: 3} %}"],
  [
    "an item of a list of single keys",
    "env:B",
    { [PILLAR]: "env:\n  - A: 1\n" },
    "env:\n  - A: 1\n  - B: 3\n",
  ],
  [
    "a key with its variable's name",
    "web:a",
    { [MAP]: "{% set web = {'web': {'a': 1}} %}" },
    "{% set web = {'web': {'a': 3}} %}",
  ],
  ["nothing for a glob", "a:b*", { [PILLAR]: "a:\n  b: 1\n" }, "a:\n  b: 1\n"],
])("set-key writes %s", async (_, key, tree, after) => {
  expect(await apply("set-key", tree, { key, value: "3" })).toMatchObject({
    files: { [Object.keys(tree)[0]]: after },
    said: [],
  });
});

test.each([
  [
    "a table in another variable",
    "web:a",
    { [MAP]: "{% set t = {'Debian': {'a': 1}} %}{% set web = salt['grains.filter_by'](t) %}" },
    "warning hidden-key",
  ],
  ["a keyword argument", "web:a", { [MAP]: "{% set web = dict(a=1) %}" }, "warning hidden-key"],
  [
    "an imported override",
    "web:a",
    {
      [MAP]: "{% import_yaml 'os.yaml' as os %}{% set web = salt['grains.filter_by'](os) %}",
      "salt/os.yaml": "Debian:\n  a: 1\n",
    },
    "warning hidden-key",
  ],
  ["an item", "a:0", { [PILLAR]: "a: [x]\n" }, "warning hidden-key"],
  ["a scalar in the way", "a:b", { [PILLAR]: "a: 1\n" }, "warning not-a-mapping"],
  [
    "a key that a fragment prints",
    "a:c",
    {
      [MAP]: "{% import_yaml 'd.yaml' as d %}",
      "salt/d.yaml": "a:\n  b: 1\n{% include 'q.jinja' %}\n",
      "salt/q.jinja": "  c: 1\n",
    },
    "error hidden-key",
  ],
])("set-key reports %s", async (_, key, tree, code) => {
  expect(await apply("set-key", tree, { key, value: "3" })).toMatchObject({ files: tree, said: [code] });
});

test("remove-key warns of a test for the key", async () => {
  const tree = {
    "pillar/top.sls": "base:\n  '*': [a]\n",
    [PILLAR]: "app: {port: 1, b: 2}\n",
    "salt/a.sls": "{% if 'port' in pillar.app %}\ns: test.nop\n{% endif %}\n",
  };
  expect((await apply("remove-key", tree, { key: "app:port" })).said).toEqual(["warning still-read"]);
});

test("remove-key gives each of several keys its own readers", async () => {
  const tree = {
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": "a: {host: 1}\nb:\n  c: {host: 2}\n",
    "salt/a.sls": ["a.host", "b.c.host", "b.host", "other.host"]
      .map((path) => `{% set x = pillar.${path} %}\n`)
      .join(""),
    "bin/run.sh": "salt-call pillar.get b:c:host\nsalt-call pillar.get other:host\n",
  };
  const { diagnostics } = await apply("remove-key", tree, { key: "**:host" });
  expect(diagnostics.map(({ path, line }) => `${path}:${line}`).sort()).toEqual([
    "bin/run.sh:1",
    "salt/a.sls:1",
    "salt/a.sls:2",
  ]);
});

const ROWS = "{'Debian': {'pkg': 'a'}, 'RedHat': {'pkg': 'b'}}";
const USERS = "users:\n  - name: a\n    sudo: true\n";
const APP = "app: {port: 1, b: 2}\n";
const prints = (code) => `s:\n  test.nop:\n    - x: {{ ${code} }}\n`;
const renders = (context) => managed("t", "template: jinja", `context: {{ ${context} | json }}`);

test.each([
  ["a whole context", "app:port", APP, renders("pillar.app"), ["salt/t:2"]],
  ["another key of a whole context", "app:b", APP, renders("pillar.app"), []],
  ["a context from above the parent", "app:b:port", "app: {b: {port: 1}}\n", renders("pillar.app"), []],
  [
    "a mapping as a context",
    "m:port",
    APP,
    `{% set m = salt['pillar.get']('m', {'port': 1}) %}\n${renders("m")}`,
    ["salt/t:2"],
  ],
  ["map", "users:*:name", USERS, prints("pillar.users | map(attribute='name') | list"), ["salt/a.sls:3"]],
  ["selectattr", "users:sudo", USERS, prints("pillar.users | selectattr('sudo') | list"), ["salt/a.sls:3"]],
  ["an item", "users:0:name", USERS, prints("pillar.users[0].name"), ["salt/a.sls:3"]],
  ["another key of an item", "users:*:sudo", USERS, prints("pillar.users[0].name"), []],
  [
    "a computed parent",
    "app:*:port",
    "app:\n  {{ grains.id }}:\n    port: 1\n",
    prints("pillar.app[grains.id].port"),
    ["salt/a.sls:3"],
  ],
  [
    "a macro of pillar",
    "**:port",
    "{% macro m() %}\n  port: 1\n  b: 2\n{% endmacro %}\napp:\n{{ m() }}\n",
    prints("pillar.app.port"),
    ["salt/a.sls:3"],
  ],
  [
    "a mapping that Salt takes",
    "app:port",
    APP,
    "s:\n  file.serialize:\n    - dataset_pillar: app\n",
    ["salt/a.sls:3"],
  ],
  [
    "a row",
    "RedHat",
    APP,
    `{% set m = salt['grains.filter_by'](${ROWS}) %}\n${prints("m.pkg")}`,
    ["salt/a.sls:1"],
  ],
  [
    "a row in pillar",
    "m:RedHat",
    `m: ${ROWS}\n`,
    prints("salt['grains.filter_by'](pillar.m).pkg"),
    ["salt/a.sls:3"],
  ],
  [
    "a row by subscript",
    "RedHat",
    APP,
    `{% set m = ${ROWS} %}\n${prints("m[grains.os_family].pkg")}`,
    ["salt/a.sls:4"],
  ],
  [
    "a default alone",
    "app:port",
    APP,
    `{% set d = {'port': 0} %}\n${prints("d.port")}{% set m = salt['pillar.get']('app', d, merge=True) %}`,
    [],
  ],
])("remove-key finds the readers with %s", async (_, key, pillar, sls, places) => {
  const tree = {
    "pillar/top.sls": "base:\n  '*': [a]\n",
    [PILLAR]: pillar,
    "salt/a.sls": sls,
    "salt/t": "#\n{{ port }}\n",
  };
  const { files, diagnostics } = await apply("remove-key", tree, { key });
  expect(files).not.toMatchObject(tree);
  expect(diagnostics.map(({ path, line, code }) => `${path}:${line} ${code}`)).toEqual(
    places.map((place) => `${place} still-read`),
  );
});

test.each([
  ["[22]", "['22', 80]", "these rows will appear twice, from pillar/a.sls, which pillar/b.sls repeats: 22"],
  [
    "[22, 25]",
    "[22]",
    "these rows become active, from pillar/a.sls, which pillar/b.sls replaces: 25; " +
      "and these rows will appear twice, from pillar/a.sls, which pillar/b.sls repeats: 22",
  ],
])("pillar-list-to-dict tells what joining %s and %s gives", async (first, second, message) => {
  const tree = {
    "pillar/top.sls": "base:\n  '*': [a, b]\n",
    [PILLAR]: `ports: ${first}\n`,
    "pillar/b.sls": `ports: ${second}\n`,
    "salt/a.sls": prints("pillar.ports | json"),
  };
  const { diagnostics } = await apply("pillar-list-to-dict", tree, { key: "ports" });
  expect(diagnostics.find(({ code }) => code === "rows-activated")?.message).toBe(`for *, ${message}`);
});
