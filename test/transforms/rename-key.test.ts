import { describe, expect, test } from "vitest";
import { apply, managed, state } from "../patterns/support.ts";

const TOP = { "pillar/top.sls": "base:\n  '*': [p]\n" };
const PILLAR = { ...TOP, "pillar/p.sls": "app:\n  «port»: hunter2\n  host: h\ndb:\n  port: 5432\n" };
const RENAME = { from: "app:port", to: "app:listen" };
const prints = (code) => state(`v: {{ ${code} }}`);
const LOOKUP_MAP =
  "{% set app = salt['pillar.get']('app', salt['pillar.get']('app:lookup', {}), merge=True) %}\n";
const filled = (tree, word) =>
  Object.fromEntries(Object.entries(tree).map(([path, text]) => [path, text.replace(/«(.*?)»/g, word)]));
const withPillar = (given) => ({
  ...PILLAR,
  ...(typeof given === "string" ? { "salt/a.sls": given } : given),
});

/** Exactly the words in «» change, with no warning, and renaming back restores the tree. */
async function renames(given, options = RENAME, tree = withPillar(given)) {
  const [before, after] = [
    filled(tree, "$1"),
    filled(tree, options.to.split(options.delimiter ?? ":").at(-1)),
  ];
  const result = await apply("rename-key", before, options);
  expect(result.said.filter((each) => each !== "warning read-elsewhere")).toEqual([]);
  expect(result.files).toMatchObject(after);
  const back = await apply("rename-key", after, { ...options, from: options.to, to: options.from });
  expect(back.files).toMatchObject(before);
}

