// In each tree, `§` marks the places of one variable named `v`. Any other `v` is a namesake, and `w` is another variable.
import { posix } from "node:path";

export const show = (code) => `s:\n  test.nop:\n    - a: "${code}"\n`;
export const managed = (name, ...args) =>
  `/${name}:\n  file.managed:\n${["source: salt://t", "template: jinja", ...args].map((each) => `    - ${each}\n`).join("")}`;

export const CASES = {
  "a loop, a parameter and a `with` hide it": {
    "a.sls": `{% set §v = [1] %}{% macro f(v, w=v) %}{{ v }}{{ w }}{% endmacro %}\n${show("{% for v in §v if v %}{{ v }}{% else %}{{ §v }}{% endfor %}{% with v = §v %}{{ v }}{% endwith %}{{ f(v=§v) }}{{ {'v': 1}.v }}{{ dict(v=2) | length }}")}`,
  },
  "each arm sets it": {
    "a.sls": `{% set v = 1 %}{% for w in [1] %}{% if w %}{% set §v = 2 %}{% else %}{% set §v = 3 %}{% endif %}\n${show("{{ §v }}")}{% endfor %}`,
  },
  "one arm sets it": {
    "a.sls": `{% set §v = 1 %}{% for w in [0] %}{% if w %}{% set §v = 2 %}{% endif %}\n${show("{{ §v }}")}{% endfor %}`,
  },
  "a macro reads what is set below it": {
    "a.sls": `{% macro f(w) %}{{ §v }}{{ w }}{% endmacro %}{% set §v, x = 1, 2 %}\n${show("{{ f(3) }}")}`,
  },
  "a namespace, and a block that is captured": {
    "a.sls": `{% set §v = namespace(v=1) %}{% set §v.v = 2 %}{% set w %}{{ §v.v }}{% endset %}\n${show("{{ w }}")}`,
  },
  "imports of every form": {
    "m.jinja": "{% load_yaml as §v %}k: 1{% endload %}{% set w = 2 %}",
    "other.jinja": "{% set v = 3 %}",
    "a.sls": `{% from 'm.jinja' import §v, §v as x %}{% import 'm.jinja' as m %}{% import 'other.jinja' as o %}\n${show("{{ §v.k }}{{ x.k }}{{ m.§v.k }}{{ m['§v'].k }}{{ o.v }}{{ m.w }}")}`,
  },
  "an alias": {
    "m.jinja": "{% set v = 1 %}{% set w = 2 %}",
    "a.sls": `{% from 'm.jinja' import v as §v, w %}\n${show("{{ §v }}{{ w }}")}`,
  },
  "data that is imported and exported": {
    "d.yaml": "v: 1\n",
    "m.jinja": "{% import_yaml 'd.yaml' as §v %}",
    "a.sls": `{% from 'm.jinja' import §v %}\n${show("{{ §v.v }}")}`,
  },
  "a macro that calls itself": {
    "m.jinja": "{% macro §v(w) %}{{ §v(w - 1) if w else 0 }}{% endmacro %}",
    "a.sls": `{% from 'm.jinja' import §v %}\n${show("{{ §v(1) }}")}`,
  },
  "keywords, under any name of the macro": {
    "m.jinja":
      "{% macro f(w=1, §v=2) %}{{ §v }}{{ w }}{% endmacro %}{% macro g(v) %}{{ f(§v=v) }}{% endmacro %}",
    "a.sls": `{% from 'm.jinja' import f as h, g %}{% import 'm.jinja' as m %}\n${show("{{ h(§v=3) }}{{ m.f(§v=4) }}{{ g(v=5) }}")}`,
  },
  "keywords of a macro that is exported again": {
    "m.jinja": "{% macro f(§v) %}{{ §v }}{% endmacro %}",
    "n.jinja": "{% from 'm.jinja' import f %}{% set f = f %}",
    "a.sls": `{% import 'n.jinja' as n %}{% set o = n %}\n${show("{{ o.f(§v=1) }}")}`,
  },
  "a template that only `use` makes one": {
    t: "{{ §v }}",
    u: "{{ §v }}",
    "a.sls": `${managed("x", "context: {§v: 1}")}/y:\n  file.managed:\n    - source: salt://u\n    - use:\n      - file: /x\n`,
  },
  "a keyword that goes to kwargs": {
    "a.sls": `{% macro f(§v=1) %}{{ §v }}{{ kwargs | length }}{% endmacro %}\n${show("{{ f(w=2) }}")}`,
  },
  "the parameter of a `call` block": {
    "a.sls": `{% macro f(v) %}{{ caller(§v=v) }}{% endmacro %}{% set w = 2 %}\n${show("{% call(§v) f(v=1) %}{{ §v }}{{ w }}{% endcall %}")}`,
  },
  "fragments, and their other loaders": {
    "inner.jinja": "{{ §v }}{{ w }}",
    "outer.jinja": "{% include 'inner.jinja' %}",
    "closed.jinja": "{{ v is defined }}",
    "b.jinja": "{% set §v = 3 %}{% include 'inner.jinja' %}",
    "a.sls": `{% set w = 0 %}{% for §v in [1] %}\n${show("{% include 'outer.jinja' %}{% include 'closed.jinja' without context %}")}{% endfor %}{% import 'b.jinja' as b with context %}`,
  },
  "an import with the context, and one without": {
    "m.jinja": "{% set x = §v ~ w | default(0) %}",
    "n.jinja": "{% set y = v | default(0) %}",
    "a.sls": `{% set §v = 1 %}{% from 'm.jinja' import x with context %}{% from 'n.jinja' import y %}\n${show("{{ x }}{{ y }}")}`,
  },
  "both sides of `extends`": {
    base: "{% set w = 0 %}{{ §v }}{% for §v in [2] %}{% block b scoped %}{% endblock %}{% endfor %}",
    t: "{% extends 'base' %}{% set §v = 1 %}{% block b %}{{ §v }}{{ w }}{% endblock %}",
    "a.sls": managed("x"),
  },
  "every state that renders a template": {
    t: "{% from 'm.jinja' import f %}{{ §v }}{{ f() }}{{ w | default(0) }}",
    "m.jinja": "{% macro f() %}{{ §v }}{% endmacro %}",
    u: "{{ v }}",
    "a.sls": [
      managed("x", "defaults:\n        §v: 1", "context: {'§v': 2, w: 3}"),
      managed("y", "context: {{ {'§v': 4} | json }}"),
      managed("z", "context:\n        v: 5").replace("//t", "//u"),
    ].join(""),
  },
  "a context by an alias, `use` and `extend`": {
    t: "{{ §v }}",
    "b.sls":
      managed("x", "context: &c\n        §v: 1") +
      managed("y", "context: *c") +
      managed("z", "use:\n      - file: /x"),
    "a.sls": "include: [b]\nextend:\n  /y:\n    file.managed:\n      - context:\n          §v: 2\n",
  },
};

const withTop = (files) => ({ "top.sls": "base:\n  '*': [a]\n", ...files });

/** The tree of a case, with `name` at its marks. */
export const treeOf = (files, name = "v") =>
  Object.fromEntries(
    Object.entries(withTop(files)).map(([path, text]) => [
      posix.join("salt", path),
      text.replaceAll("§v", name),
    ]),
  );

/** Each mark, as `--at` takes it. */
export const marksIn = (files) =>
  Object.entries(files).flatMap(([path, text]) =>
    [...text.matchAll(/§/g)].map(({ index }) => {
      const lines = text.slice(0, index).replaceAll("§", "").split("\n");
      return `salt/${path}:${lines.length}:${lines.at(-1).length + 1}`;
    }),
  );
