import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { painter } from "../../src/report/paint.ts";
import { renderVerification } from "../../src/report/verification.ts";
import { suggestedProfiles } from "../../src/verify/profiles.ts";
import { against, lines, RELEASES } from "./support.ts";

const text = (report) => renderVerification(report, false, { paint: painter(false), shown: (path) => path });
const state = (id, value = "OLD") => `${id}:\n  test.nop:\n    - v: ${value}\n`;
const under = (tag, body) => `{% ${tag} %}\n${body}{% end${tag.split(" ")[0]} %}\n`;

/** Compares a tree with itself after each OLD became NEW. */
const changing = (files, options, to = "NEW") =>
  against(
    files,
    Object.fromEntries(Object.entries(files).map(([path, source]) => [path, source.replaceAll("OLD", to)])),
    options,
  );
const ranges = ({ notVerified }) =>
  notVerified.map(({ path, line, endLine, reason }) => `${path}:${line}-${endLine} ${reason}`);

const HIDDEN = {
  "salt/os.sls": under("if grains.os_family == 'RedHat' and grains.osmajorrelease >= 9", state("os")),
  "salt/flag.sls": `{% set app = salt['pillar.get']('app', {}) %}\n${under("if app.get('tls')", state("flag"))}`,
  "salt/loop.sls": under("for name, user in pillar.get('users', {}).items()", state("loop{{ name }}")),
  "salt/role.sls": under("if 'db' in grains.get('roles', [])", state("role")),
  "salt/inline.sls": state("inline", "{{ 'OLD' if pillar.get('tier') == 'gold' else 'plain' }}"),
  "salt/skip.sls": under(
    "for n in [1]",
    `{% if not pillar.get('all') %}{% continue %}{% endif %}\n${state("skip")}`,
  ),
  "salt/map.jinja": "{% set map = salt['grains.filter_by']({\n'Debian': 'a',\n'RedHat': 'OLD',\n}) %}\n",
  "salt/table.sls": `{% from 'map.jinja' import map %}\n${state("table", "{{ map }}")}`,
  "salt/lib.jinja": `{% macro made() %}\n${state("macro")}{% endmacro %}\n`,
  "salt/caller.sls": `{% from 'lib.jinja' import made %}\n${under("if pillar.call is defined", "{{ made() }}\n")}`,
  "salt/lacks.sls": state("lacks", "OLD-{{ pillar.db.password }}"),
  "salt/opaque.sls": under("if salt['cmd.run']('uname') == 'Plan9'", state("opaque")),
  "pillar/top.sls": "base:\n  'db*':\n    - db\n",
  "pillar/db.sls": "engine: OLD\n",
};
const FOUND = [
  "!argument flag v",
  "!argument inline v",
  "!argument lacks v",
  expect.stringMatching(/^!argument loopplaceholder\S+ v$/),
  "!argument macro v",
  "!argument opaque v",
  "!argument os v",
  "!argument role v",
  "!argument skip v",
  "!argument table v",
  "!pillar engine",
];