describe("reads", () => {
  test.each([
    "pillar['app']['«port»'] ~ pillar.db.port",
    'pillar.app.«port» ~ pillar.get("app", {}).get("«port»", "port")',
    "'«port»' in pillar.app",
    "'«port»' in pillar.app.keys() | list and '«port»' in salt['pillar.keys']('app')",
    "salt['slsutil.merge'](dict(«port»=1), pillar.app).host",
    "pillar.app.update(«port»=1) or pillar.app.update({'«port»': 1})",
    "opts['pillar'].app.«port»",
    "pillar | traverse('app/«port»', 1, '/')",
    "salt['pillar.get']('app:«port»', salt.pillar.get('db:port'))",
    "salt['pillar.fetch']('app|«port»|x', delimiter='|')",
    "salt['pillar.keys']('app:«port»')",
    "salt['pillar.raw']('app').«port»",
    "salt['pillar.item']('app')['app']['«port»'] ~ salt['pillar.items']('app', 'db').db.port",
    "salt['pillar.filter_by']({'a': 1}, 'app:«port»')",
    "salt['config.get']('app:«port»') ~ salt['config.option']('app').«port»",
    "salt['match.pillar']('app:«port»:80') ~ salt['match.compound']('G@app:port:1 and I@app:«port»:80')",
    "salt['match.filter_by']({'I@app:«port»:80': 1})",
    "salt['mine.get']('app:«port»:80', 'x', tgt_type='pillar')",
    "salt['slsutil.merge']({'«port»': 1}, pillar.app).host",
    "pillar.app.get('«port»', pillar.app.«port»)",
    "pillar.pop('app', {'«port»': 1}).«port»",
  ])("%s", (code) => renames(prints(code)));

  test.each([
    "contents_pillar: app:«port»",
    "contents_pillar: [motd, 'app/«port»']\n    - contents_delimiter: /",
    "dataset_pillar: app:«port»",
    "v: __slot__:salt:pillar.get(app:«port»)",
    "v: __slot__:salt:pillar.get(app).«port» ~ x",
    "onlyif: [{fun: pillar.get, args: [app], get_return: «port»}]",
    "pillar.get: ['app:«port»', app]",
    "tgt: 'web* and I|@app|«port»|80'",
    "tgt: app:«port»:80\n    - tgt_type: pillar_pcre",
    "pillar: {app: {«port»: 1}, port: 2}",
    "pillar: {{ pillar | json }}",
    "pillar: {{ {'app': {'«port»': 1}, 'port': 2} | json }}",
    "pillar: {{ {'app': pillar.app} | yaml }}",
  ])("the argument %s", (argument) => renames(state(argument)));

  test.each([
    ["check_pillar", "s:\n  test.check_pillar:\n    - present: ['app:«port»', 'db:port']\n"],
    ["a top file", { "salt/top.sls": "base:\n  'app:«port»:1':\n    - match: pillar\n    - a\n" }],
    ["a macro's mapping", `{% macro m(c) %}{{ c.«port» }}{% endmacro %}\n${prints("m(pillar.app)")}`],
    [
      "a macro's name",
      `{% macro m(k) %}{{ salt['pillar.get']('app:' ~ k) }}{% endmacro %}\n${prints("m('«port»') ~ m('host')")}`,
    ],
    ["a dead branch", { "pillar/q.sls": "app:\n{% if false %}\n  «port»: 1\n{% endif %}\n  a: 1\n" }],
    ["an example", { "pillar.example": "app:\n  «port»: 1\nother:\n  port: 1\n" }],
    [
      "the master's settings",
      { "etc/salt/master": "nodegroups:\n  a: I@app:«port»:1\ndecrypt_pillar:\n  - app:«port»\n" },
    ],
    ["an anchor", { "pillar/q.sls": "app: &a\n  «port»: 1\n" }],
    ["CRLF and a BOM", { "pillar/q.sls": "\ufeffapp:\r\n  '«port»': 1" }],
    [
      "an include's key",
      { "pillar/q.sls": "include:\n  - r:\n      key: app:«port»\n", "pillar/r.sls": "port: 1\n" },
    ],
    [
      "a file under a key",
      { "pillar/q.sls": "include:\n  - r:\n      key: app\n", "pillar/r.sls": "«port»: 1\n" },
    ],
    [
      "imported pillar",
      {
        "pillar/q.sls": "{% import_yaml 'd.yaml' as d %}\napp: {{ d | json }}\n",
        "pillar/d.yaml": "«port»: 1\n",
      },
    ],
    [
      "a map file, in every branch and row",
      {
        "salt/d.yaml": "{% if grains.a %}\n«port»: 1\n{% else %}\n«port»: 2\n{% endif %}\ntls:\n  port: 3\n",
        "salt/map.jinja":
          "{% import_yaml 'd.yaml' as d %}\n{% do d.update(salt['grains.filter_by']({'A': {'«port»': 4}}, merge=pillar.get('app'))) %}",
        "salt/a.sls": `{% from 'map.jinja' import d %}\n${managed("t", "template: jinja", "context:\n        a:\n          b: {{ d | json }}")}`,
        "salt/t": "{{ a.b.«port» }} {{ a.b.tls.port }}\n",
      },
    ],
  ])("%s", (_, given) => renames(given));

  test.each([
    ["a: {«shell»: sh}", "{% for name, u in pillar.users.items() %}{{ name }}{{ u.«shell» }}{% endfor %}"],
    [
      "a: {«shell»: sh}",
      "{% for name in pillar.users %}{{ name }}{{ salt['pillar.get']('users:' ~ name ~ ':«shell»') }}{% endfor %}",
    ],
    [
      "a: {«shell»: sh}",
      "{{ pillar.users.values() | selectattr('«shell»') | map(attribute='«shell»') | join }}",
    ],
    [
      "- «shell»: sh",
      "{% for u in pillar.users %}{{ u['«shell»'] }}{% endfor %}{{ salt['pillar.get']('users:«shell»') }}",
    ],
  ])("a level: %s, %s", (users, code) =>
    renames(
      undefined,
      { from: "users:*:shell", to: "users:*:login" },
      { ...TOP, "pillar/p.sls": `shell: x\nusers:\n  ${users}\n`, "salt/a.sls": state(`v: ${code}`) },
    ),
  );

  test("a grain", () =>
    renames(
      undefined,
      { from: "role", to: "job", grain: true },
      {
        "etc/salt/minion": "grains:\n  «role»: web\n",
        "salt/top.sls": "base:\n  'G@«role»:web and I@role:x': [a]\n",
        "salt/a.sls": `${prints("grains.«role» ~ pillar.role ~ salt['grains.filter_by']({}, '«role»')")}«role»:\n  grains.present:\n    - value: 1\n`,
      },
    ));

  test("another delimiter", () =>
    renames(
      undefined,
      { from: "a:b/c", to: "a:b/d", delimiter: "/" },
      { ...TOP, "pillar/p.sls": "a:b:\n  «c»: 1\n", "salt/a.sls": prints("pillar['a:b'].«c»") },
    ));

  test.each([
    ["items", "items"],
    ["a-b", "a-b"],
    ["on", "'on'"],
    ["80", "'80'"],
  ])("the new name %s stays a key, and text", async (name, yaml) => {
    const { files, text } = await apply("rename-key", filled(withPillar(prints("pillar.app.port")), "$1"), {
      ...RENAME,
      to: `app:${name}`,
    });
    expect(text).toBe(prints(name === "on" ? "pillar.app.on" : `pillar.app['${name}']`));
    expect(files["pillar/p.sls"]).toContain(`  ${yaml}: hunter2`);
  });
});

