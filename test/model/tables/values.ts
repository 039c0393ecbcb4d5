// Each row has a tree, the names that Salt gives its states on a Debian and a RedHat minion, and any
// others that the model must allow for, since it takes every branch and a minion may have other pillar.

const x = (code) => `x: {test.nop: [name: "{{ ${code} }}"]}\n`;
const PILLAR = "--- pillar/p.sls\nweb: {conf: site, users: [ann, bob]}\n";
const BY_OS = "{'Debian': {'pkg': 'apache2'}, 'RedHat': {'pkg': 'httpd'}}";

export const VALUES = [
  [
    "an import from a root without states",
    "{% from 'm.jinja' import v %}\n{{ v }}: test.nop\n--- formula/m.jinja\n{% set v = 'far' %}\n",
    ["far"],
  ],
  ["words", "{% for w in ' a  b'.split() %}\n{{ w }}: test.nop\n{% endfor %}\n", ["a", "b"]],
  ["set", `{% set v = 'a' %}{% set v = v ~ '-b' %}\n${x("v")}`, ["a-b"]],
  ["a set block", `{% set v %}a-{{ 'b' }}{% endset %}\n${x("v")}`, ["a-b"]],
  ["a filtered set block", `{% set v | upper %}a{% endset %}\n${x("v")}`, ["A"]],
  ["a tuple", `{% set u, v = 'a', 'b' %}\n${x("v ~ u")}`, ["ba"]],
  ["with", `{% set v = 'a' %}{% with v = 'b' %}\n${x("v")}{% endwith %}\n{{ v }}: test.nop\n`, ["a", "b"]],
  [
    "a set under an if",
    `{% set v = 'a' %}{% if grains.os_family == 'Debian' %}{% set v = 'b' %}{% endif %}\n${x("v")}`,
    ["a", "b"],
  ],
  [
    "a set in a loop, which ends with it",
    `{% set v = 'a' %}{% for i in [1] %}{% set v = 'b' %}{% endfor %}\n${x("v")}`,
    ["a"],
  ],
  [
    "a branch that cannot be taken",
    "{% if false %}\na: test.nop\n{% else %}\nb: test.nop\n{% endif %}\n",
    ["b"],
  ],
  [
    "a set in a branch that cannot be taken",
    `{% set v = 'a' %}{% if false %}{% set v = 'b' %}{% endif %}\n${x("v")}`,
    ["a"],
  ],
  ["a loop's filter", "{% for v in ['a', 'b'] if v != 'a' %}\n{{ v }}: test.nop\n{% endfor %}\n", ["b"]],
  [
    "an item of a list that has grown",
    `{% set l = ['a'] %}{% do l.append('b') %}\n${x("'b' if l[-1] == 'b' else 'a'")}`,
    ["b"],
    ["a"],
  ],
  [
    "the arms after one that is taken",
    "{% if false %}\na: test.nop\n{% elif true %}\nb: test.nop\n{% else %}\nc: test.nop\n{% endif %}\n",
    ["b"],
  ],
  ["a loop's else", "{% for v in [] %}\na: test.nop\n{% else %}\nb: test.nop\n{% endfor %}\n", ["b"]],
  [
    "a namespace",
    `{% set n = namespace(v='a') %}{% for i in [1] %}{% set n.v = 'b' %}{% endfor %}\n${x("n.v")}`,
    ["b"],
    ["a"],
  ],
  ["or, and and", x("('' or 'a') ~ ('b' and 'c')"), ["ac"]],
  ["a conditional", x("'a' if grains.os_family == 'Debian' else 'b'"), ["a", "b"]],
  [
    "a loop over a mapping",
    "{% for k, v in {'a': 'b', 'c': 'd'}.items() %}\n{{ k }}-{{ v }}: test.nop\n{% endfor %}\n",
    ["a-b", "c-d"],
  ],
  [
    "append",
    "{% set l = ['a'] %}{% do l.append('b') %}{% for v in l %}\n{{ v }}: test.nop\n{% endfor %}\n",
    ["a", "b"],
  ],
  ["filters", x("['A', 'b.c'] | join('-') | lower | replace('.', '_')"), ["a-b_c"]],
  ["methods", x("'{}-{}'.format('a/b'.split('/')[1], ' c '.strip().upper())"), ["b-C"]],
  ["named and numbered fields", x("'{1}-{k}-{0}-{0}'.format('a', 'b', k='c')"), ["b-c-a-a"]],
  ["path_join", x("'/a/' | path_join('/b', '', './c/d/')"), ["/a/b/c/d"]],
  ["file.join", x("salt['file.join']('a', '/b', 'c/', 'd')"), ["/b/c/d"]],
  ["file.basename", x("salt['file.basename']('a/b.c') ~ salt['file.basename']('d/')"), ["b.c"]],
  [
    "file.dirname",
    x("salt['file.dirname']('a//b') ~ salt['file.dirname']('/c') ~ salt['file.dirname']('d')"),
    ["a/"],
  ],
  ["formatting", x("'%s-%s' % ('a', 'b')"), ["a-b"]],
  ["get", x("{'k': 'a'}.get('k', 'b') ~ {'k': 'a'}.get('other', 'c')"), ["ac"]],
  ["default", x("{'k': 'a'}.other | default('b')"), ["b"]],

  [
    "from, under another name",
    `{% from 'm.jinja' import u as v %}\n${x("v")}--- m.jinja\n{% set u = 'a' %}{% set v = 'b' %}\n`,
    ["a"],
  ],
  ["import", `{% import 'm.jinja' as m %}\n${x("m.v")}--- m.jinja\n{% set v = 'a' %}\n`, ["a"]],
  [
    "an import with context",
    `{% set u = 'a' %}{% from 'm.jinja' import v with context %}\n${x("v")}--- m.jinja\n{% set v = u | default('b') %}\n`,
    ["a"],
  ],
  [
    "an import without context",
    `{% set u = 'a' %}{% from 'm.jinja' import v %}\n${x("v")}--- m.jinja\n{% set v = u | default('b') %}\n`,
    ["b"],
  ],
  [
    "an import that differs by importer",
    "include: [b]\n{% from 'm.jinja' import v with context %}\n{{ v }}: test.nop\n--- b.sls\n{% from 'm.jinja' import v with context %}\n{{ v }}: test.nop\n--- m.jinja\n{% set v = sls ~ '-m' %}\n",
    ["a-m", "b-m"],
  ],
  [
    "an import that another importer changes",
    "include: [b, c]\n--- b.sls\n{% from 'm.jinja' import m %}{% do m.update({'k': 'changed'}) %}\n--- c.sls\n{% from 'm.jinja' import m %}\n{{ m.k }}: test.nop\n--- m.jinja\n{% set m = {'k': 'a'} %}\n--- a0.sls\n{% from 'm.jinja' import m %}\n",
    ["a"],
  ],
  [
    "import_yaml",
    `{% import_yaml 'd.yaml' as d %}\n${x("d.web.names[1]")}--- d.yaml\nweb:\n  names: [a, b]\n`,
    ["b"],
  ],
  ["import_json", `{% import_json 'd.json' as d %}\n${x("d.v")}--- d.json\n{"v": "a"}\n`, ["a"]],
  ["load_yaml", `{% load_yaml as d %}\nv: a\n{% endload %}\n${x("d.v")}`, ["a"]],

  ["filter_by", x(`salt['grains.filter_by'](${BY_OS}).pkg`), ["apache2", "httpd"]],
  [
    "filter_by, with a base",
    x("salt['grains.filter_by']({'all': {'v': 'a'}, 'Debian': {}, 'RedHat': {'v': 'b'}}, base='all').v"),
    ["a", "b"],
  ],
  [
    "filter_by, merged with pillar",
    x(`salt['grains.filter_by'](${BY_OS}, merge=salt['pillar.get']('web')).conf`) + PILLAR,
    ["site"],
    ["…"],
  ],
  ["update", `{% set m = {'u': 'a'} %}{% do m.update({'v': 'b'}) %}\n${x("m.u ~ m.v")}`, ["ab"]],
  [
    "slsutil.merge",
    `{% set m = salt['slsutil.merge']({'k': {'u': 'a'}}, {'k': {'v': 'b'}}) %}\n${x("m.k.u ~ m.k.v")}`,
    ["ab"],
  ],
  [
    "defaults.merge",
    `{% set m = {'u': 'a'} %}{% do salt['defaults.merge'](m, {'v': 'b'}) %}\n${x("m.u ~ m.v")}`,
    ["ab"],
  ],

  [
    "macro arguments",
    "{% macro m(u, v='d') %}\n{{ u }}-{{ v }}: test.nop\n{% endmacro %}\n{{ m('a') }}{{ m('b', 'c') }}{{ m(v='e', u='f') }}\n",
    ["a-d", "b-c", "f-e"],
  ],
  ["a macro that prints text", `{% macro m(u) %}{{ u }}-b{% endmacro %}\n${x("m('a')")}`, ["a-b"]],
  [
    "a macro sees its own file",
    "{% from 'm.jinja' import m %}{% set v = 'a' %}\n{{ m() }}\n--- m.jinja\n{% set v = 'b' %}{% macro m() %}\n{{ v }}: test.nop\n{% endmacro %}\n",
    ["b"],
  ],
  [
    "varargs and kwargs",
    "{% macro m(u) %}\n{{ varargs[0] }}-{{ kwargs.k }}: test.nop\n{% endmacro %}\n{{ m('a', 'b', k='c') }}\n",
    ["b-c"],
  ],
  [
    "a call block",
    "{% macro m() %}{{ caller('a') }}{% endmacro %}\n{% call(v) m() %}\n{{ v }}: test.nop\n{% endcall %}\n",
    ["a"],
  ],
  [
    "a fragment sees its includer",
    "{% for v in ['a', 'b'] %}\n{% include 'f.jinja' %}\n{% endfor %}\n--- f.jinja\n{{ v }}: test.nop\n",
    ["a", "b"],
  ],

  ["pillar", x("pillar.web.conf") + PILLAR, ["site"]],
  ["pillar.get", x("salt['pillar.get']('web:conf', 'd')") + PILLAR, ["site"], ["d"]],
  [
    "pillar.get, of a key that the tree lacks",
    x("'a-' ~ salt['pillar.get']('web:other', 'd')") + PILLAR,
    ["a-d"],
    ["a-…"],
  ],
  [
    "a loop over pillar",
    `{% for v in pillar.web.users %}\n{{ v }}: test.nop\n{% endfor %}\n${PILLAR}`,
    ["ann", "bob"],
  ],

  [
    "an SLS's variables",
    `include: [w.b.c]\n--- w/b/c.sls\n${x("[sls, tpldir, tplfile, tpldot, slspath, sls_path, slsdotpath, slscolonpath] | join(' ')")}`,
    ["w.b.c w/b w/b/c.sls w.b w/b w_b w.b w:b"],
  ],
  [
    "those of an init.sls",
    `include: [w]\n--- w/init.sls\n${x("[sls, tpldir, slspath] | join(' ')")}`,
    ["w w w"],
  ],
  ["those at the root", x("[sls, tpldir, tpldot, slspath] | join(':')"), ["a:.::"]],
  [
    "an import's own tpldir",
    `--- a/init.sls\n{% from 'lib/m.jinja' import v %}\n${x("v")}--- lib/m.jinja\n{% set v = tpldir %}\n`,
    ["lib"],
  ],
  [
    "the importer's tpldir, with context",
    `--- a/init.sls\n{% from 'lib/m.jinja' import v with context %}\n${x("v")}--- lib/m.jinja\n{% set v = tpldir %}\n`,
    ["a"],
  ],
  [
    "a fragment's sls, for each includer",
    "include: [b]\n{% include 'f.jinja' %}\n--- b.sls\n{% include 'f.jinja' %}\n--- f.jinja\n{{ sls }}-f: test.nop\n",
    ["a-f", "b-f"],
  ],
  [
    "an SLS that is both a fragment and applied",
    "include: [b]\n{% include 'b.sls' %}\n--- b.sls\n{{ sls }}-b: test.nop\n",
    ["a-b", "b-b"],
  ],
  ["an SLS that is only a fragment", "{% include 'b.sls' %}\n--- b.sls\n{{ sls }}-b: test.nop\n", ["a-b"]],
  [
    "an import by tpldir",
    `--- a/init.sls\n{% from tpldir ~ '/m.jinja' import v %}\n${x("v")}--- a/m.jinja\n{% set v = 'near' %}\n--- m.jinja\n{% set v = 'far' %}\n`,
    ["near"],
  ],
  [
    "relative imports",
    `--- a/init.sls\n{% from './m.jinja' import v %}{% from '../m.jinja' import v as u %}\n${x("v ~ u")}--- a/m.jinja\n{% set v = 'near' %}\n--- m.jinja\n{% set v = 'far' %}\n`,
    ["nearfar"],
  ],
  [
    "an import from another root",
    `{% from 'm.jinja' import v %}\n${x("v")}--- formula/m.jinja\n{% set v = 'a' %}\n--- formula/b.sls\n`,
    ["a"],
  ],
  [
    "an import that two roots have",
    `{% from 'm.jinja' import v %}\n${x("v")}--- m.jinja\n{% set v = 'first' %}\n--- formula/m.jinja\n{% set v = 'second' %}\n`,
    ["first"],
  ],
  [
    "a fragment in a block scalar",
    "x:\n  test.nop:\n    - text: |\n        {% include 'f.jinja' %}\n--- f.jinja\nf: test.nop\n",
    ["x"],
  ],
  [
    "the first of several fragments",
    "{% include ['none', 'f', 'g'] %}\n--- f\nf: test.nop\n--- g\ng: test.nop\n",
    ["f"],
  ],
];
