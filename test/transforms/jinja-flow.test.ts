import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";

function applied(files, command) {
  const all = { "top.sls": "base:\n  '*': [a]\n", ...files };
  const { run, read } = tree(
    Object.fromEntries(Object.entries(all).map(([path, text]) => [`salt/${path}`, text])),
  );
  const { status, stderr } = run(["apply", ...command.split(/ (?=--)|(?<=--\w+) /)]);
  return {
    status,
    codes: stderr.match(/(?<=\[)[a-z-]+(?=\]$)/gm) ?? [],
    read: (path) => read(`salt/${path}`),
  };
}

const LAYOUT =
  "/etc/a:\n  file.managed:\n    - contents: c\n    {%- block args %}\n    - mode: '0644'\n    {%- endblock %}\n";
const CHILD = "{% extends 'layout.jinja' %}\n{% block args %}\n    - user: www\n{%- endblock %}\n";

test.each([
  "remove-arg --function file.managed --arg mode",
  "remove-arg --function file.managed --arg user",
  "set-arg --function file.managed --arg user --value app",
])("%s leaves a call whose block another template fills, and says so", (command) => {
  const { codes, read } = applied({ "layout.jinja": LAYOUT, "a.sls": CHILD }, command);
  expect([codes, read("layout.jinja"), read("a.sls")]).toEqual([["inherited-block"], LAYOUT, CHILD]);
});

const STATES = "{% block one %}\ngone: test.nop\n{% endblock %}\nother:\n  test.nop:\n    - order: 1\n";
const HEIR = "{% extends 'layout.jinja' %}\n{% block one %}\nmine: test.nop\n{% endblock %}\n";

test.each([
  ["gone", ["dangling-reference"]],
  ["mine", []],
])("a requisite on %s is held to the block that is printed", (id, codes) => {
  const files = { "layout.jinja": STATES, "a.sls": HEIR };
  expect(applied(files, `add-item --id other --arg require --value test: ${id}`).codes).toEqual(codes);
});

test("an edit to a block says which template it does not reach", () => {
  const files = { "layout.jinja": LAYOUT, "a.sls": CHILD };
  const { codes, read } = applied(files, "replace --from 0644 --to 0640");
  expect([codes, read("layout.jinja")]).toEqual([["inherited-block"], LAYOUT.replace("0644", "0640")]);
});

const child = (name, text) => `{% extends 'layout.jinja' %}\n{% block ${name} %}${text}{% endblock %}\n`;
const withValue = (value) => `one:\n  test.nop:\n    - x: ${value}\n`;
const LIKE_STATES = "\n        x:\n          file.managed:\n            - mode: 644\n";
const inContents = (tag) => `/a:\n  file.managed:\n    - contents: |\n${tag}\n`;
const WORD = { "layout.jinja": withValue("{% block x %}{% endblock %}"), "a.sls": child("x", "old") };
const TEXT = { "layout.jinja": inContents("{% block x %}{% endblock %}"), "a.sls": child("x", LIKE_STATES) };

test.each([
  ["replace --from old --to new #x", WORD, "misprinted-value"],
  ["replace --from old --to new: x", WORD, "misprinted-value"],
  [
    "replace --from old --to no",
    { "a.sls": `{% macro m() %}old{% endmacro %}\n${withValue("{{ m() }}")}` },
    "misprinted-value",
  ],
  ["add-arg --function file.managed --arg user --value a", TEXT, "captured-states"],
  ["lint-fix", TEXT, "captured-states"],
  [
    "quote-file-modes",
    {
      "a.sls": `{% macro m() %}${LIKE_STATES}{% endmacro %}\n${inContents("        # a\n        {{ m() }}")}`,
    },
    "captured-states",
  ],
  [
    "move-sls --from z --to y",
    {
      "layout.jinja": "include:\n  - {% block x %}q{% endblock %}\n",
      "a.sls": child("x", "z"),
      "z.sls": "z: test.nop\n",
    },
    "templated-reference",
  ],
  [
    "remove-state --id one",
    { "a.sls": `${withValue("{% block v %}a{% endblock %}")}{{ self.v() }}: test.nop\n` },
    "side-effect",
  ],
  [
    "set-key --key app:port --value 3",
    {
      "../pillar/top.sls": "base: {'*': [p]}\n",
      "../pillar/layout.jinja": "app:\n{% block x %}{% endblock %}\n",
      "../pillar/p.sls": child("x", "\n  port: 1\n"),
    },
    "hidden-key",
  ],
])("%s changes nothing where a block or a macro would spoil it", (command, files, code) => {
  const { codes, read } = applied(files, command);
  expect(codes).toContain(code);
  expect(Object.keys(files).map(read)).toEqual(Object.values(files));
});