describe("data that reaches the key", () => {
  test.each([
    {
      "salt/app/defaults.yaml": "«port»: 1\n",
      "salt/a.sls": prints(
        "salt['defaults.get']('app:«port»') ~ salt['pillar.get']('app', salt['defaults.get']('app'), merge=True).«port»",
      ),
    },
    {
      "salt/d.yaml": "«port»: 1\n",
      "salt/a.sls": prints(
        "salt['pillar.get']('app', salt['slsutil.renderer']('salt://d.yaml'), merge=True).«port»",
      ),
    },
    {
      "pillar/p.sls": "include:\n  - q:\n      defaults:\n        c: {«port»: 5}\n",
      "pillar/q.sls": "app: {{ c | json }}\n",
    },
    {
      "salt/a.sls": managed(
        "t",
        "template: jinja",
        "context:\n        c:\n          {{ pillar.app | yaml(False) | indent(10) }}",
      ),
      "salt/t": "{{ c.get('«port»') }}",
    },
    {
      "salt/a.sls":
        "s:\n  file.managed:\n    - names:\n      - /t:\n        - source: salt://t\n        - template: jinja\n",
      "salt/t": "{{ pillar.app.«port» }}",
    },
    {
      "salt/app/libtofs.jinja":
        "{% macro files_switch(source_files) %}{{ salt['my.urls'](source_files) }}{% endmacro %}",
      "salt/app/init.sls":
        "{% from 'app/libtofs.jinja' import files_switch %}\n/t:\n  file.managed:\n    - source:\n      {{ files_switch(['t']) }}\n    - template: jinja\n    - context:\n        c: {{ pillar.app | json }}\n",
      "salt/app/files/default/t": "{{ c.«port» }}",
    },
  ])("%j", (given) => renames(given));

  test("a filter's attribute", () =>
    renames(
      {
        "pillar/p.sls": "users:\n  al:\n    «uid»: 1\n",
        "salt/a.sls": prints("pillar.users.values() | sort(attribute='x,«uid»') | sum(attribute='«uid»')"),
      },
      { from: "users:*:uid", to: "users:*:id" },
    ));

  test("a twin under `lookup` that nothing defines is named in a warning", async () => {
    const { text, said, diagnostics } = await apply(
      "rename-key",
      filled(withPillar(LOOKUP_MAP + prints("app.port")), "$1"),
      RENAME,
    );
    expect([text, said]).toEqual([LOOKUP_MAP + prints("app.listen"), ["warning twin-key"]]);
    expect(diagnostics[0].message).toContain("`app:lookup:port`");
  });

  const GRAIN = { from: "role", to: "tier", grain: true };
  test("a grain that a module sets", async () => {
    const sls = (name) => `s:\n  module.run:\n    - grains.setval:\n      - key: ${name}\n      - val: x\n`;
    expect((await apply("rename-key", sls("role"), GRAIN)).text).toBe(sls("tier"));
  });

  test("a grain in the text of the grains file is a doubt", async () => {
    const sls = `${prints("grains.role")}/etc/salt/grains:\n  file.managed:\n    - contents: |\n        role: web\n`;
    const { text, said } = await apply("rename-key", sls, GRAIN);
    expect(said).toContain("warning possible-reference");
    expect(text).toBe(sls);
  });
});

describe("moves", () => {
  const MAP = { "salt/map.jinja": "{% set app = salt['pillar.get']('app', {}) %}\n" };
  test.each([
    ["db:p", "{% from 'map.jinja' import app %}{{ «app.get('port')|pillar.get('db', {}).get('p')» }}"],
    ["app:net:p", "{% set s = pillar.app.«port|get('net', {}).p» %}{{ s | default(1) }}"],
    ["app:net:p", "{{ (pillar.app.«port|get('net', {}).p» if grains.x else 1) | default(1) }}"],
    ["app:net:p", "__slot__:salt:pillar.get(app).«port|net.p»"],
  ])("to %s: %s", async (to, code) => {
    const [before, after] = ["$1", "$2"].map((side) => state(`v: ${code.replace(/«(.*)\|(.*)»/, side)}`));
    const { text, said } = await apply(
      "rename-key",
      filled(withPillar({ ...MAP, "salt/a.sls": before }), "$1"),
      { ...RENAME, to },
    );
    expect([text, said]).toEqual([after, []]);
  });

  test.each([
    ["db:app_port", "salt['pillar.get']('app:port', 1)", "salt['pillar.get']('db:app_port', 1)"],
    ["db:p", "pillar.app.port ~ pillar['app']['port']", "pillar.db.p ~ pillar['db']['p']"],
    ["db:p", "pillar.app.get('port', 1)", "pillar.get('db', {}).get('p', 1)"],
    ["app:net:p", "pillar.app.port is defined", "pillar.app.get('net', {}).p is defined"],
    ["app:net:p", "'port' in pillar.app", "'p' in pillar.app.get('net', {})"],
    ["db:p", "salt['pillar.get']('app', {}).get('port')", "salt['pillar.get']('db', {}).get('p')"],
    ["app:port:tcp", "pillar.app.get('port', 1)", "pillar.app.get('port', {}).get('tcp', 1)"],
    ["p", "pillar.app.port", "pillar.p"],
  ])("to %s: %s", async (to, before, after) => {
    const { text, said } = await apply("rename-key", filled(withPillar(prints(before)), "$1"), {
      ...RENAME,
      to,
    });
    expect([text, said]).toEqual([prints(after), []]);
  });

  test.each([
    ["db:p", "app:\n  host: h\ndb:\n  port: 5432\n  p: hunter2\n"],
    ["app:net:p", "app:\n  net:\n    p: hunter2\n  host: h\ndb:\n  port: 5432\n"],
    ["new:p", "app:\n  host: h\ndb:\n  port: 5432\nnew:\n  p: hunter2\n"],
  ])("the entry goes to %s", async (to, after) => {
    const { files } = await apply("rename-key", filled(PILLAR, "$1"), { ...RENAME, to });
    expect(files["pillar/p.sls"]).toBe(after);
  });

  test.each([
    ["app:\n  a: 1\n  port:\n    - x\n", "app:\n  a: 1\nnew:\n  p:\n    - x\n"],
    ["app:\r\n  a: 1\r\n  port: x", "app:\r\n  a: 1\r\nnew:\r\n  p: x"],
    [
      "{% set v = 1 %}\napp:\n  port: {{ v }}\n  a: 1\n",
      "{% set v = 1 %}\napp:\n  a: 1\nnew:\n  p: {{ v }}\n",
    ],
    ["app:\n  port: x\n", "app: {}\nnew:\n  p: x\n"],
    ["app:\n  port: |\n    x\n     y\n  a: 1\n", "app:\n  a: 1\nnew:\n  p: |\n    x\n     y\n"],
  ])("the entry leaves %j", async (before, after) => {
    const { files } = await apply(
      "rename-key",
      { ...TOP, "pillar/p.sls": before },
      { ...RENAME, to: "new:p" },
    );
    expect(files["pillar/p.sls"]).toBe(after);
  });

  test("an empty mapping may be the new parent", async () => {
    const tree = filled(
      withPillar({ "pillar/q.sls": "db: {}\n", "salt/a.sls": prints("pillar.app.port") }),
      "$1",
    );
    expect((await apply("rename-key", tree, { ...RENAME, to: "db:p" })).said).toEqual([]);
  });

  test("a default goes deeper with it", async () => {
    const sls = (entry, read) =>
      `{% set a = salt['pillar.get']('app', {'x': 1, ${entry}}, merge=True) %}\n${prints(read)}`;
    const { text } = await apply("rename-key", filled(withPillar(sls("'port': 80", "a.port")), "$1"), {
      ...RENAME,
      to: "app:net:p",
    });
    expect(text).toBe(sls("'net': {'p': 80}", "a.net.p"));
  });
});