describe.each(RELEASES)("on Salt %s", (release) => {
  test("derives profiles that reach what Jinja, a table or a target hides", async () => {
    const report = await changing(HIDDEN, { release });
    expect([...new Set(lines(report))]).toEqual(FOUND);
    expect(report.changedLines).toEqual({ rendered: 22, total: 22 });
    const derived = report.profiles.slice(1).map((profile) => profile.derived);
    expect(derived[0]).toMatchObject({
      minion: "db1",
      grains: { os_family: "RedHat", roles: ["db"] },
      pillar: [{ app: { tls: "placeholder-app-tls" }, tier: "gold" }],
    });
    expect(derived.at(-1).assume).toEqual({
      "salt/opaque.sls": { "salt['cmd.run']('uname') == 'Plan9'": true },
    });
    expect(text(report)).toMatch(/Made-up grains: .*\n.*\nMissing, and stood in for: db\n/);

    const { profiles } = parse(suggestedProfiles([], report, "/"));
    const again = await changing(HIDDEN, { release, profiles, derive: false });
    expect([...new Set(lines(again))]).toEqual(FOUND);
  });

  test("shows how the files that states deliver differ", async () => {
    const managed = (id, ...args) =>
      `${id}:\n  file.managed:\n${args.map((arg) => `    - ${arg}\n`).join("")}`;
    const template = (id, ...args) => managed(id, `source: salt://${id}.j2`, "template: jinja", ...args);
    const files = {
      "pillar/top.sls": "base: {'*': [a]}",
      "pillar/a.sls": "token: hunter22",
      "salt/a.sls": [
        template("differs", "context: {port: 80}", "extra: 1", "mode: 644"),
        template("same"),
        template("breaks"),
        template("acts"),
        template("branch"),
        managed("copied", "source: [salt://absent, salt://copied.txt]"),
        "folder:\n  file.recurse:\n    - source: salt://folder\n    - template: jinja\n",
      ].join(""),
      "salt/differs.j2": "{{ name }} {{ mode }} {{ extra }}\nport {{ port }}\n{{ pillar.token }}\n",
      "salt/same.j2": "{{ 1 + 1 }}\n",
      "salt/breaks.j2": "{{ name }}\n",
      "salt/acts.j2": "a\n",
      "salt/branch.j2": "{% if grains.os == 'Ubuntu' %}\nold\n{% endif %}\n",
      "salt/copied.txt": "{{ old }}\n",
      "salt/folder/kept": "{{ name }}\n",
    };
    const changes = {
      "salt/differs.j2": files["salt/differs.j2"].replace("port {{", "listen {{"),
      "salt/same.j2": "{{ 2 }}\n",
      "salt/breaks.j2": "{{ nmae }}\n",
      "salt/acts.j2": "{{ salt['cmd.run']('echo ran') }}\n",
      "salt/branch.j2": files["salt/branch.j2"].replace("old", "new"),
      "salt/copied.txt": "{{ new }}\n",
      "salt/folder/added": "{{ name }}\n",
    };
    const report = await against(files, changes, { release });
    expect(lines(report)).toEqual([
      "!broken breaks salt/breaks.j2",
      "!file acts salt/acts.j2",
      "!file branch salt/branch.j2",
      "!file copied salt/copied.txt",
      "!file differs salt/differs.j2",
      "!file folder salt/folder/added",
    ]);
    expect(text(report)).toContain(
      "  from salt/differs.j2:\n    @@ -1,3 +1,3 @@\n     differs 0644 1\n    -port 80\n    +listen 80\n     <pillar>\n",
    );
    expect(text(report)).toMatch(/\+placeholder-cmd-run.*\+folder\/added/s);
    expect(report.notVerified).toEqual([]);
  });

  test("compiles each environment of the top file from its own folder", async () => {
    const report = await changing(
      {
        "salt/base/top.sls": "base: {'*': [web]}\ndev: {'*': [tools]}\nqa: {'*': [web]}\n",
        "salt/base/web.sls": state("base-web", "same"),
        "salt/dev/web.sls": state("dev-web"),
        "salt/dev/tools.sls": `include:\n  - base: web\n${state("tools")}`,
      },
      { release, stateRoots: ["salt/base"] },
    );
    const applying = report.profiles[0].differences.map(({ state, applying }) => [state.id, ...applying]);
    expect(applying.sort()).toEqual([
      ["dev-web", "dev:web"],
      ["tools", "top.sls", "dev:tools"],
    ]);
  });
});

test("without deriving, it names each range that is hidden, and passes nothing", async () => {
  const report = await changing(HIDDEN, { derive: false });
  expect(report.outcome).toBe("nothing-verified");
  expect(report.changedLines).toEqual({ rendered: 0, total: 22 });
  expect(ranges(report)).toMatchInlineSnapshot(`
    [
      "pillar/db.sls:1-1 Salt reads it for no profile",
      "salt/flag.sls:5-5 it needs a profile where \`app.get('tls')\` (line 2) is true",
      "salt/inline.sls:3-3 it needs a profile where \`pillar.get('tier') == 'gold'\` (line 3) is true",
      "salt/lacks.sls:3-3 Rendering SLS 'base:lacks' failed: Jinja variable 'salt.utils.optsdict.DictProxy object' has no attribute 'db'; line 3",
      "salt/lib.jinja:4-4 no profile calls the macro \`made\`",
      "salt/loop.sls:4-4 it needs a profile where \`for name, user in pillar.get('users', {}).items()\` (line 1) takes a turn",
      "salt/map.jinja:3-3 no profile picks \`RedHat\`",
      "salt/opaque.sls:4-4 it needs a profile where \`salt['cmd.run']('uname') == 'Plan9'\` (line 1) is true",
      "salt/os.sls:4-4 it needs a profile where \`grains.os_family == 'RedHat' and grains.osmajorrelease >= 9\` (line 1) is true",
      "salt/role.sls:4-4 it needs a profile where \`'db' in grains.get('roles', [])\` (line 1) is true",
      "salt/skip.sls:5-5 it needs a profile where \`not pillar.get('all')\` (line 2) is false",
    ]
  `);
});

test("finds what does not load in a branch that no given profile takes", async () => {
  const files = {
    "salt/a.sls": under("if grains.os == 'Fedora'", state("a")),
    "salt/typo.sls": under("if pillar.get('on')", state("typo", "{{ pillar.db.OLD }}")),
  };
  const report = await against(files, {
    "salt/a.sls": files["salt/a.sls"].replace("OLD", "[a"),
    "salt/typo.sls": files["salt/typo.sls"].replace("db", "bd"),
  });
  expect(lines(report)).toEqual(["!broken a", "!broken typo"]);
});

test("a changed test is tried for both of its values, and one that means the same is no difference", async () => {
  const file = (id, test) => under(`if ${test}`, state(id));
  const report = await against(
    { "salt/a.sls": file("a", "grains.os == 'CentOS'"), "salt/b.sls": file("b", "pillar.get('on')") },
    { "salt/a.sls": file("a", "grains.os == 'Rocky'"), "salt/b.sls": file("b", "salt['pillar.get']('on')") },
  );
  expect(lines(report)).toEqual(["!added a", "!removed a"]);
  expect(report.notVerified).toEqual([]);
});

