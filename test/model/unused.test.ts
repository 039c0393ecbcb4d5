import { expect, test } from "vitest";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { unusedFiles } from "../../src/model/unused/files.ts";
import { unusedKeys } from "../../src/model/unused/keys.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { managed } from "../patterns/support.ts";

const NOP = "x: test.nop\n";
const TOP = { "salt/top.sls": "base:\n  '*': [a]\n", "salt/a.sls": NOP };
const include = (...names) => `include:\n${names.map((name) => `  - ${name}\n`).join("")}`;

/** The unused paths, with `?` after those that are in doubt. */
const unusedIn = (store, settings = {}) =>
  unusedFiles(new SaltTree(store, settings)).map(
    ({ path, doubt }) => path.replace(/^salt\//, "") + (doubt ? "?" : ""),
  );

test.each([
  [
    "what only dead code uses",
    { "salt/b.sls": include("c") + managed("f"), "salt/c.sls": include("b"), "salt/f": "" },
    ["b.sls", "c.sls", "f"],
  ],
  [
    "includes, sources and imports",
    {
      "salt/a.sls": include("b.*"),
      "salt/b/c.sls": managed("t", "template: jinja"),
      "salt/t": "{% import 'm.jinja' as m %}",
      "salt/m.jinja": "",
    },
    [],
  ],
  [
    "a branch that pillar decides",
    { "salt/a.sls": `{% if pillar.b %}\n${include("b")}{% endif %}\n`, "salt/b.sls": NOP },
    [],
  ],
  ["a hidden init.sls", { "salt/a/init.sls": NOP }, ["a/init.sls"]],
  [
    "a folder that is delivered",
    { "salt/a.sls": "/d:\n  file.recurse:\n    - source: salt://d\n", "salt/d/e/f": "", "salt/de": "" },
    ["de"],
  ],
  [
    "a computed folder",
    {
      "salt/a.sls": "/d:\n  file.recurse:\n    - source: salt://d/{{ grains.os }}/conf\n",
      "salt/d/x/conf/f": "",
      "salt/d/x/g": "",
    },
    ["d/x/conf/f?", "d/x/g"],
  ],
  [
    "a computed SLS, and what it uses",
    {
      "salt/a.sls": include("role.{{ grains.role }}"),
      "salt/role/b.sls": managed("f"),
      "salt/f": "",
      "salt/c.sls": NOP,
    },
    ["c.sls", "f?", "role/b.sls?"],
  ],
  [
    "a wholly computed include",
    { "salt/a.sls": include("{{ grains.role }}"), "salt/b.sls": NOP },
    ["b.sls?"],
  ],
  [
    "a wholly computed source",
    {
      "salt/a.sls": managed("{{ grains.f }}"),
      "salt/f.conf": "",
      "salt/g.conf": "",
      "grains.yaml": "f: g.conf\n",
    },
    ["f.conf", "g.conf?"],
  ],
  [
    "a listing",
    {
      "salt/a.sls": "{% for f in salt['cp.list_master'](prefix='d/x') %}{% endfor %}",
      "salt/d/x1": "",
      "salt/d/y": "",
    },
    ["d/x1?", "d/y"],
  ],
  [
    "a requisite alone",
    { "salt/a.sls": "x:\n  test.nop:\n    - require:\n      - sls: b\n", "salt/b.sls": NOP },
    ["b.sls?"],
  ],
  [
    "pillar, and a URL in it",
    {
      "pillar/top.sls": "base:\n  '*': [p]\n",
      "pillar/p.sls": "f: salt://f\n",
      "pillar/a.sls": "g: salt://g\n",
      "salt/f": "",
      "salt/g": "",
    },
    ["pillar/a.sls", "g"],
  ],
  [
    "an orchestration",
    { "salt/o.sls": "o:\n  salt.state:\n    - tgt: '*'\n    - sls: [b]\n", "salt/b.sls": NOP },
    [],
  ],
  [
    "a reactor",
    { "salt/r.sls": "r:\n  local.state.apply:\n    - tgt: '*'\n    - arg: [b]\n", "salt/b.sls": NOP },
    [],
  ],
  ["a reactor in Python", { "salt/reactor/r.sls": "#!py\ndef run():\n    return {}\n" }, []],
  [
    "a word that ends a sentence",
    { "README.md": "Check the version.\n", "salt/a/version": "" },
    ["a/version"],
  ],
  [
    "paths below a script's variable",
    {
      "bin/s": 'find "$a/meta"; cat $b/d/f.conf\n',
      "salt/a/meta/m": "",
      "salt/a/d/f.conf": "",
      "salt/a/g": "",
    },
    ["a/d/f.conf?", "a/g", "a/meta/m?"],
  ],
  ["a minion's config", { "etc/salt/minion": "sls_list:\n  - b\n", "salt/b.sls": NOP }, []],
  [
    "what Salt finds by itself, and documents",
    { "salt/_modules/m.py": "", "salt/a/saltcheck-tests/a.tst": "", "salt/a/README.md": "" },
    [],
  ],
  [
    "a script",
    {
      "bin/s": "salt-call state.apply b,c\napt install d\n",
      "salt/b.sls": NOP,
      "salt/c.sls": NOP,
      "salt/d.sls": NOP,
    },
    ["b.sls?", "c.sls?", "d.sls"],
  ],
  [
    "a script's loop",
    { "bin/s": "for s in b; do salt-call state.apply $s; done\n", "salt/b.sls": NOP, "salt/c.sls": NOP },
    ["b.sls?", "c.sls"],
  ],
  [
    "a name that a script completes",
    { "bin/s": 'salt-call state.apply "b.$1"\n', "salt/b/x.sls": NOP, "salt/c.sls": NOP },
    ["b/x.sls?", "c.sls"],
  ],
  ["dots that name nothing", { "bin/s": 'echo "$a." "$b.init" ...\n', "salt/b.sls": NOP }, ["b.sls"]],
  ["a dead script", { "salt/s.sh": "salt-call state.apply b\n", "salt/b.sls": NOP }, ["b.sls", "s.sh"]],
  [
    "Python",
    { "salt/_modules/m.py": "get('salt://d/' + name)\n", "salt/d/f": "", "salt/e/f": "" },
    ["d/f?", "e/f"],
  ],
  [
    "a Python SLS",
    {
      "salt/a.sls": "#!py\ndef run():\n    return {'include': ['b']}\n",
      "salt/b.sls": NOP,
      "salt/c.sls": NOP,
    },
    ["b.sls?", "c.sls"],
  ],
  [
    "a broken SLS",
    { "salt/a.sls": `${include(".b.c")}${managed("f")}{% if %}`, "salt/b/c.sls": NOP, "salt/f": "" },
    ["b/c.sls?", "f?"],
  ],
  [
    "a document, and not a changelog",
    {
      "README.md": "Run `state.apply b`.\n",
      "CHANGELOG.md": "state.apply c\n",
      "salt/b.sls": NOP,
      "salt/c.sls": NOP,
    },
    ["b.sls?", "c.sls"],
  ],
  [
    "a line that is commented out",
    { "salt/a.sls": "# include:\n#   - b.c\n", "salt/b/c.sls": NOP },
    ["b/c.sls"],
  ],
])("%s", (_, files, expected) => {
  const crlf = Object.entries({ ...TOP, ...files }).map(([path, text]) => [
    path,
    text.replaceAll("\n", "\r\n"),
  ]);
  expect(unusedIn(memoryStore({ ...TOP, ...files }))).toEqual(expected);
  expect(unusedIn(memoryStore(Object.fromEntries(crlf)))).toEqual(expected);
});

test("every SLS of a formula is an entry point, and its tooling is not served", () => {
  const files = {
    FORMULA: "",
    Gemfile: "",
    "test/x.rb": "",
    "web/init.sls": managed("web/f"),
    "web/clean.sls": NOP,
    "web/f": "",
    "web/g": "",
  };
  expect(unusedIn(memoryStore(files))).toEqual(["web/g"]);
});

test("the project file names more entry points, by glob or by folder", () => {
  const store = memoryStore({
    ...TOP,
    "salt/b/c.sls": managed("f"),
    "salt/f": "",
    "salt/d/remove.sls": NOP,
    "salt/e.sls": NOP,
  });
  expect(unusedIn(store, { entryPoints: ["salt/b/", "salt/*/remove.sls"] })).toEqual(["e.sls"]);
});

test("a namesake in another root, and the target of a link, are in doubt", () => {
  const files = { ...TOP, "dev/top.sls": "dev:\n  '*': []\n", "dev/a.sls": NOP, "salt/f": "" };
  const store = { ...memoryStore(files), links: new Map([["salt/link", "salt/f"]]) };
  expect(unusedIn(store)).toEqual(["dev/a.sls?", "f?"]);
});

test("a top file's own root comes next, where the one that its environment is named after lacks a file", () => {
  const top = "base:\n  '*': [p]\n";
  const files = {
    "pillar/base/q.sls": "",
    "pillar/dev/top.sls": top,
    "pillar/dev/p.sls": "",
    "pillar/prod/top.sls": top,
    "pillar/prod/p.sls": "",
  };
  expect(unusedIn(memoryStore({ ...TOP, ...files }))).toEqual([]);
});

test.each([
  ["zabbix: {url: x}", NOP, ["zabbix?"]],
  [
    "telegram:\n  token: x\n  colour: x",
    "{% do pillar.telegram is defined %}",
    ["telegram:token?", "telegram:colour"],
  ],
  ["telegram.token: x\nmysql.host: x", NOP, []],
  ["boto_elb_alarms: {}", NOP, ["boto_elb_alarms?"]],
  ["my_aws: {keyid: x}", "q:\n  boto_sqs.present:\n    - profile: my_aws\n", ["my_aws?"]],
  ["shop: {url: x}", NOP, ["shop"]],
])("a module of Salt may read %j", (pillar, sls, names) => {
  const files = { ...TOP, "salt/a.sls": sls, "pillar/top.sls": TOP["salt/top.sls"], "pillar/a.sls": pillar };
  const found = unusedKeys(new SaltTree(memoryStore(files), {}));
  expect(found.map(({ name, doubt }) => name + (doubt ? "?" : ""))).toEqual(names);
});