describe("defaults for a parent", () => {
  const DEEPER = { ...RENAME, to: "app:net:port" };
  const DEFAULTS = "{% set d = {'port': 1, 'net': {'host': 'h'}} %}";
  const merging = (code) => `${DEFAULTS}{% set a = ${code} %}\n${prints("a.port ~ a.net.host")}`;
  const reading = (code) => prints(`pillar.app.port ~ (${code}).host`);
  const run = (given, options = DEEPER) => apply("rename-key", filled(withPillar(given), "$1"), options);

  test.each([
    reading("salt['pillar.get']('app:net', {'host': 'h'})"),
    reading("salt['pillar.get']('app:net', {'host': 'h'}, merge=grains.deep)"),
    reading("salt['config.get']('app:net', default=pillar.db)"),
    reading("pillar.app.get('net', {'host': 'h'})"),
    reading("pillar.app.net | default({'host': 'h'})"),
    reading("pillar | traverse('app:net', {'host': 'h'})"),
    reading("pillar.app.get('net') or {'host': 'h'}"),
    merging("d.update(pillar.app) or d"),
    merging("dict(d, **pillar.app)"),
    merging("dict(pillar.app, net={'host': 'h'})"),
    merging("salt['slsutil.merge'](d, pillar.app, strategy='overwrite')"),
    merging("salt['slsutil.merge_all']([d, pillar.app], 'overwrite')"),
    merging("salt['slsutil.update'](d, pillar.app, recursive_update=False)"),
    merging("d.update({'port': 2}) or salt['pillar.get']('app', d, merge=True)"),
    `{% set a = {'port': 1} %}{% do a.update(pillar.app) %}\n${prints("a.port ~ a.net.host")}`,
  ])("is displaced: %s", async (sls) => {
    const { said, diagnostics } = await run(sls);
    expect(said).toContain("error unsafe");
    expect(diagnostics.find(({ message }) => message.includes("hide a default"))?.path).toBe("salt/a.sls");
  });

  test.each([
    reading("salt['pillar.get']('app:net', {'host': 'h'}, merge=True)"),
    reading("salt['pillar.get']('app:net', {})"),
    reading("pillar.app.get('net') or {}"),
    reading("pillar.app.net | default({}, true)"),
    merging("salt['pillar.get']('app', d, merge=True)"),
    merging("salt['grains.filter_by']({'default': d}, merge=pillar.app)"),
    merging("salt['defaults.merge'](d, pillar.app)"),
    merging("salt['slsutil.merge'](d, pillar.app)"),
    merging("salt['slsutil.update'](d, pillar.app)"),
    `{% set a = {} %}{% do a.update(pillar.app) %}\n${prints("a.port ~ a.net.host")}`,
    `{% set a = {'port': 1} %}{% do a.update(pillar.app) %}\n${prints("a.port")}`,
    {
      "pillar/p.sls": "app:\n  port: 1\n  net:\n    a: 1\n",
      "salt/a.sls": reading("pillar.app.get('net', {'host': 'h'})"),
    },
  ])("stays as it was: %j", async (given) => expect((await run(given)).said).toEqual([]));

  const inPillar = (code) => ({
    "pillar/p.sls": `${code}\napp: {{ d | json }}\n`,
    "salt/a.sls": prints("pillar.app.port"),
  });

  test.each([
    [inPillar(`${DEFAULTS}{% do d.update({'port': 2}) %}`)],
    [inPillar("{% set d = dict({'net': {'host': 'h'}}, port=2) %}")],
    [inPillar(`${DEFAULTS}{% do d.net.update({'in': {'a': 1}}) %}`), "app:net:in:port"],
    [inPillar("{% set d = {'port': 1} %}\nhost: {{ d.get('net', {'host': 'h'}).host }}")],
    [inPillar(`${DEFAULTS}{% do d.pop('net', {}) %}`)],
    [
      {
        ...inPillar("{% import_yaml 'd.yaml' as d %}{% import_yaml 'o.yaml' as o %}{% do d.update(o) %}"),
        "pillar/d.yaml": "port: 1\nnet:\n  host: h\n",
        "pillar/o.yaml": "port: 2\n",
      },
    ],
    [
      {
        "pillar/p.sls": "a: 1\n",
        "salt/a.sls": `{% set p = {'net': {'host': 'h'}} %}{% do p.update({'port': 2}) %}\n${state("pillar:\n        app: {{ p | json }}")}`,
      },
    ],
    [reading("pillar.app.pop('net', {'host': 'h'})")],
    [`{% do pillar.app.pop('net', none) %}\n${prints("pillar.app.port")}`],
  ])("comes or goes whole: %j", async (given, to = DEEPER.to) =>
    expect((await run(given, { ...DEEPER, to })).said).toContain("warning parent-changes"),
  );

  test.each([
    "{% set d = {'port': 1} %}{% do d.update({'port': 2}) %}",
    `${DEFAULTS}{% do d.update({'user': 'u'}) %}`,
    `${DEFAULTS}{% do salt['defaults.merge'](d, {'port': 2}) %}`,
  ])("stays in a pillar file: %s", async (code) => expect((await run(inPillar(code))).said).toEqual([]));

  test("moves into a Jinja mapping beside it", async () => {
    const { text } = await run(merging("salt['slsutil.merge'](d, pillar.app)"));
    expect(text).toContain("{% set d = {'net': {'host': 'h', 'port': 1}} %}");
  });

  test("may come in where pillar from outside loses the old parent", async () => {
    const sls = prints("salt['pillar.get']('app:db:host') ~ pillar.app.get('db', {'user': 'u'}).user");
    const options = { from: "app:db:host", to: "app:db_host" };
    expect((await run(sls, options)).said).toContain("warning parent-changes");
    const { said, files } = await run(
      { "salt/a.sls": sls, "pillar/p.sls": "app:\n  db:\n    host: h\n" },
      options,
    );
    expect([said, files["pillar/p.sls"]]).toEqual([[], "app:\n  db: {}\n  db_host: h\n"]);
  });
});