test("a rename reaches the default of a block that is not printed", () => {
  const layout =
    "one: test.nop\n{% block x %}\ntwo:\n  test.nop:\n    - require:\n      - test: one\n{% endblock %}\n";
  const { read } = applied(
    { "layout.jinja": layout, "a.sls": child("x", "\n") },
    "rename-id --from one --to uno",
  );
  expect(read("layout.jinja")).toContain("- test: uno");
});

test("a block in a loop reads the variable of the top level, so that stays", () => {
  const rest = "{% for v in [7] %}\n{% block t %}\ntwo{{ v }}: test.nop\n{% endblock %}\n{% endfor %}\n";
  const { read } = applied(
    { "a.sls": `{% set v = 1 %}\n${withValue("{{ v }}")}${rest}` },
    "remove-state --id one",
  );
  expect(read("a.sls")).toBe(`{% set v = 1 %}\n${rest}`);
});

test("a call above a block of whole states is edited", () => {
  const files = {
    "layout.jinja": `${withValue("1")}{% block x %}{% endblock %}\n`,
    "a.sls": child("x", "\ntwo: test.nop\n"),
  };
  const { codes, read } = applied(files, "add-arg --id one --arg y --value 2");
  expect([codes, read("layout.jinja").includes("- y: 2")]).toEqual([[], true]);
});

test("a block stays when its last line goes", () => {
  const { read } = applied({ "a.sls": LAYOUT }, "remove-arg --function file.managed --arg mode");
  expect(read("a.sls")).toBe(LAYOUT.replace("    - mode: '0644'\n", ""));
});

const loop = (control) =>
  `{% for s in ['web', 'db'] %}\n{{ s }}:\n  service.running:\n    - reload: False\n${control}{% endfor %}\n`;

const CUT = "  {% if s == 'web' %}\n  {% continue %}\n  {% endif %}\n";

test.each([
  ["add-arg --function service.running --arg enable --value True", `${CUT}    - order: 1\n`],
  [
    "add-arg --function service.running --arg enable --value True",
    "  {% if s == 'web' %}\n    - order: 1\n  {% continue %}\n  {% endif %}\n",
  ],
  ["set-arg --function service.running --arg enable --value True", `${CUT}    - enable: False\n`],
])("%s writes above a continue, so that every turn gets it", (command, lines) => {
  const { codes, read } = applied({ "a.sls": loop(lines) }, command);
  expect(codes).toEqual([]);
  expect(read("a.sls").split("{% continue")[0]).toMatch(/^ {4}- enable: True$/m);
});

test.each([
  ["add-item --function service.running --arg l --value 2", `${CUT}    - l:\n      - 1\n`, "loop-control"],
  ["remove-key --key context:a", `    - context:\n        a: 1\n${CUT}        b: 2\n`, "loop-control"],
  ["add-arg --function service.running --arg order --value 2", `${CUT}    - order: 1\n`, "some-branches"],
])("%s says that a continue skips some lines", (command, lines, code) => {
  const { codes, read } = applied({ "a.sls": loop(lines) }, command);
  expect(codes).toContain(code);
  expect(read("a.sls")).toBe(loop(lines));
});

test("a call that a continue may cut short can still be renamed", () => {
  const text = loop(`${CUT}    - order: 1\n`);
  const { read } = applied({ "a.sls": text }, "rename-arg --function service.running --arg order --to prio");
  expect(read("a.sls")).toBe(text.replace("order", "prio"));
});

test("a break after a call is no obstacle", () => {
  const { codes, read } = applied(
    { "a.sls": loop("{% break %}\n") },
    "add-arg --function service.running --arg enable --value True",
  );
  expect([codes, read("a.sls")]).toEqual([[], loop("    - enable: True\n{% break %}\n")]);
});

const COMMON = "{% set common %}\n    - enable: False\n{%- endset %}\n";

test.each([COMMON, "{% from 'lib.jinja' import common %}\n"])(
  "the arguments in a variable count: %j",
  (head) => {
    const text = `${head}web:\n  service.running:\n    - name: nginx\n    {{- common }}\n`;
    const { read } = applied(
      { "a.sls": text, "lib.jinja": COMMON },
      "add-arg --function service.running --arg enable --value True",
    );
    expect(read("a.sls")).toBe(text);
  },
);

