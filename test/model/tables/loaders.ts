// Each row of INCLUDES has a tree, and the IDs that Salt compiles. Each of SOURCES has a tree, the text that Salt
// makes of the source `t`, and for each other file how it is loaded and whether it is rendered or copied.

export const INCLUDES = [
  [
    "a file before a folder",
    "include: [b]\n--- b.sls\nfile: test.nop\n--- b/init.sls\nfolder: test.nop\n",
    ["file"],
  ],
  [
    "a dot, in init.sls",
    "--- a/init.sls\ninclude: [.c]\n--- a/c.sls\nnear: test.nop\n--- c.sls\nfar: test.nop\n",
    ["near"],
  ],
  [
    "a dot, in another file",
    "include: [w.b]\n--- w/b.sls\ninclude: [.c]\n--- w/c.sls\nbeside: test.nop\n--- w/b/c.sls\nbelow: test.nop\n",
    ["beside"],
  ],
  [
    "two dots",
    "include: [w.b]\n--- w/b/init.sls\ninclude: [..c]\n--- w/c.sls\nabove: test.nop\n--- w/b/c.sls\nbeside: test.nop\n",
    ["above"],
  ],
  [
    "a dot, in a fragment",
    "--- a/init.sls\n{% include 'lib/f.jinja' %}\n--- lib/f.jinja\ninclude: [.c]\n--- a/c.sls\nincluder: test.nop\n--- lib/c.sls\nfragment: test.nop\n",
    ["includer"],
  ],
  [
    "a glob",
    "include: [w.*]\n--- w/b.sls\nb: test.nop\n--- w/c/d.sls\nd: test.nop\n--- wx.sls\nx: test.nop\n",
    ["b", "d"],
  ],
  ["a glob with an ending", "include: [w.*b]\n--- w/ab.sls\nb: test.nop\n--- w/ac.sls\nc: test.nop\n", ["b"]],
  ["a computed name", "--- a/init.sls\ninclude:\n  - {{ sls }}.c\n--- a/c.sls\nc: test.nop\n", ["c"]],
  ["an environment", "include: [base: b]\n--- b.sls\nb: test.nop\n", ["b"]],
  ["another root", "include: [b]\n--- formula/b.sls\nb: test.nop\n", ["b"]],
  [
    "the first root that has it",
    "include: [b]\n--- b.sls\nfirst: test.nop\n--- formula/b.sls\nsecond: test.nop\n",
    ["first"],
  ],
  [
    "a top file's options",
    "--- top.sls\nbase:\n  'os_family:*': [match: grain, b]\n--- b.sls\nb: test.nop\n--- grain.sls\ngrain: test.nop\n",
    ["b"],
  ],
];

const x = (rest) => `x: {file.managed: [name: /x, ${rest}]}\n`;
const IMPORT = "{% from 'm.jinja' import v %}{{ v }}\n--- m.jinja\n{% set v = 'b' %}\n";

export const SOURCES = [
  [
    "a copy",
    `${x("source: 'salt://t.jinja'")}--- t.jinja\n{{ 1 }}\n`,
    "{{ 1 }}",
    { "t.jinja": "source a.sls, copied" },
  ],
  [
    "a template",
    `${x("source: 'salt://t', template: jinja")}--- t\n${IMPORT}`,
    "b",
    { t: "source a.sls, rendered", "m.jinja": "load t, rendered" },
  ],
  [
    "a template's context",
    `${x("source: 'salt://t', template: jinja, context: {part: f}")}--- t\n{% include part %}\n--- f\n{{ 1 }}\n--- g\n2\n`,
    "1",
    { t: "source a.sls, rendered", f: "load t, rendered", g: "" },
  ],
  [
    "a template's defaults",
    `${x("source: 'salt://t', template: jinja, defaults: {part: f}")}--- t\n{% include part %}\n--- f\n1\n`,
    "1",
    { t: "source a.sls, rendered", f: "load t, rendered" },
  ],
  [
    "a copy in a folder of templates",
    `${x("source: 'salt://d/{{ grains.kernel }}', template: jinja")}y: {file.managed: [name: /y, source: 'salt://d/t']}\n--- d/Linux\n{{ 1 }}\n--- d/t\n1\n`,
    "1",
    { "d/Linux": "rendered", "d/t": "source a.sls, copied" },
  ],
  [
    "a URL with a query",
    `${x("source: 'salt://t?saltenv=base'")}--- t\n1\n`,
    "1",
    { t: "source a.sls, copied" },
  ],
  [
    "a URL with a dot for a folder",
    `${x("source: 'salt://d/./t'")}--- d/t\n1\n`,
    "1",
    { "d/t": "source a.sls, copied" },
  ],
  [
    "a URL that two roots have",
    `${x("source: 'salt://t'")}--- t\n1\n--- formula/t\n2\n`,
    "1",
    { t: "source a.sls, copied", "formula/t": "" },
  ],
  [
    "a folder",
    "x: {file.recurse: [name: /x, source: 'salt://d']}\n--- d/t\n{{ 1 }}\n--- d2/t\n2\n",
    "{{ 1 }}",
    { "d/t": "source a.sls, copied", "d2/t": "" },
  ],
];