describe("a new name that is a method's", () => {
  const run = (code, to, more = {}) =>
    apply("rename-key", filled(withPillar({ "salt/a.sls": prints(code), ...more }), "$1"), { ...RENAME, to });

  test.each([
    ["app:keys", "pillar.app.port | default([]) | join", "pillar.app.get('keys', []) | join"],
    ["app:keys", "pillar.app.port | d", "pillar.app.get('keys', '')"],
    ["app:keys", "pillar.app.port | d(1, true)", "pillar.app.get('keys') | d(1, true)"],
    ["app:get", 'pillar.app["port"] is defined and 1', '"get" in pillar.app and 1'],
    ["app:pop", "pillar.app.port is not defined", "'pop' not in pillar.app"],
    ["app:pop", "pillar.app.port is undefined | string", "('pop' not in pillar.app) | string"],
    ["app:n:copy", "pillar.app.port | d(1)", "pillar.app.get('n', {}).get('copy', 1)"],
    ["db:update", "pillar.app.port is defined", "'update' in pillar.get('db', {})"],
    ["app:items", "pillar | traverse('app:port')", "pillar | traverse('app:items')"],
  ])("to %s: %s", async (to, before, after) => {
    const { text, said } = await run(before, to);
    expect([text, said]).toEqual([prints(after), []]);
  });

  test.each([
    ["pillar.app.port is string"],
    ["[pillar.app.port] | select('defined') | list"],
    ["[pillar.app] | selectattr('port', 'defined') | list | length"],
    ["pillar.app.port | d(1)", { "pillar/q.sls": "app:\n" }],
  ])("%s is unsafe", async (code, more = {}) => {
    const { said, diagnostics } = await run(code, "app:values", more);
    expect(said).toContain("error unsafe");
    expect(JSON.stringify(diagnostics)).toContain("method `values`");
  });
});

