import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { occurrencesOfFile } from "../../src/model/occurrences/file-occurrences.ts";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { tree } from "../cli/support.ts";
import { apply, MAIN } from "../patterns/support.ts";

const FILE = { "salt/w/f.conf": "text\n" };
const RENAME = { from: "w/f.conf", to: "v/g.conf" };
const call = (name, ...args) => `s:\n  ${name}:\n${args.map((each) => `    - ${each}\n`).join("")}`;
const move = (given, options = RENAME, settings = {}) =>
  apply(
    "move-file",
    { ...FILE, ...(typeof given === "string" ? { [MAIN]: given } : given) },
    options,
    settings,
  );

test.each([
  call("file.managed", "source: salt://w/f.conf"),
  call("file.managed", "source:\n      - salt://w/none\n      - salt://w/f.conf: md5=0"),
  call("file.managed", "source: https://example.com/f", "source_hash: salt://w/f.conf"),
  call("file.managed", "names:\n      - /a:\n        - source: salt://w/f.conf"),
  call("file.managed", "source: salt://w/f.conf?saltenv=base"),
  call("file.managed", "source: salt:///w/f.conf"),
  call("file.managed", "source: salt://./w/f.conf"),
  call("file.managed", "source: salt://|w/f.conf"),
  call("file.append", "sources: [salt://w/f.conf]"),
  call("file.patch", "source: 'salt://w/f.conf'"),
  call("cmd.script", "name: salt://w/f.conf --quiet"),
  call("pkg.installed", "sources:\n      - p: salt://w/f.conf"),
  call("pkgrepo.managed", "key_url: salt://w/f.conf"),
  call("pip.installed", "requirements: salt://w/f.conf"),
  call("git.latest", "identity: salt://w/f.conf"),
  call("netconfig.managed", "template_name: salt://w/f.conf"),
  call("module.run", "cp.get_file:\n      - salt://w/f.conf\n      - /tmp/f"),
  `salt://w/f.conf: cmd.script\n${call("test.nop", "require:\n      - cmd: salt://w/f.conf")}`,
  `salt://w/f.conf: file.cached\n${call("test.nop", "require:\n      - salt://w/f.conf")}`,
  "{% set text = salt['cp.get_file_str']('salt://w/f.conf') %}\n",
  "{% if salt['slsutil.file_exists']('w/f.conf') %}\ns: test.nop\n{% endif %}\n",
  "{% import_text 'w/f.conf' as text %}\r\ns: test.nop",
  `{% set name = 'w/f.conf' %}\n${call("file.managed", "source: salt://{{ name }}")}`,
])("follows %j", async (text) => {
  const { files, said } = await move(text);
  expect(said).toEqual([]);
  expect(files[MAIN]).toBe(text.replaceAll("w/f.conf", "v/g.conf"));
  expect([files["salt/w/f.conf"], files["salt/v/g.conf"]]).toEqual([undefined, "text\n"]);
});

test.each([
  ["salt://w/f.conf", "salt://v/g.conf", "v/g.conf"],
  ["w//f.conf", "v/", "v/f.conf"],
  ["w/f.conf", "salt://", "f.conf"],
  ["w/", "v/x.d/", "v/x.d/f.conf"],
  ["w/f.conf", "w/a b: #c.conf", "w/a b: #c.conf"],
])("moves %s to %s", async (from, to, location) => {
  const { files, said } = await move(call("file.managed", 'source: "salt://w/f.conf"'), { from, to });
  expect(said).toEqual([]);
  expect(files[MAIN]).toBe(call("file.managed", `source: "salt://${location}"`));
  expect(files[`salt/${location}`]).toBe("text\n");
});

test("a folder's files can move up into its parent", async () => {
  const given = { [MAIN]: call("file.managed", "source: salt://w/d/x"), "salt/w/d/x": "" };
  expect((await move(given, { from: "w/d", to: "w" })).text).toBe(call("file.managed", "source: salt://w/x"));
});

test("the moved file's own loads go on finding their files", async () => {
  const { files, said } = await move(
    {
      [MAIN]: "{% from 'w/map.jinja' import a, b %}\n",
      "salt/w/map.jinja": "{% import_text './f.conf' as a %}\n{% import_text tpldir ~ '/f.conf' as b %}\n",
    },
    { from: "w/map.jinja", to: "w/lib/map.jinja" },
  );
  expect(said).toEqual([]);
  expect(files["salt/w/lib/map.jinja"]).toBe(
    "{% import_text '../f.conf' as a %}\n{% import_text 'w/f.conf' as b %}\n",
  );
});