const TEMPLATED = {
  "a.sls":
    "/a:\n  file.managed:\n    - source: salt://a.conf\n    - template: jinja\n    - port: 1\n    - context:\n        host: h\n",
  "a.conf": "{{ host }}:{{ port }}\n{{ host }}\n",
  "b.sls": "h:\n  host.present:\n    - ip: 127.0.0.1\n",
};

test.each([
  ["remove-arg --function file.managed --arg port", "undefined-name"],
  ["rename-arg --function file.managed --arg port --to bind", "undefined-name"],
  ["set-arg --function file.managed --arg context --value {x: 1}", "undefined-name"],
  ["rename-function --function file.managed --to file.symlink", "missing-argument"],
  ["add-arg --function host.present --arg bogus --value 1", "unknown-argument"],
])("%s warns of the mistake that it makes", (command, code) => {
  const { status, codes } = applied(TEMPLATED, command);
  expect([status, codes.filter((each) => each === code)]).toEqual([0, [code]]);
});

test("a requisite that is not a list is withheld", () => {
  const text = "nginx: pkg.installed\nweb:\n  service.running: []\n";
  const { status, codes, read } = applied(
    { "a.sls": text },
    "add-arg --function service.running --arg require --value pkg: nginx",
  );
  expect([status, codes, read("a.sls")]).toEqual([3, ["invalid-requisite"], text]);
});

const LOADED = {
  "map.jinja": "{% set m = {'x': 1} %}\n",
  "a.sls": "{% set got = salt['jinja.load_map']('map.jinja', 'm') %}\na{{ got.x }}: test.nop\n",
};

test("a file that jinja.load_map is given moves with that call, and keeps the name that it asks for", () => {
  expect(applied(LOADED, "move-file --from map.jinja --to lib/map.jinja").read("a.sls")).toContain(
    "('lib/map.jinja', 'm')",
  );
  const { status, read } = applied(LOADED, "rename-var --from m --to n");
  expect([status, read("map.jinja")]).toEqual([3, LOADED["map.jinja"]]);
});

test("a string of further lines does not go with the argument above it", () => {
  const text =
    "{% set extra = '\\n    - timeout: 3' %}\na:\n  cmd.run:\n    - name: x\n    - runas: root\n    {{- extra }}\n";
  expect(applied({ "a.sls": text }, "remove-arg --function cmd.run --arg runas").read("a.sls")).toContain(
    "{{- extra }}",
  );
  expect(applied({ "a.sls": text }, "add-arg --function cmd.run --arg timeout --value 9").codes).toEqual([
    "hidden-arguments",
  ]);
});

const MACRO =
  "pk: test.nop\n{% macro m() %}\nconf:\n  file.managed:\n    - name: /etc/x\n    - require:\n      - test: pk\n{% endmacro %}\n";

test.each([
  "{{ m() | trim }}",
  "{{ m() | replace('conf', 'site') }}",
  "{{ m() ~ '' }}",
  "{{ [m()] | join }}",
  "{{ m() | load_yaml | yaml(False) }}",
  "{% load_yaml as data %}\n{{ m() }}\n{% endload %}\n{{ data | yaml(False) }}",
  "{% set body %}\n{{ m() }}\n{% endset %}\n{{ body }}",
])("the states that %j prints are edited as states", (printed) => {
  const after = (command) => {
    const { codes, read } = applied({ "a.sls": `${MACRO}${printed}\n` }, command);
    expect(codes).toEqual([]);
    return read("a.sls");
  };
  expect(after("rename-id --from pk --to base")).toContain("      - test: base\n");
  expect(after("add-arg --function file.managed --arg user --value root")).toContain("    - user: root\n");
  expect(after("replace --from /etc/x --to /etc/y #z")).toContain("    - name: '/etc/y #z'\n");
});

const looped = (above, below) =>
  `{% for n in ['a', 'b'] %}\n${above}{% if n == grains.id %}{% continue %}{% endif %}\n${below}{% endfor %}\n`;

test.each([
  [
    "add-item --function pkg.installed --arg pkgs --value vim",
    looped("{{ n }}:\n  pkg.installed:\n    - pkgs:\n      - git\n", "      - vim\n"),
    "some-branches",
  ],
  [
    "add-item --id f-* --arg require --value test: g-{{ n }}",
    looped("f-{{ n }}: test.nop\n", "g-{{ n }}: test.nop\n"),
    "dangling-reference",
  ],
  [
    "rewrite --match file.managed: [{replace: false}, $$$R] --to file.exists: [$$$R]",
    looped("/{{ n }}:\n  file.managed:\n    - user: root\n", "    - replace: false\n"),
    "no-match",
  ],
])("%s does not count on the lines below a continue", (command, text, code) => {
  expect(applied({ "a.sls": text }, command).codes).toEqual([code]);
});

