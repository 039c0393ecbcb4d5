import { expect, test } from "vitest";
import { occurrencesOfFile } from "../../src/model/occurrences/file-occurrences.ts";
import { unusedFiles } from "../../src/model/unused/files.ts";
import { filesIn, treeIn } from "../model/support.ts";
import { apply, MAIN } from "../patterns/support.ts";

const FILE = "--- w/f.conf\ntext\n";
const SRC = "{% set src = 'salt://w/f.conf' %}\n";
const managed = (...args) => `/s:\n  file.managed:\n${args.map((each) => `    - ${each}\n`).join("")}`;
const move = (text, to = "w/g.cfg", from = "w/f.conf") =>
  apply("move-file", filesIn(text + FILE), { from, to });
const unsafe = (code) => [`warning ${code}`, "error unsafe"].sort();

test.each([
  "name: /etc/{{ salt['file.basename'](src) }}",
  "name: /etc/{{ src.split('/') | last }}",
  "name: /etc/{{ src[9:] }}",
  "name: /etc/{{ src | md5 }}",
  "name: /etc/{{ [src] | map('upper') | first }}",
  "source_hash: {{ src }}.sha256",
  "source_hash: {{ src ~ '.sha256' }}",
  "mode: {{ 600 if src.endswith('.conf') else 644 }}",
  "mode: {{ 600 if 'f.conf' in src else 644 }}",
  "mode: {{ {'a': 600}.get(src) }}",
])("doubts a URL that is also read by %j", async (argument) => {
  const { said } = await move(SRC + managed("source: {{ src }}", argument));
  expect([...new Set(said)].sort()).toEqual(unsafe("url-read"));
});

test("doubts a URL of pillar that names its target", async () => {
  const text = `{% for s in pillar.all %}\n${managed("source: {{ s }}", "name: /{{ s.split('/')[-1] }}")}{% endfor %}\n`;
  expect((await move(`${text}--- pillar/p.sls\nall: [salt://w/f.conf]\n`)).said.sort()).toEqual(
    unsafe("url-read"),
  );
});

test.each([
  "source_hash: {{ src }}",
  "source_hash: {{ src }}?saltenv=base",
  "context: {{ {'src': src} | json }}",
  "mode: {{ 600 if src else 644 }}",
  "mode: {{ 600 if src is string and src != '' else 644 }}",
  "skip_verify: {{ src.startswith('salt://') }}",
  "skip_verify: {{ 'https:' in src }}",
  "context: {{ salt['cp.get_file_str'](src) | json }}",
])("follows a URL that is also read by %j", async (argument) => {
  const before = SRC + managed("source: {{ src }}", argument);
  const { said, text } = await move(before);
  expect([said, text]).toEqual([[], before.replace("f.conf", "g.cfg")]);
});

test.each([
  managed('contents: "From salt://w/f.conf"'),
  SRC + managed("contents: From {{ src }}"),
  `${managed("contents_pillar: t")}--- pillar/p.sls\nt: From salt://w/f.conf\n`,
  `${managed("source: salt://t", "template: jinja", "context: {u: 'salt://w/f.conf'}")}--- t\nFrom {{ u }}\n`,
])("warns of a URL that lands on minions in %j", async (text) => {
  const { said, files } = await move(text);
  expect([said, files["salt/w/g.cfg"]]).toEqual([["warning url-printed"], "text\n"]);
});

test.each([
  "tpldir | path_join('w', 'f.conf')",
  "'w/' | path_join('/f.conf', use_posixpath=True)",
  "salt['file.join']('x', '/w', 'f.conf')",
  "salt['file.dirname']('w/x') ~ '/f.conf'",
  "'w/' ~ salt['file.basename'](grains.id ~ '/f.conf')",
  "'{1}/{0}'.format('f.conf', 'w')",
  "'{d}/{}'.format('f.conf', d='w')",
])("follows the path that %s builds", async (code) => {
  const before = managed(`source: salt://{{ ${code} }}`);
  const { said, text } = await move(before);
  expect([said, text]).toEqual([[], before.replace("f.conf", "g.cfg")]);
});