test("an SLS moves as with move-sls, and one that is only imported can stop being one", async () => {
  const given = {
    [MAIN]: "{% import 'w/map.sls' as m %}\ninclude: [w.b]\n",
    "salt/w/b.sls": "",
    "salt/w/map.sls": "",
  };
  expect((await move(given, { from: "w/b.sls", to: "w/c.sls" })).text).toContain("[w.c]");
  expect((await move(given, { from: "w/map.sls", to: "w/map.jinja" })).text).toContain("'w/map.jinja'");
  expect((await move(given, { from: "w/b.sls", to: "w/b.jinja" })).said).toContain("warning no-sls-name");
});

test("--pillar leaves the state tree's file of that name alone", async () => {
  const load = "{% import_text 'w/f.conf' as text %}\n";
  const pillar = { "pillar/top.sls": "base:\n  '*': [p]\n", "pillar/p.sls": load, "pillar/w/f.conf": "" };
  const { files, said } = await move({ [MAIN]: load, ...pillar }, { ...RENAME, pillar: true });
  expect(said).toEqual([]);
  expect([files[MAIN], files["pillar/p.sls"]]).toEqual([load, load.replace("w/f", "v/g")]);
  expect(files).toMatchObject({ ...FILE, "pillar/v/g.conf": "" });
});

const recurse = (source) => ({
  [MAIN]: call("file.recurse", `source: salt://${source}`),
  "salt/v/x": "",
  "salt/w/x": "",
});

test.each([
  ["out of a delivered folder", recurse("w"), "matches-change"],
  ["into one", recurse("v/"), "matches-change"],
  ["within one", recurse("w"), "matches-change", { from: "w/f.conf", to: "w/g.conf" }],
  ["a folder onto one", recurse("v"), "matches-change", { from: "w/d", to: "v" }, { "salt/w/d/y": "" }],
  [
    "out of one that Jinja may name",
    recurse("{{ grains.id }}/d"),
    "templated-reference",
    { from: "w/d/y", to: "y" },
    { "salt/w/d/y": "" },
  ],
  [
    "a file that a name may be",
    call("file.managed", "source: salt://w/{{ grains.id }}.conf"),
    "templated-reference",
  ],
  [
    "one after an unknown base",
    call("file.managed", "source: {{ pillar.base }}/f.conf"),
    "possible-reference",
  ],
  ["one that a script names", { "build.sh": "cp $ROOT/w/f.conf out\n" }, "possible-reference"],
  [
    "one that a script reads in every folder",
    { "build.sh": 'cat "$d/version"\n' },
    "possible-reference",
    { from: "w/version", to: "w/v" },
    { "salt/w/version": "" },
  ],
  ["one that Python names", { "salt/_modules/m.py": "join(base, 'f.conf')\n" }, "possible-reference"],
  [
    "one that is looked for upwards",
    "{% set p = salt['slsutil.findup']('w', 'f.conf') %}\n",
    "matches-change",
  ],
  ["one that is listed", "{% set p = salt['cp.list_master'](prefix='w/f') %}\n", "matches-change"],
  [
    "what defaults.get reads",
    "{% set p = salt['defaults.get']('w:k') %}\n",
    "matches-change",
    { from: "w/defaults.yaml", to: "w/d.yaml" },
    { "salt/w/defaults.yaml": "k: 1\n" },
  ],
  ["out of a root that is delivered", recurse(""), "matches-change"],
  [
    "within a folder that a URL names",
    "{% do salt['cp.get_dir']('salt://w', '/d') %}\n",
    "matches-change",
    { from: "w/f.conf", to: "w/g.conf" },
  ],
  [
    "to an earlier source of a list",
    call("file.managed", "source:\n      - salt://v/{{ grains.id }}.conf\n      - salt://x"),
    "templated-reference",
  ],
  [
    "one that a command names beside a URL",
    call("cmd.run", "name: get salt://x; cat /srv/salt/w/f.conf"),
    "possible-reference",
  ],
  [
    "one whose URL seems to end at a space",
    call("pkgrepo.managed", "key_url: salt://w/a b"),
    "possible-reference",
    { from: "w/a b", to: "c" },
    { "salt/w/a b": "" },
  ],
  ["one that Mako includes", { "salt/w/t.mako": '<%include file="f.conf"/>' }, "possible-reference"],
  [
    "a module",
    { "salt/_modules/m.py": "" },
    "found-by-place",
    { from: "_modules/m.py", to: "_modules/n.py" },
  ],
  [
    "a template that is given its tpldir",
    call("file.managed", "source: salt://w/t.j2", "template: jinja", "context: {tpldir: w}"),
    "templated-reference",
    { from: "w/t.j2", to: "v/t.j2" },
    { "salt/w/t.j2": "{% include './f.conf' %}" },
  ],
])("it is unsafe to move %s", async (_, given, code, options = RENAME, more = {}) => {
  const { files, said } = await move(
    { ...(typeof given === "string" ? { [MAIN]: given } : given), ...more },
    options,
  );
  expect(said.toSorted()).toEqual(["error unsafe", `warning ${code}`]);
  expect(Object.keys(files).filter((path) => path.startsWith(`salt/${options.from}`))).toHaveLength(1);
});