test("a requisite on a state that its own turn never prints is reported", () => {
  const text =
    "{% for n in ['a', 'b'] %}\nf-{{ n }}: test.nop\n{% if n != 'b' %}\ng-{{ n }}: test.nop\n{% endif %}\n{% endfor %}\n";
  const { codes } = applied({ "a.sls": text }, "add-item --id f-* --arg require --value test: g-{{ n }}");
  expect(codes).toEqual(["dangling-reference"]);
});

test.each([
  ["app:a", "other:a"],
  ["other:c", "app:c"],
])("%s is not moved across a continue", (from, to) => {
  const pillar = looped("app:\n  a: 1\n  k: 1\n", "  b: 2\nother:\n  c: 3\n  d: 4\n");
  const { run, read } = tree({
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": pillar,
    "salt/a.sls": `s:\n  test.nop:\n    - a: {{ salt['pillar.get']('${from}') }}\n`,
  });
  expect(run(["apply", "rename-key", "--from", from, "--to", to]).status).toBe(3);
  expect(read("pillar/p.sls")).toBe(pillar);
});

const onDebian = (text) => `{% if grains.os == 'Debian' %}\n${text}{% endif %}\n`;
const EXTEND = "extend:\n  svc:\n    service.dead: []\n";
const EXCLUDE = "exclude:\n  - id: svc\n";

test.each([
  ["replace-include --from old --to new", EXTEND, onDebian(EXTEND), ["lost-extend"]],
  ["replace-include --from old --to new", EXCLUDE, onDebian(EXCLUDE), ["lost-exclude"]],
  ["replace-include --from old --to new", onDebian(EXTEND), onDebian(EXTEND), []],
])("%s weighs the branches in which the new SLS amends a state", (command, old, now, codes) => {
  const files = {
    "a.sls": "include: [base, old]\n",
    "base.sls": "svc: service.running\n",
    "old.sls": old,
    "new.sls": now,
  };
  expect(applied(files, command).codes).toEqual(codes);
});

test("an extend that stays in only some branches counts as lost", () => {
  const { run } = tree({
    "salt/a.sls": "include: [base, old, c]\n",
    "salt/base.sls": "svc: service.running\n",
    "salt/c.sls": onDebian("include: [old]\n"),
    "salt/old.sls": EXTEND,
  });
  expect(run(["apply", "remove-include", "salt/a.sls", "--sls", "old"]).stderr).toContain("[lost-extend]");
});

test("a pattern for a call does not match data that looks like one", () => {
  const text = "{% load_yaml as data %}\nhandler: cmd.run\n{% endload %}\na:\n  'cmd.run'\n";
  const { read } = applied({ "a.sls": text }, "rewrite --match cmd.run: $A --to cmd.wait: $A");
  expect(read("a.sls")).toBe(text.replace("'cmd.run'", "'cmd.wait'"));
});

test("an else that a move empties stays for the include that it gets", () => {
  const text = "{% if grains.os == 'Debian' %}\ninclude:\n  - c\n{% else %}\nna: test.nop\n{% endif %}\n";
  const { read } = applied({ "a.sls": text, "c.sls": "c: test.nop\n" }, "move-state --id na --to na");
  expect(read("a.sls").replace(/\n+/g, "\n")).toBe(
    "{% if grains.os == 'Debian' %}\ninclude:\n  - c\n  - na\n{% else %}\ninclude:\n  - na\n{% endif %}\n",
  );
});

test("an SLS that a relative include may name by a grain is not moved", () => {
  const files = { "a/init.sls": "include:\n  - .{{ grains.os | lower }}\n", "a/debian.sls": "d: test.nop\n" };
  const { status, codes } = applied(files, "move-sls --from a.debian --to a.deb");
  expect([status, codes]).toEqual([3, ["templated-reference", "unsafe"]]);
});

test("a base for URLs does not hold back a file that none of them names", () => {
  const text =
    "{% set base = 'salt://files' %}\n/x:\n  file.managed:\n    - source: {{ base }}/x\n/m:\n  file.managed:\n    - source: salt://files/m\n";
  const { status, read } = applied(
    { "a.sls": text, "files/x": "", "files/m": "" },
    "move-file --from files/m --to m",
  );
  expect([status, read("a.sls")]).toEqual([0, text.replace("files/m", "m")]);
});