test("reaches what a change affects in other branches, and the other outcome of a test", async () => {
  const onRedHat = (body) => under("if grains.os_family == 'RedHat'", body);
  const cases = {
    "salt/set.sls": [`{% set p = 1 %}\n${onRedHat(state("set", "{{ p }}"))}`, "set p", "set q"],
    "salt/guard.sls": [under("if grains.os_family == 'Debian'", state("guard")), /\{%.*\n/g, ""],
    "salt/filter.sls": [under("for n in [1]", state("filter")), "[1]", "[1] if grains.os == 'Debian'"],
    "salt/space.sls": [`${onRedHat(state("space"))}${state("next")}`, "{% endif %}", "{%- endif -%}"],
    "salt/defaults.yaml": ["port: 1\n", "port", "listen"],
    "salt/top.sls": ["base:\n  'min*':\n    - plain\n", "min*", "*"],
    "pillar/a.sls": ["a: 1\nb: 2\n", "a: 1\n", ""],
  };
  const files = {
    ...Object.fromEntries(Object.entries(cases).map(([path, [before]]) => [path, before])),
    "pillar/top.sls": "base: {'*': [a]}",
    "salt/plain.sls": state("plain"),
    "salt/gone.sls": "",
    "salt/includes.sls": onRedHat("include: [gone]\n"),
    "salt/data.sls": `{% import_yaml 'defaults.yaml' as d %}\n${onRedHat(state("data", "{{ d.port }}"))}`,
    "salt/key.sls": onRedHat(state("key", "{{ pillar.a }}")),
  };
  const changes = Object.entries(cases).map(([path, [before, from, to]]) => [path, before.replace(from, to)]);
  const report = await against(files, { ...Object.fromEntries(changes), "salt/gone.sls": null });
  expect(lines(report)).toEqual([
    "!added guard",
    "!added plain",
    ...["data", "includes", "key", "set", "space"].map((name) => `!broken ${name}`),
    "!pillar a",
    "!removed filter",
  ]);
});

test("finds a system that the tables of a tree have", async () => {
  const table =
    "salt['grains.filter_by'](salt['grains.filter_by']({'CentOS': {8: 'x'}}, grain='os'), grain='osmajorrelease')";
  const report = await changing({ "salt/a.sls": `{% set a = ${table}.upper() %}\n${state("a")}` });
  expect(report.profiles[1].derived.grains).toMatchObject({ os: "CentOS", osmajorrelease: 8 });
  expect(lines(report)).toEqual(["!argument a v"]);
});

test("a read that means the same is no difference, though the tree lacks its key", async () => {
  const report = await against(
    { "salt/a.sls": state("a", "{{ pillar['zz'] }}") },
    { "salt/a.sls": state("a", "{{ salt['pillar.get']('zz') }}") },
  );
  expect([report.outcome, report.notVerified]).toEqual(["same", []]);
});

test("applies how a master config merges pillar, and compares scripts and other served files", async () => {
  const files = {
    master: "pillar_merge_lists: false\n",
    "pillar/top.sls": "base: {'*': [a, b]}",
    "pillar/a.sls": "l: [1]",
    "pillar/b.sls": "l: [2]",
    "salt/a.sls":
      "s:\n  cmd.script: [source: salt://s.j2, template: jinja, port: 5]\nr:\n  pkgrepo.managed: [key_url: salt://k]\n",
    "salt/s.j2": "{{ port | default(80) }}\n",
    "salt/k": "old\n",
  };
  const report = await against(files, {
    master: "pillar_merge_lists: true\n",
    "salt/s.j2": "80\n",
    "salt/k": "new\n",
  });
  expect(lines(report)).toEqual(["!file r salt/k", "!file s salt/s.j2", "!pillar l"]);
});

test("counts a master config, and lists no file that did not change", async () => {
  const report = await changing(
    {
      "etc/salt/master": "interface: 127.0.0.1\ntimeout: OLD\n",
      "salt/map.jinja": "{% set a = 1 %}{# OLD #}\n",
      "salt/good.sls": "{% import 'map.jinja' as map %}\n",
      "salt/bad.sls": "{% import 'map.jinja' as map %}{{ nothing }}\n",
    },
    { derive: false },
  );
  expect(ranges(report)).toEqual(["etc/salt/master:2-2 verify does not apply this setting"]);
  expect(report.changedFiles).toEqual({ compiled: 1, total: 2 });
});

test("masks neither the tree's own words nor Salt's", async () => {
  const report = await changing(
    {
      "pillar/top.sls": "base: {'*': [a]}",
      "pillar/a.sls": "words: [docker, attribute, object, base, failed]\nsecret: hunter22",
      "salt/a.sls": state("a", "OLD {{ pillar.docker_containers }}"),
      "salt/b.sls": state("b", "OLD {{ pillar[pillar.secret] }}"),
    },
    { derive: false },
  );
  expect(report.notVerified.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^Rendering SLS 'base:a' failed: .* object' has no attribute 'docker_containers'/),
    expect.stringMatching(/has no attribute '<pillar>'/),
  ]);
});
