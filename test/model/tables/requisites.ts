// Each row has a tree, and the requisites that Salt finds in it, by the names of the states.

const x = (argument) => `x: {test.nop: [${argument}]}\n`;

export const REQUISITES = [
  ["an ID", `${x("require: [y]")}y: test.nop\nz: test.nop\n`, ["x require y"]],
  ["a name", `${x("watch: [test: n]")}y: {test.nop: [name: n]}\n`, ["x watch n"]],
  ["a module", `${x("require: [cmd: y]")}y: {test.nop: [name: t], cmd.run: [name: c]}\n`, ["x require c"]],
  [
    "no module",
    `${x("require: [id: y]")}y: {test.nop: [name: t], cmd.run: [name: c]}\n`,
    ["x require c", "x require t"],
  ],
  [
    "an ID and a name",
    `${x("require: [test: y]")}y: {test.nop: [name: n]}\nz: {test.nop: [name: y]}\n`,
    ["x require n", "x require y"],
  ],
  [
    "an ID before a name, in reverse",
    `${x("require_in: [test: y]")}y: {test.nop: [name: n]}\nz: {test.nop: [name: y]}\n`,
    ["n require x"],
  ],
  ["a name, in reverse", `${x("onchanges_in: [test: n]")}y: {test.nop: [name: n]}\n`, ["n onchanges x"]],
  [
    "a glob",
    `${x("require: [test: 'y*']")}y1: test.nop\ny2: test.nop\nzy: test.nop\n`,
    ["x require y1", "x require y2"],
  ],
  ["an entry of names", `${x("require: [test: n]")}y: {test.nop: [names: [n]]}\n`, ["x require n"]],
  ["under an entry of names", "x: {test.nop: [names: [n: [require: [y]]]]}\ny: test.nop\n", ["n require y"]],
  ["the ID, for an empty name", `${x("require: [test: y]")}y: {test.nop: [name: null]}\n`, ["x require y"]],
  ["the short form", `${x("onfail: [test: y]")}y:\n  test:\n    - nop\n`, ["x onfail y"]],
  [
    "a whole SLS",
    `include: [b]\n${x("require: [sls: b]")}--- b.sls\ny: test.nop\nz: test.nop\n`,
    ["x require y", "x require z"],
  ],
  ...[
    "{{ m() | trim }}",
    "{{ m().strip() }}",
    "{{ [m()] | join }}",
    "{% set body %}\n{{ m() }}\n{% endset %}\n{{ body }}",
  ].map((printed) => [
    `a macro, by ${JSON.stringify(printed)}`,
    `y: test.nop\n{% macro m() %}\n${x("require: [y]")}{% endmacro %}\n${printed}\n`,
    ["x require y"],
  ]),
  [
    "a block whose placeholder is replaced",
    "a: test.nop\nb: test.nop\n{% set t %}\nx-NAME: {test.nop: [require: [NAME]]}\n{% endset %}\n{% for n in ['a', 'b'] %}\n{{ t | replace('NAME', n) }}\n{% endfor %}\n",
    ["x-a require a", "x-b require b"],
  ],
  [
    "items that are joined as text",
    `${x("require: [{{ ['y', 'test: z'] | join(', ') }}]")}y: test.nop\nz: test.nop\n`,
    ["x require y", "x require z"],
  ],
  [
    "an item that is printed as text",
    "y: test.nop\nx:\n  test.nop:\n    - require:\n      {{ '- test: ' ~ 'y' }}\n",
    ["x require y"],
  ],
  [
    "a macro's trimmed lines, at the margin of the tag",
    "y: test.nop\n{% macro m() %}\n        - require: [y]\n{% endmacro %}\nx:\n  test.nop:\n    {{ m() | trim }}\n",
    ["x require y"],
  ],
  ...[
    ["continue", ["a require y", "c require y"]],
    ["break", ["a require y"]],
  ].map(([jump, found]) => [
    `the turns that no ${jump} skips`,
    `y: test.nop\n{% for n in ['a', 'b', 'c'] %}\n{% if n == 'b' %}{% ${jump} %}{% endif %}\n{{ n }}: {test.nop: [require: [y]]}\n{% endfor %}\n`,
    found,
  ]),
  [
    "a loop's turn",
    "{% for v in ['a', 'b'] %}\n{{ v }}: test.nop\n{{ v }}2: {test.nop: [require: [{{ v }}]]}\n{% endfor %}\n",
    ["a2 require a", "b2 require b"],
  ],
  [
    "a macro's argument",
    "{% macro m(v) %}\n    - require:\n      - test: {{ v }}-conf\n{% endmacro %}\nx:\n  test.nop:\n{{ m('y') }}\ny-conf: test.nop\nz-conf: test.nop\n",
    ["x require y-conf"],
  ],
  [
    "an ID that another run has too",
    `include: [b]\n${x("require: [y]")}--- b.sls\ny: {test.nop: [name: near]}\n--- c.sls\ny: {test.nop: [name: far]}\n`,
    ["x require near"],
  ],
  [
    "a file that the top file applies too",
    `${x("require: [y]")}--- b.sls\ny: {test.nop: [name: near]}\n--- c.sls\ny: {test.nop: [name: far]}\n--- top.sls\nbase:\n  '*': [a, b]\n`,
    ["x require near"],
  ],
  [
    "a glob, within its run",
    `${x("require: [test: 'y*']")}y1: test.nop\n--- b.sls\ny2: test.nop\n`,
    ["x require y1"],
  ],
];