test.each([
  [
    "add-item --id /f --arg context --value port: 80",
    "/f:\n  file.managed:\n    - context:\n        host: h\n",
    "not-a-list",
  ],
  [
    "remove-state --id c --with-references",
    "c: test.nop\nw:\n  cmd.wait:\n    - name: x\n    - watch:\n      - test: c\n",
    "lost-requisite",
  ],
  ["replace --from 8080 --to 9090", "{% set port = 8080 %}\ncurl h:8080: cmd.run\n", "jinja-number"],
  [
    "cert-ca-gate",
    "c:\n  x509.certificate_managed:\n    - name: 'C:\\a.crt'\n    - ca_server: ca\n",
    "windows-path",
  ],
])("%s is not silent", (command, text, code) => {
  expect(applied({ "a.sls": text }, command).codes).toEqual([code]);
});

const IMPORT = "{% from 'map.jinja' import app with context %}";

test.each([
  ["{{ app.dir }}", "salt/defaults.yaml", "import-cycle"],
  ["{{ app.dir }}", "pillar/p.sls", "dangling-reference"],
  ["{{ pillar.log }}", "pillar/p.sls", "pillar-in-pillar"],
])("%s is not written into %s, which cannot have it", (to, path, code) => {
  const files = {
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": "log: /opt/app/log\n",
    "salt/top.sls": "base:\n  '*': [a]\n",
    "salt/map.jinja": "{% import_yaml 'defaults.yaml' as app %}\n",
    "salt/defaults.yaml": "dir: /opt/app\n",
    "salt/a.sls": "/opt/app: file.directory\n",
  };
  const { run, read } = tree(files);
  const ensure = to.includes("app") ? ["--ensure", IMPORT] : [];
  const { stderr } = run(["apply", "replace", "--from", "/opt/app", "--to", to, "--jinja", ...ensure]);
  expect(stderr).toMatch(new RegExp(`^${path}:.* error: .*\\[${code}\\]$`, "m"));
  expect([read(path), read("salt/a.sls").includes(to)]).toEqual([files[path], true]);
});

test.each(["N", "@N@"])("a source that replace makes of %s in a block is a reference", (word) => {
  const lines = `${word}: {file.managed: [source: salt://f/${word}.conf ]}`;
  const text = `{% set t %}\n${lines}\n{% endset %}\n{{ t | replace('${word}', 'a') }}\n`;
  expect(applied({ "a.sls": text, "f/a.conf": "" }, "move-file --from f/a.conf --to f/z.conf").status).toBe(
    3,
  );
});

test("a source that replace makes of a macro's line is a reference", () => {
  const text =
    "{% macro m() %}\n/N:\n  file.managed:\n    - source: salt://f/N.conf\n{% endmacro %}\n{{ m() | replace('N', 'a') }}\n{{ m() | replace('N', 'b') }}\n";
  const files = { "a.sls": text, "f/a.conf": "", "f/b.conf": "" };
  expect(applied(files, "move-file --from f/a.conf --to z.conf").status).toBe(3);
});

test("a mode in a set block that is printed among the states is quoted", () => {
  const text = "{% set mode %}\n    - mode: 644\n{% endset %}\n/a:\n  file.managed:\n    {{ mode | trim }}\n";
  expect(applied({ "a.sls": text }, "lint-fix").read("a.sls")).toBe(text.replace("644", "'0644'"));
});

test("a requisite that Jinja fills from pillar goes on finding a renamed state by its name", () => {
  const needing =
    "{% set user = pillar.get('user', 'deploy') %}\nb:\n  test.nop:\n    - owner: {{ user }}\n    - require:\n      - user: {{ user }}\n";
  const { codes, read } = applied(
    { "a.sls": `deploy: user.present\n${needing}` },
    "rename-id --from deploy --to u",
  );
  expect([codes, read("a.sls")]).toEqual([[], `u:\n  user.present:\n    - name: deploy\n${needing}`]);
});

test("cmd.wait is told of losing a watch_in with an include", () => {
  const files = {
    "a.sls": "include: [c]\nreload: cmd.wait\n",
    "c.sls": "c:\n  test.nop:\n    - watch_in:\n      - cmd: reload\n",
  };
  expect(applied(files, "remove-include --sls c").codes).toEqual(["lost-requisite"]);
});

test("add-include leaves a reaction, and warns in an orchestration", () => {
  const reaction = "go:\n  local.state.apply:\n    - tgt: web1\n";
  const files = {
    "a.sls": "git: pkg.installed\n",
    "r.sls": reaction,
    "o.sls": "go:\n  salt.state:\n    - tgt: web1\n",
  };
  const { codes, read } = applied(files, "add-include --sls a");
  expect([codes.includes("runs-on-master"), read("r.sls")]).toEqual([true, reaction]);
});