test.each([
  "{% set all = salt['cp.list_states']() %}{% if 'w.x' in all %}{% endif %}\n",
  "{% set k = salt['defaults.get']('w:k') %}\n",
  call("file.managed", "name: {{ pillar.etc }}/w/f.conf"),
])("%j does not hold a move up", async (text) => {
  const { files, said } = await move({ [MAIN]: text, "salt/w/defaults.yaml": "k: 1\n" });
  expect([said, files[MAIN], files["salt/v/g.conf"]]).toEqual([[], text, "text\n"]);
});

test("warns of a template that prints its own URL", async () => {
  const { files, said } = await move({
    [MAIN]: call("file.managed", "source: salt://w/f.conf", "template: jinja"),
    "salt/w/f.conf": "# From {{ source }}\n",
  });
  expect([said, files["salt/v/g.conf"]]).toEqual([["warning source-printed"], "# From {{ source }}\n"]);
});

test.each([
  [call("cmd.script", "name: salt://w/f.conf --quiet"), "v/a b"],
  [call("pkgrepo.managed", "key_url: salt://w/f.conf"), "v/a,b"],
])("withholds %j where %j would cut the URL short", async (text, to) => {
  const { files, said } = await move(text, { from: "w/f.conf", to });
  expect([said, files[MAIN]]).toEqual([["error broken-reference"], text]);
});

describe("files_switch", () => {
  const STATES = "salt/w/sub/init.sls";
  const formula = (args, ...files) => ({
    "salt/w/libtofs.jinja":
      "{% macro files_switch(source_files, lookup=None, use_subpath=False) %}{% endmacro %}",
    [STATES]: `{% from 'w/libtofs.jinja' import files_switch with context %}\n${call("file.managed", `source: {{ files_switch(${args}) }}`)}`,
    ...Object.fromEntries(files.map((file) => [`salt/w/${file}`, ""])),
  });
  const inW = (from, to) => ({ from: `w/${from}`, to: `w/${to}` });

  test.each([
    ["['x', '/a.conf']", "files/default/a.conf", "files/default/etc/b.conf", "['x', '/etc/b.conf']"],
    ["source_files=['a.conf']", "files/RedHat/a.conf", "files/RedHat/b.conf", "source_files=['b.conf']"],
    [
      "['a.conf'], use_subpath=True",
      "sub/files/default/a.conf",
      "sub/files/default/b",
      "['b'], use_subpath=True",
    ],
    ["['a.conf']", "sub/files/default/a.conf", "sub/files/default/b", "['a.conf']"],
  ])("(%s), when %s becomes %s", async (args, from, to, expected) => {
    const { files, said } = await move(formula(args, from), inW(from, to));
    expect([said, files[STATES]]).toEqual([[], formula(expected)[STATES]]);
  });

  test("a folder that it finds", async () => {
    const { files, said } = await move(
      formula("['d']", "files/default/d/a"),
      inW("files/default/d", "files/default/e"),
    );
    expect([said, files[STATES]]).toEqual([[], formula("['e']")[STATES]]);
  });

  test("the names and the folder that pillar gives it", async () => {
    const text = "w:\n  tofs:\n    dirs: {files: alt}\n    source_files:\n      conf:\n        - a.conf\n";
    const pillar = { "pillar/top.sls": "base:\n  '*': [p]\n", "pillar/p.sls": text };
    const given = { ...formula("['x'], 'conf'", "alt/default/a.conf"), ...pillar };
    const { files, said } = await move(given, inW("alt/default/a.conf", "alt/default/b.conf"));
    expect([said, files["pillar/p.sls"]]).toEqual([
      ["warning pillar-changes"],
      text.replace("a.conf", "b.conf"),
    ]);
  });

  test.each([
    ["out of its folders", "files/default/a", "a"],
    ["to another switch", "files/default/a", "files/Debian/a"],
    ["away from a namesake", "files/default/a", "files/default/b", "files/RedHat/a"],
    ["to the name of another switch's file", "files/default/a", "files/default/b", "files/RedHat/b"],
    ["to where it is found first", "files/other", "files/RedHat/a", "files/default/a"],
  ])("it is unsafe to move a file %s", async (_, from, to, ...others) => {
    const { said } = await move(formula("['a']", from, ...others), inW(from, to));
    expect(said.toSorted()).toEqual(["error unsafe", "warning matches-change"]);
  });

  test("is among a file's occurrences", () => {
    const given = {
      ...formula("['a.conf', grains.id ~ '.conf']", "files/default/a.conf"),
      "salt/top.sls": "base:\n  '*': [a]\n",
      [MAIN]:
        call("file.managed", "source: salt://w/files/default/a.conf") +
        call("file.recurse", "source: salt://{{ x }}/files").replace("s:", "t:"),
    };
    const { certain, possible } = occurrencesOfFile(
      new SaltTree(memoryStore(given)),
      "salt/w/files/default/a.conf",
    );
    const shown = (some) =>
      some.map(({ path, start, end, via }) => `${via} ${given[path].slice(start, end)}`).sort();
    expect(shown(certain)).toEqual(["file ", "files_switch a.conf", "source w/files/default/a.conf"]);
    expect(shown(possible)).toEqual(["files_switch grains.id ~ '.conf'", "source salt://{{ x }}/files"]);
  });
});