describe("a read that may find nothing", () => {
  const NULL = { "pillar/q.sls": "app:\n" };
  const run = (sls, to, more = {}) =>
    apply("rename-key", filled(withPillar({ "salt/a.sls": sls, ...more }), "$1"), { ...RENAME, to });
  const stored = (object, read, use = "p") => `{% set a = ${object} %}{% set p = ${read} %}\n${prints(use)}`;

  test.each([
    ["salt['pillar.get']('app')", "app:n:port", "(a.n | default({})).port", {}],
    ["pillar.app", "app:n:m:port", "((a.n | default({})).m | default({})).port", NULL],
    ["pillar.app or {}", "app:n:port", "a.get('n', {}).port", NULL],
    ["pillar.app | d({}, true)", "app:n:port", "a.get('n', {}).port", NULL],
    ["pillar.app or {}", "app:n:port", "(a.n | default({})).port", { "pillar/q.sls": "app: text\n" }],
    ["pillar.app", "app:items", "a['items']", {}],
  ])("in %s, to %s, is %s", async (object, to, read, more) => {
    const { text, said } = await run(stored(object, "a.port"), to, more);
    expect([text, said]).toEqual([stored(object, read), []]);
  });

  test("may be in null on a later call of a macro", async () => {
    const sls = `{% macro m(a) %}{{ a.port | d(1) }}{% endmacro %}\n${prints("m(pillar.app) ~ m(none)")}`;
    expect((await run(sls, "app:n:port")).text).toContain("(a.n | default({})).port | d(1)");
  });

  test.each([
    "{% set p = pillar.app.port %}{{ USE }}",
    "{% set q = pillar.app.port %}{% set p = q %}{{ USE }}",
    "{% with p = pillar.app.port %}{{ USE }}{% endwith %}",
    "{% from 'm.jinja' import q as p %}{{ USE }}",
    "{% import 'm.jinja' as m %}{% set p = m.q %}{{ USE }}",
  ])("is judged by the uses of its variable: %s", async (code) => {
    const more = code.includes("m.jinja") ? { "salt/m.jinja": "{% set q = pillar.app.port %}" } : {};
    const said = async (use) => (await run(state(`v: ${code.replace("USE", use)}`), "app:items", more)).said;
    expect(await said("p[0]")).toEqual([]);
    expect(await said("p | d(1)")).toContain("error unsafe");
  });
});

describe("an entry that moves", () => {
  const run = (pillar, from, to) => apply("rename-key", { ...TOP, "pillar/p.sls": pillar }, { from, to });
  const IF = "{% if grains.a %}\n";

  test.each([
    ["app:b", "c", "app:\n  b: 1  # one\n  d: 2\n", "app:\n  d: 2\nc: 1  # one\n"],
    ["app:b", "app:n:b", "app:\r\n  b: 1  # one\r\n", "app:\r\n  n:\r\n    b: 1  # one\r\n"],
    ["app:b", "c", "app:\n  d: 2\n  b: # all\n    - 1 # one\n", "app:\n  d: 2\nc:\n  # all\n  - 1 # one\n"],
    ["app:b", "c", "app: {b: 1, d: 2} # both\n", "app: {d: 2} # both\nc: 1\n"],
    [
      "app:b",
      "app:n:b",
      `app:\n  d: 2\n${IF}  b: 1\n{% endif %}\n`,
      `app:\n  d: 2\n${IF}  n:\n    b: 1\n{% endif %}\n`,
    ],
    [
      "app:b",
      "n:b",
      `${IF}app:\n  b: 1\n  d: 2\n{% else %}\napp:\n  b: 3\nn:\n  e: 4\n{% endif %}\n`,
      `${IF}app:\n  d: 2\nn:\n  b: 1\n{% else %}\napp: {}\nn:\n  e: 4\n  b: 3\n{% endif %}\n`,
    ],
  ])("from %s to %s: %j", async (from, to, before, after) => {
    const { files, said } = await run(before, from, to);
    expect([files["pillar/p.sls"], said]).toEqual([after, ["warning read-elsewhere"]]);
  });

  test.each([
    ["another Jinja branch", `app:\n  n:\n    d: 2\n${IF}  b: 1\n{% endif %}\n`],
    ["its comment cannot be written", "app:\n  n: {d: 2}\n  b: 1 # one\n"],
    ["the comment after it has Jinja", "app:\n  b: 1 {# one #}\n"],
    ["Jinja blocks", `app:\n  b:\n    - 1\n${IF}    - 2\n{% endif %}\n`],
    ["an anchor", "app:\n  b: &b 1\n"],
  ])("says why it cannot: %s", async (reason, pillar) => {
    const { diagnostics } = await run(pillar, "app:b", "app:n:b");
    expect(diagnostics.find(({ code }) => code === "unwritable-key").message).toContain(reason);
  });
});

