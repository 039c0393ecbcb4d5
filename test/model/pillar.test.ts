import { describe, expect, test } from "vitest";
import { PillarLayers } from "../../src/model/pillar/layers.ts";
import { placesNamingKey } from "../../src/model/pillar/named-keys.ts";
import { followPillarKey } from "../../src/model/pillar/reads.ts";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { memoryStore } from "../../src/testing/memory.ts";

const KEY = ["app", "users"];

function treeOf(files) {
  const all = {
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": "app:\n  users: [alice]\n",
    "salt/top.sls": "base:\n  '*': [a]\n",
    ...files,
  };
  return new SaltTree(memoryStore(all), { stateRoots: ["salt"], pillarRoots: ["pillar"] });
}

/** Each use as `kind code`, with the map variables that it comes through. */
function uses(files) {
  return followPillarKey(treeOf(files), KEY).uses.map(({ kind, code, routes }) =>
    [kind, code, ...routes.flatMap((map) => (map ? `via ${map.name}` : []))].join(" "),
  );
}

const printing = (code) => `x:\n  test.nop:\n    - v: {{ ${code} }}\n`;

describe("uses of a key", () => {
  test.each([
    "pillar.app.users",
    "opts['pillar'].app['users']",
    "pillar | traverse('app:users')",
    "salt.pillar.get('app:users', [])",
    "salt['pillar.get']('app|users', delimiter='|')",
    "salt['pillar.raw']('app').users",
    "salt['config.option']('app').get('users')",
    "(pillar.app or {}).users",
    "salt['slsutil.merge']({}, pillar.app).users",
  ])("%s is a read", (code) => {
    expect(uses({ "salt/a.sls": printing(code) })).toEqual([`read ${code}`]);
  });

  test.each([
    ["pillar.app.port", []],
    ["pillar.app.keys() | list", []],
    ["pillar.app | json", ["escape pillar.app | json"]],
    ["pillar.app.items()", ["escape pillar.app"]],
    ["pillar.app[grains.id]", ["escape pillar.app[grains.id]"]],
    ["salt['x.y'](pillar.app)", ["escape pillar.app"]],
    ["salt['pillar.item']('app')", ["escape salt['pillar.item']('app')"]],
    ["salt['pillar.get']('app:users:alice')", ["escape salt['pillar.get']('app:users:alice')"]],
    ["salt['match.compound']('I@app:users:bob')", ["escape salt['match.compound']('I@app:users:bob')"]],
    ["salt['pillar.get']('app:users:0')", ["index salt['pillar.get']('app:users:0')"]],
    ["pillar.app.users[1:]", ["index pillar.app.users[1:]", "read pillar.app.users"]],
  ])("%s", (code, expected) => {
    expect(uses({ "salt/a.sls": printing(code) })).toEqual(expected);
  });

  test.each(["append", "extend", "insert", "remove", "pop", "sort", "reverse", "clear"])(
    "%s changes it, through a variable too",
    (name) => {
      const source = `{% set all = pillar.app.users %}{% set same = all %}{% do same.${name}() %}`;
      expect(uses({ "salt/a.sls": source })).toEqual(["read pillar.app.users", `change same.${name}`]);
    },
  );

  test("a merge in place keeps it, unless the target is not known", () => {
    const merging = (target) => `{% set c = ${target} %}{% do c.update(pillar.app) %}${printing("c.users")}`;
    expect(uses({ "salt/a.sls": merging("{}") })).toEqual(["read c.users"]);
    expect(uses({ "salt/a.sls": merging("salt['x.y']()") })).toEqual(["escape pillar.app"]);
  });

  const lib = { "salt/lib.jinja": "{% macro show(c) %}{{ c.users | join }}{% endmacro %}" };
  const showing = (code) => `{% from 'lib.jinja' import show %}\n${printing(`show(${code})`)}`;

  test("it is followed into a macro", () => {
    expect(uses({ ...lib, "salt/a.sls": showing("pillar.app") })).toEqual(["read c.users"]);
  });

  test("a look-up that serves other keys too is no read", () => {
    const files = { ...lib, "salt/a.sls": showing("pillar.app"), "salt/b.sls": showing("pillar.db") };
    expect(uses(files)).toEqual(["escape c.users"]);
    const loop = `{% for k in ['users', 'ports'] %}{% set v = pillar.app[k] %}{% endfor %}`;
    expect(uses({ "salt/a.sls": loop })).toEqual(["escape pillar.app[k]"]);
  });

  const rendering = (context, source = "t.conf") =>
    `/t:\n  file.managed:\n    - source: salt://${source}\n    - template: jinja\n    - context:${context}\n`;

  test("a map file's variable is a route, into templates too", () => {
    expect(
      uses({
        "salt/map.jinja": "{% set app = salt['grains.filter_by']({'a': {}}, merge=pillar.app) %}",
        "salt/a.sls": `{% from 'map.jinja' import app %}\n${rendering("\n        c: {{ app | json }}")}`,
        "salt/t.conf": "{{ c.users }}",
      }),
    ).toEqual(["read c.users via app"]);
  });

  test("a whole context makes a variable of the key", () => {
    const files = {
      "salt/a.sls": rendering(" {{ pillar.app | json }}"),
      "salt/t.conf": "{{ users | join }}",
    };
    expect(uses(files)).toEqual(["read users"]);
  });

  test("a context for a template from outside the tree escapes", () => {
    expect(uses({ "salt/a.sls": rendering(" {{ pillar.app | json }}") })).toEqual([
      "escape pillar.app | json",
    ]);
  });

  test("a file that is copied has no reads, and one that nothing names may have", () => {
    expect(
      uses({
        "salt/a.sls": "/t:\n  file.managed:\n    - source: salt://copied\n",
        "salt/copied": "{% set a = pillar.app.users %}",
        "salt/unnamed": "{{ pillar['app'].users }}",
      }),
    ).toEqual(["read pillar['app'].users"]);
  });

  test("a broken file that mentions it is listed", () => {
    const tree = treeOf({ "salt/a.sls": "{% if pillar.app.users %}", "salt/b.sls": "{% if other %}" });
    expect(followPillarKey(tree, KEY).broken).toEqual(["salt/a.sls"]);
  });
});