test.each([
  "'w/{os}.conf'.format(os=grains.os)",
  "('W/' ~ grains.os ~ '.conf') | lower",
  "'w' | path_join(grains.os ~ '.conf')",
  "salt['file.join']('w', pillar.name)",
  "'w/%(os)s.conf' % grains",
  "'w/x' | regex_replace('x', grains.os)",
])("takes %s for a possible reference", async (code) => {
  const text = `${managed(`source: salt://{{ ${code} }}`)}--- v/other.txt\n`;
  const tree = treeIn(text + FILE);
  expect((await move(text)).said.sort()).toEqual(unsafe("templated-reference"));
  expect(occurrencesOfFile(tree, "salt/w/f.conf").possible.map(({ path }) => path)).toEqual([MAIN]);
  expect(unusedFiles(tree).flatMap(({ name, doubt }) => (doubt ? [] : name))).toEqual(["v/other.txt"]);
});

test.each([
  "['salt:/', 'w', 'f.conf'] | join('/')",
  "'/'.join(['salt:', '', 'w', 'f.conf'])",
  "salt['file.join']('salt://', 'w', 'f.conf')",
  "'salt:/' ~ '/w/' ~ 'f.conf'",
])("follows the URL that %s builds, wherever it goes", async (code) => {
  const before = `{% do salt['cp.cache_file'](${code}) %}\n`;
  const { said, text } = await move(before);
  expect([said, text]).toEqual([[], before.replace("f.conf", "g.cfg")]);
});

test.each([
  managed("source: {{ ['salt:/', 'w', '', 'f.conf'] | select | join('/') }}"),
  managed("source: {{ salt['file.join']('salt://', pillar.x, 'f.conf') }}"),
  "{% set p = ['salt:/', 'w'] %}{% do p.append('f.conf') %}{% do salt['cp.cache_file'](p | join('/')) %}\n",
])("doubts a URL whose parts are joined in a way that is not worked out: %j", async (text) => {
  expect([...new Set((await move(text)).said)].sort()).toEqual(unsafe("templated-reference"));
});

const IMPORT = "{% raw %}{% import_text tpldir ~ '/f.conf' as t %}{{ t }}{% endraw %}";

test.each([
  managed("template: jinja", `contents: "${IMPORT}"`),
  `${managed("template: jinja", "contents_pillar: t:u")}--- pillar/p.sls\nt:\n  u: "${IMPORT}"\n`,
])("doubts a file that %j loads when it is rendered again", async (text) => {
  const tree = treeIn(text + FILE);
  expect([...new Set((await move(text)).said)].sort()).toEqual(unsafe("possible-reference"));
  expect(occurrencesOfFile(tree, "salt/w/f.conf").possible.map(({ via }) => via)).toEqual(["contents"]);
  expect(unusedFiles(tree).filter(({ doubt }) => !doubt)).toEqual([]);
});

test.each(["'w/g.cfg' ignore missing", "['w/g.cfg', 'u']", "'w/' ~ grains.id ~ '.cfg' ignore missing"])(
  "doubts a move onto the name in `include %s`",
  async (code) => {
    const text = `${managed("source: salt://t", "template: jinja")}--- t\n{% include ${code} %}\n--- u\n`;
    expect((await move(text)).said.sort()).toEqual(unsafe("matches-change"));
    expect((await move(text, "v/h.conf")).said).toEqual([]);
  },
);

const BASE = `{% set base = 'salt://w' %}\n${managed("source: {{ base }}/f.conf")}`;

test("follows a file below a URL that is only a base", async () => {
  const { said, text } = await move(BASE);
  expect([said, text]).toEqual([[], BASE.replace("f.conf", "g.cfg")]);
});

test.each([
  "r:\n  cmd.run:\n    - name: salt-call cp.list {{ base }}\n",
  "r:\n  file.recurse:\n    - source: {{ base }}\n",
  "{% do salt['cp.cache_dir'](base) %}\n",
])("doubts a base that is also read by %j", async (more) => {
  expect((await move(BASE + more)).said.sort()).toEqual(unsafe("matches-change"));
});

test.each([
  ["{% for f in ['/f.conf'] %}", "{% endfor %}"],
  ["{% for n in ['f.conf'] %}{% set f = '/' ~ n %}", "{% endfor %}"],
  ["{% macro m(f) %}", "{% endmacro %}\n{{ m('/f.conf') }}"],
])("warns of writing out what %s gives", async (open, close) => {
  const { said } = await move(`${open}\n${managed("name: {{ f }}", "source: salt://w{{ f }}")}${close}\n`);
  expect(said).toEqual(["warning written-out"]);
});

test.each([
  [[], ["warning copied-file"]],
  [["template: jinja"], []],
])("follows an include in a file that is delivered with %j", async (args, expected) => {
  const { said } = await move(
    `${managed("source: salt://t.conf", ...args)}--- t.conf\n{% include 'w/f.conf' %}\n`,
  );
  expect(said).toEqual(expected);
});