describe("doubt", () => {
  test.each([
    ["whole-parent", prints("pillar.app | json")],
    ["whole-parent", prints("salt['my.check']({'a': pillar.app})")],
    ["whole-parent", state("v: {% for k, v in pillar.app.items() %}{{ k }}{% endfor %}")],
    ["whole-parent", state("dataset_pillar: app")],
    [
      "whole-parent",
      {
        "salt/a.sls": managed("t", "template: jinja", "context: {{ pillar.app | json }}"),
        "salt/t": "{{ port }}",
      },
    ],
    ["whole-parent", state("pillar: {{ {'other': [pillar.app]} | json }}")],
    ["whole-parent", prints("salt['pillar.item']('app') | json")],
    ["whole-parent", prints("dict(pillar.app, **{'port': 1}).port")],
    ...[
      "pillar: {{ {'app': pillar.db} | json }}",
      "pillar:\n        app: {{ salt['pillar.get']('db', {}) | json }}",
    ].map((argument) => ["shared-key", state(argument)]),
    [
      "shared-key",
      {
        "pillar/q.sls": "alt:\n  app:\n    port: 1\n",
        "salt/a.sls": state("pillar: {{ pillar.alt | json }}"),
      },
    ],
    [
      "key-collision",
      {
        "pillar/q.sls": "alt:\n  listen: 1\n",
        "salt/a.sls": state("pillar: {{ {'app': pillar.alt} | json }}"),
      },
    ],
    ["computed-key", prints("pillar.app[grains.id]")],
    ["computed-key", prints("salt['pillar.get'](grains.id ~ ':port')")],
    ["computed-key", `{% set k = 'port' %}\n${prints("k ~ pillar.app[k]")}`],
    ["computed-key", `{% set k = 'port' %}\n${prints("k ~ pillar.get('app', {k: 1}).host")}`],
    ["computed-key", state("tgt: I@app:po*")],
    ["shared-key", `{% macro m(c) %}{{ c.port }}{% endmacro %}\n${prints("m(pillar.app) ~ m(pillar.db)")}`],
    ["shared-key", { "pillar/q.sls": "app: &a\n  port: 1\nweb: *a\n" }],
    ["unwritable-key", prints("salt['slsutil.merge'](dict(port=1), pillar.app).host"), "app:a-b"],
    ["whole-parent", `{% set g = pillar.app.get %}\n${prints("g('port')")}`],
    ["whole-parent", prints("pillar.app == pillar.db")],
    [
      "whole-parent",
      {
        "salt/a.sls": managed(
          "t",
          "template: jinja",
          "context:\n        {{ pillar.app | yaml(False) | indent(8) }}",
        ),
        "salt/t": "{{ port }}",
      },
    ],
    [
      "possible-reference",
      {
        "salt/a.sls": managed("t", "template: jinja"),
        "salt/t": "{% if grains.a %}{% extends 'base' %}{% endif %}{% set c = pillar.app %}",
        "salt/base": "{{ c.get('port') }}",
      },
    ],
    [
      "shared-key",
      { "salt/a.sls": LOOKUP_MAP + prints("app.port"), "pillar/q.sls": "app:\n  lookup:\n    port: 1\n" },
    ],
    [
      "shared-key",
      { "salt/a.sls": LOOKUP_MAP + prints("app.port"), "pillar/q.sls": "app:\n  lookup:\n    listen: 1\n" },
    ],
    ...[
      `{% set a = {} %}{% if grains.x %}{% set a = pillar.app %}{% endif %}\n${prints("a.get('port')")}`,
      `{% macro m(c) %}{{ c.get('port') }}{% endmacro %}\n${prints("m({}) ~ m(pillar.app)")}`,
      `{% set a = pillar.app.copy() %}{% do a.update({'port': 2}) %}\n${prints("a.port")}`,
      prints("'port' in pillar.app.keys()"),
      ...[
        "db:\n  a: 1\n{% set v = 5 %}\napp:\n  port: {{ v }}\n",
        "{% set v = 1 %}\napp:\n  port: {{ v }}\n{% set v = 5 %}\ndb:\n  a: 1\n",
        "db:\n  a: 1\napp:\n  h: &h 4\n  port: *h\n",
        "app:\n  port:\n    a: &h 4\n  h: *h\ndb:\n  a: 1\n",
        "b: &b\n  n: {a: 1}\napp:\n  port: 1\ndb:\n  <<: *b\n",
        "db:\n  a: 1\napp:\n  port: |\n    y",
      ].map((text) => ({ "pillar/p.sls": text, "salt/a.sls": prints("pillar.app.port") })),
    ].map((given) => ["unwritable-key", given, "db:n:port"]),
    ["unwritable-key", prints("[pillar.app] | selectattr('port', 'defined') | list | length"), "app:n:port"],
    ["parent-changes", { "pillar/q.sls": "new:\n" }, "new:port"],
    [
      "parent-changes",
      {
        "pillar/q.sls": "app:\n  net:\n    a: 1\n",
        "salt/a.sls": `{% set a = {'port': 1} %}{% do a.update(pillar.app) %}\n${prints("a.port")}`,
      },
      "app:net:port",
    ],
    ["keyed-result", prints("salt['pillar.item']('app:port')")],
    ["key-collision", { "pillar/q.sls": "app:\n  listen: 1\n" }],
    ["key-collision", prints("pillar.app.get('listen')")],
    [
      "possible-reference",
      { "salt/_modules/m.py": "def f():\n    a = __pillar__['app']\n    return a['port']\n" },
    ],
    ["possible-reference", { "bin/run.sh": "salt-call pillar.get app:port\n" }],
    ["possible-reference", prints("salt['pillar.get']('app', 'port: 1' | load_yaml, merge=True).port")],
    ["possible-reference", "include: [app.server]\n"],
    ["computed-key", state("contents_pillar: '{{ grains.id }}:port'")],
    ["parent-changes", prints("1 if pillar.new is defined else 2"), "new:port"],
    [
      "unwritable-key",
      `{% set a = salt['pillar.get']('app', {'port': 1}) %}\n${prints("a.port")}`,
      "new:port",
    ],
    ...["app: {{ d.app | json }}", "other:\n  a: 1\napp: {{ d['app'] | yaml }}"].map((line) => [
      "unwritable-key",
      { "pillar/p.sls": `{% import_yaml 'd.yaml' as d %}\n${line}\n`, "pillar/d.yaml": "app:\n  port: 1\n" },
      "new:port",
    ]),
  ])("%s: %j", async (code, given, to = RENAME.to) => {
    const before = filled(withPillar(given), "$1");
    const { files, said, diagnostics } = await apply("rename-key", before, { ...RENAME, to });
    expect(said).toContain(`warning ${code}`);
    expect(files).toMatchObject(before);
    expect(JSON.stringify(diagnostics)).not.toContain("hunter2");
  });

  test("a key from outside the tree is renamed where it is read", async () => {
    const { text, said } = await apply("rename-key", prints("pillar.app.port"), RENAME);
    expect([text, said]).toEqual([prints("pillar.app.listen"), ["warning defined-elsewhere"]]);
  });

  test("a wholly unknown key gets one warning, and the change goes ahead", async () => {
    const { files, said } = await apply(
      "rename-key",
      filled(withPillar(prints("salt['pillar.get'](grains.id)")), "$1"),
      RENAME,
    );
    expect(said).toEqual(["warning unknown-references", "warning read-elsewhere"]);
    expect(files["pillar/p.sls"]).toContain("listen");
  });

  test("a formula's dump for its tests gets a warning, and the change goes ahead", async () => {
    const tree = filled(withPillar({ "salt/app/_mapdata/init.sls": prints("pillar.app | json") }), "$1");
    const { files, said } = await apply("rename-key", tree, RENAME);
    expect(said).toContain("warning map-dump");
    expect(files["pillar/p.sls"]).toContain("listen");
  });

  test.each([
    { from: "schedule:a", to: "schedule:b" },
    { from: "a", to: "beacons" },
    { from: "os", to: "distro", grain: true },
  ])("Salt's own: %j", async (options) =>
    expect((await apply("rename-key", prints("pillar.a"), options)).said).toEqual(["error salt-key"]),
  );

  test.each([
    ["a", "a", /same key/],
    ["a:*", "a:b", /whole level/],
    ["a:*:b", "c:*:b", /whole level/],
    ["a:b", "a", /holds/],
    ["a::b", "c", /empty part/],
    ["missing", "c", /nothing in the tree/],
  ])("--from %s --to %s is a usage error", (from, to, message) =>
    expect(apply("rename-key", prints("pillar.a"), { from, to })).rejects.toThrow(message),
  );
});

