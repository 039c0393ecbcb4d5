// Each row has a tree, the arguments that Salt gives its state `x`, and how those come that its call does not write.

const X = "x:\n  test.nop:\n    - own: a\n";

export const ARGUMENTS = [
  [
    "a macro",
    `{% macro m(v) %}\n    - k: {{ v }}\n{% endmacro %}\n${X}{{ m('b') }}\n`,
    ["k=b", "own=a"],
    ["k printed"],
  ],
  [
    "an indented macro",
    `{% from 'm.jinja' import m %}\n${X}    {{ m() | indent(4) }}\n--- m.jinja\n{% macro m() -%}\n- j: b\n- k: c\n{%- endmacro %}\n`,
    ["j=b", "k=c", "own=a"],
    ["j printed", "k printed"],
  ],
  [
    "a macro that starts another state",
    `{% macro m() %}\ny:\n  test.nop:\n    - k: b\n{% endmacro %}\n${X}{{ m() }}\n`,
    ["own=a"],
    [],
  ],
  ["a fragment", `${X}{% include 'f.jinja' %}\n--- f.jinja\n    - k: b\n`, ["k=b", "own=a"], ["k printed"]],
  [
    "a block in the place of its parent's",
    `{% extends 'p.jinja' %}\n{% set v = 'b' %}\nnot: printed\n{% block args %}\n    - k: {{ v }}\n{% endblock %}\n--- p.jinja\n${X}{% block args %}\n    - gone: c\n{% endblock %}\n    - j: {{ v }}\n`,
    ["j=b", "k=b", "own=a"],
    ["k printed"],
  ],
  [
    "super, through two parents",
    `{% extends 'm.jinja' %}\n{% block args %}{{ super() }}\n    - l: d\n{% endblock %}\n--- m.jinja\n{% extends 'p.jinja' %}\n{% block args %}\n{{ super() }}\n    - k: b\n{% endblock %}\n--- p.jinja\n${X}{% block args %}\n    - j: c\n{% endblock %}\n`,
    ["j=c", "k=b", "l=d", "own=a"],
    ["k printed", "l printed"],
  ],
  [
    "a block for a value",
    `{% extends 'p.jinja' %}\n{% block k %}b{% endblock %}\n--- p.jinja\n${X}    - k: {% block k %}gone{% endblock %}\n    - j: {% block j %}c{% endblock %}\n`,
    ["j=c", "k=b", "own=a"],
    [],
  ],
  ["a printed list", "{% set l = [{'k': 'b'}] %}\nx:\n  test.nop: {{ l | json }}\n", ["k=b"], ["k data"]],
  [
    "an alias of a list, with the function in it",
    "y:\n  test: &l\n    - nop\n    - k: b\nx:\n  test: *l\n",
    ["k=b"],
    [],
  ],
  [
    "an alias of an item",
    `y:\n  test.nop:\n    - &i {k: b}\n    - j: c\n${X}    - *i\n`,
    ["k=b", "own=a"],
    ["k alias"],
  ],
  [
    "an entry of names",
    `{% macro m() %}\n        - k: b\n{% endmacro %}\n${X}    - names:\n      - n:\n{{ m() }}\n`,
    ["k=b", "own=a"],
    ["k printed under names"],
  ],
  [
    "use",
    `${X}    - use: [test: y]\ny: {test.nop: [k: b, name: n, require: [z]]}\nz: {test.nop: [j: c]}\n`,
    ["k=b", "own=a"],
    ["k use"],
  ],
  [
    "use, which is not passed on",
    `${X}    - use: [test: y]\ny: {test.nop: [use: [test: z]]}\nz: {test.nop: [j: c]}\n`,
    ["own=a"],
    [],
  ],
  [
    "use_in, from another file",
    `include: [b]\n${X}--- b.sls\ny: {test.nop: [k: b, use_in: [test: x]]}\n`,
    ["k=b", "own=a"],
    ["k use"],
  ],
  [
    "extend",
    `include: [b]\nextend:\n  x: {test.nop: [k: b]}\n--- b.sls\n${X}`,
    ["k=b", "own=a"],
    ["k extend"],
  ],
  [
    "extend, by name",
    `include: [b]\nextend:\n  n: {test: [k: b]}\n--- b.sls\n${X}    - name: n\n`,
    ["k=b", "own=a"],
    ["k extend"],
  ],
  [
    "extend, of another state",
    `include: [b]\nextend:\n  y: {test.nop: [k: b]}\n--- b.sls\n${X}y: test.nop\n`,
    ["own=a"],
    [],
  ],
  [
    "a merge key",
    `y:\n  test.nop:\n    - &i {j: b, k: c}\n${X}    - {<<: *i, k: d}\n`,
    ["j=b", "k=d", "own=a"],
    ["j alias"],
  ],
  [
    "extend, of another module",
    `include: [b]\nextend:\n  x: {cmd.run: [k: b]}\n  y: {test.nop: [k: b]}\n--- b.sls\nx: {test.nop: [own: a]}\ny: test.nop\n`,
    ["own=a"],
    [],
  ],
];