describe("where Salt itself reads a key", () => {
  test.each([
    ["file.managed: [contents_pillar: 'app:users']", 1],
    ["file.managed: [contents_pillar: [motd, 'app:users:0']]", 1],
    ["file.managed: [contents_pillar: app/users, contents_delimiter: /]", 1],
    ["file.managed: [contents_pillar: 'app:motd']", 0],
    ["file.serialize: [dataset_pillar: app]", 1],
    ["file.serialize: [dataset_pillar: 'app:{{ grains.id }}']", 1],
    ["file.serialize: [dataset_pillar: apps]", 0],
    ["test.nop: [v: '__slot__:salt:pillar.get(app)']", 1],
    ["test.nop: [v: '__slot__:salt:pillar.get(app).users']", 1],
    ["test.nop: [v: '__slot__:salt:pillar.get(app).port']", 0],
    ["test.nop: [onlyif: [{fun: pillar.get, args: ['app:users']}]]", 1],
    ["test.nop: [unless: [{fun: pillar.get, args: [app], get_return: port}]]", 0],
    ["module.run: [pillar.get: [key: app]]", 1],
    ["module.run: [name: config.get, key: 'app:users']", 1],
    ["test.check_pillar: [listing: ['app:users']]", 1],
    ["test.check_pillar: [dictionary: app, present: 'app:users']", 0],
    ["salt.state: [tgt: 'app:users:alice', tgt_type: pillar]", 1],
    ["salt.state: [tgt: 'web* and I|@app|users|alice']", 1],
    ["salt.state: [tgt: 'I@app:port:80', pillar: {x: app}]", 0],
  ])("%s", (state, count) => {
    expect(placesNamingKey(treeOf({ "salt/a.sls": `x:\n  ${state}\n` }), KEY)).toHaveLength(count);
  });

  test.each([
    ["'*:users:alice': [match: pillar, a]", 1],
    ["'app:users:alice': [match: grain, a]", 0],
  ])("the target %s", (target, count) => {
    expect(placesNamingKey(treeOf({ "salt/top.sls": `base:\n  ${target}\n` }), KEY)).toHaveLength(count);
  });
});

describe("layers", () => {
  /** Each audience as `target: files`, with `?` after a file that is not certain. */
  function audiences(files, paths) {
    const all = { ...Object.fromEntries(paths.map((path) => [path, "k: 1\n"])), ...files };
    const layers = new PillarLayers(treeOf(all), paths);
    expect(layers.unseen).toEqual([]);
    return layers.audiences.map(
      ({ target, layers }) =>
        `${target.text}: ${layers.map(({ path, isCertain }) => path.slice(7, -4) + (isCertain ? "" : "?")).join(" ")}`,
    );
  }

  test("a relative include also brings in the file at the root", () => {
    const files = { "pillar/top.sls": "base:\n  '*': [app]\n", "pillar/app/init.sls": "include: [.x]\n" };
    expect(audiences(files, ["pillar/app/x.sls", "pillar/x.sls"])).toEqual(["*: x app/x"]);
  });

  test("a top file's fragments count, under the conditions that lead to them", () => {
    const files = {
      "pillar/top.sls":
        "base:\n  '*': [a]\n{% if grains.x %}\n{% include 'all.jinja' %}\n{% endif %}\n{% include 'web.jinja' %}\n",
      "pillar/all.jinja": "  'w*':\n    - b\n",
      "pillar/web.jinja": "  web1:\n    - c\n",
    };
    expect(audiences(files, ["pillar/a.sls", "pillar/b.sls", "pillar/c.sls"])).toEqual([
      "*: a",
      "w*: a b",
      "web1: a b? c",
    ]);
  });

  test("a loop over known names is certain, and a name from the grains is not", () => {
    const top =
      "base:\n  '*':\n{% for n in ['b', 'a'] %}\n    - {{ n }}\n{% endfor %}\n    - os.{{ grains.os }}\n";
    expect(audiences({ "pillar/top.sls": top }, ["pillar/a.sls", "pillar/b.sls", "pillar/os/x.sls"])).toEqual(
      ["*: b a os/x?"],
    );
  });
});