describe("groups", () => {
  const options = { from: "users:*:shell", to: "users:*:login" };
  const tree = (code, body) => ({
    ...TOP,
    "pillar/p.sls": "users:\n  ann: {«shell»: zsh, team: a}\n",
    "salt/a.sls": `{% for ${code} %}\n${state(`v: ${body}`)}{% endfor %}\n`,
  });
  const BY_TEAM = "team, members in pillar.users.values() | groupby('team')";

  test.each([
    [BY_TEAM, "{{ team }} {{ members | length }}"],
    [BY_TEAM, "{% for each in members %}{{ each.«shell» }}{% endfor %}"],
    ["g in pillar.users.values() | groupby(attribute='«shell»')", "{{ g.grouper }} {{ g.list[0].«shell» }}"],
    ["team, pairs in pillar.users.items() | groupby('1.team')", "{{ pairs[0][1].«shell» }}"],
    ["row in pillar.users.values() | batch(2)", "{{ row[0].«shell» }}"],
  ])("for %s: %s", (code, body) => renames({}, options, tree(code, body)));

  test.each(["{{ members | json }}", "{% for each in members %}{{ each }}{% endfor %}"])(
    "%s prints the key",
    async (body) => {
      const { said } = await apply("rename-key", filled(tree(BY_TEAM, body), "$1"), options);
      expect(said).toContain("error unsafe");
    },
  );
});