test.each([
  ["move-file", { from: "w/f.cnof", to: "x" }, "Try w/f.conf"],
  ["move-file", { from: "salt/w/f.conf", to: "salt/x" }, "Name both from the root, as in w/f.conf"],
  ["move-file", { from: "w/f.conf", to: "../x" }, "is not a path under the root"],
  ["move-file", { from: "w/f.conf", to: "/srv/x" }, "is not a path under the root"],
  ["move-file", { from: "https://w/f.conf", to: "x" }, "is not a path under the root"],
  ["move-file", { from: "w/f.conf?saltenv=dev", to: "x" }, "has a query"],
  ["move-file", { from: "w/f.conf", to: "{{ x }}" }, "Choose another name"],
  ["move-file", { from: "w/f.conf", to: "salt://w/f.conf" }, "the same path"],
  ["move-file", { from: "w/f.conf", to: "w/" }, "is in w/ already"],
  ["move-sls", { from: "w/f.conf", to: "w/g.conf" }, "apply move-file --from w/f.conf --to w/g.conf"],
  ["move-sls", { from: "salt://w/f.conf", to: "x" }, "use move-file"],
])("%s rejects %j", async (name, options, message) => {
  await expect(apply(name, { ...FILE, [MAIN]: "" }, options)).rejects.toThrow(message);
});

test.each(["v/x", "v", "v/x/y"])("refuses %s, which is taken", async (to) => {
  const { said, files } = await move({ "salt/v/x": "" }, { from: "w/f.conf", to }, { unsafe: true });
  expect([said, files["salt/w/f.conf"]]).toEqual([["error name-taken"], "text\n"]);
});

test("a binary file keeps its bytes and its mode, and a second run has nothing to do", () => {
  const { root, run } = tree({
    "salt/top.sls": "base:\n  '*': [a]\n",
    [MAIN]: call("cmd.script", "source: salt://w/tool"),
    "salt/w/tool": "",
  });
  const bytes = Buffer.from([0x7f, 0, 0xff, 0xfe, 13, 10]);
  writeFileSync(join(root, "salt/w/tool"), bytes);
  chmodSync(join(root, "salt/w/tool"), 0o751);
  const command = ["apply", "move-file", "--from", "w/tool", "--to", "bin/tool"];
  expect([run(command).status, run(command).status]).toEqual([0, 0]);
  const moved = join(root, "salt/bin/tool");
  expect([readFileSync(moved), statSync(moved).mode & 0o777]).toEqual([bytes, 0o751]);
  expect(existsSync(join(root, "salt/w"))).toBe(false);
});
