import { describe, expect, test } from "vitest";
import { planRun } from "../../src/index.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { defineTransform } from "../../src/transform/index.ts";
import { apply, MAIN, managed, state } from "./support.ts";

const rewrite = (given, match, to, more = {}) => apply("rewrite", given, { match, to, ...more });
const NAMES = "{% set a, b, c, f, g = pillar.x %}\n";

describe("an expression", () => {
  test.each([
    ["f($X)", "$X | upper", "f(a or b)", "(a or b) | upper"],
    ["f($X)", "$X | upper", "f(a)", "a | upper"],
    ["f($X)", "$X or b", "f(a).c", "(a or b).c"],
    ["f($X)", "g($X)", "f( f(a) )", "g( g(a) )"],
    ["f($X)", "f(f($X))", "f(a)", "f(f(a))"],
    ["$X.items()", "$X | dictsort", "a.b.items() | list", "a.b | dictsort | list"],
    ["$X + $X", "2 * $X", "[a.b + a . b, a + b]", "[2 * a.b, a + b]"],
    ["f($$$A, depth=$_, $$$B)", "f($$$A, $$$B)", "[f(a, depth=1, x=2), f(depth=1)]", "[f(a, x=2), f()]"],
    ["f('a:$K')", "f('b:$K')", 'f("a:it\'s")', 'f("b:it\'s")'],
    ["f('\\$HOME')", "f('~')", "[f('$HOME'), f('x')]", "[f('~'), f('x')]"],
    ["f['$N']($$$A)", "f.$N($$$A)", "f['a.b'](1)", "f.a.b(1)"],
    ["a.b", "a.c", "[a.b.c, a['b'], g.a.b]", "[a.c.c, a['b'], g.a.b]"],
    ["not $X in $Y", "$X not in $Y", "not (a in b)", "a not in b"],
  ])("%s to %s in %s", async (match, to, before, after) => {
    const around = (code) => NAMES + state(`v: {{ ${code} }}`);
    expect(await rewrite(around(before), match, to)).toMatchObject({ text: around(after), said: [] });
  });

  test("a capture can be narrowed", async () => {
    const { text } = await rewrite(NAMES + state("v: {{ f(a) ~ f('x') }}"), "f($X)", "$X", {
      capture: ["X=^'"],
    });
    expect(text).toContain("{{ f(a) ~ 'x' }}");
  });
});

describe("tags", () => {
  test.each([
    [
      "{{ a.b }}",
      "{{ a.b | json }}",
      state("v: {{a.b}}", "w: {{ a.b.c }}"),
      state("v: {{a.b | json}}", "w: {{ a.b.c }}"),
    ],
    ["{% set x = $_ %}", "", "  {% set x = 1 %}\ns: test.nop\n", "s: test.nop\n"],
    ["{% set _ = $X %}", "{% do $X %}", "{%- set _ = a.append(1) -%}\n", "{%- do a.append(1) -%}\n"],
    ["{% if True %}$$$B{% endif %}", "$$$B", "{% if true %}\ns: test.nop\n{% endif %}\n", "s: test.nop\n"],
    [
      "{% if $C %}$$$B{% endif %}",
      "{% if $C and b %}$$$B{% endif %}",
      "{% if a or c %}\n{%- if f %}\ns: test.nop\n{% endif %}\n{% endif %}\n",
      "{% if (a or c) and b %}\n{%- if f and b %}\ns: test.nop\n{% endif %}\n{% endif %}\n",
    ],
  ])("%s to %j", async (match, to, before, after) => {
    expect(await rewrite(NAMES + before, match, to)).toMatchObject({ text: NAMES + after, said: [] });
  });

  test.each([
    ["the file", { [MAIN]: `{% set x = 1 %}\n${state("v: {{ x }}")}` }],
    [
      "a macro above",
      { [MAIN]: `{% macro m() %}{{ x }}{% endmacro %}\n{% set x = 1 %}\n${state("v: {{ m() }}")}` },
    ],
    [
      "an included file",
      {
        [MAIN]: "{% set x = 1 %}\n{% include 'b.jinja' %}\n",
        "salt/b.jinja": state("v: {{ x | default(2) }}"),
      },
    ],
    [
      "a template",
      {
        [MAIN]: managed("t", "template: jinja"),
        "salt/t": "{% import 'b.jinja' as b %}{{ b['x'] }}",
        "salt/b.jinja": "{% set x = 1 %}\n",
      },
    ],
    [
      "an importer",
      {
        [MAIN]: `{% import 'b.jinja' as b %}\n${state("v: {{ b.x }}")}`,
        "salt/b.jinja": "{% set x = 1 %}\n",
      },
    ],
  ])("a set that %s reads is not deleted", async (_, tree) => {
    expect(await rewrite(tree, "{% set x = $_ %}", "")).toMatchObject({
      files: tree,
      said: ["error cannot-rewrite"],
    });
  });
});

describe("whitespace", () => {
  const SWAP = ["{% if $C %}$$$A{% else %}$$$B{% endif %}", "{% if not $C %}$$$B{% else %}$$$A{% endif %}"];
  const MERGE = ["{% if $A %}{% if $C %}$$$B{% endif %}{% endif %}", "{% if $A and $C %}$$$B{% endif %}"];
  const UNWRAP = ["{% with %}$$$B{% endwith %}", "$$$B"];
  const DELETE = ["{% if sls %}$$$B{% endif %}", ""];
  const TRIMS = '#jinja2: {"trim_blocks": true}\n';
  const inTemplate = async (text, [match, to]) => {
    const { files, said } = await rewrite(
      { [MAIN]: managed("t", "template: jinja"), "salt/t": text },
      match,
      to,
    );
    return [files["salt/t"], ...said];
  };

  test.each([
    [
      SWAP,
      "m={% if sls -%}\n  a\n{%- else %}b{% endif %};",
      "m={% if not sls %}b{% else -%}\n  a\n{%- endif %};",
    ],
    [
      [SWAP[0], "{% if not $C %} $$$B {% else %} $$$A {% endif %}"],
      "{% if sls %}a{% else %}b{% endif %}",
      "{% if not sls %}b{% else %}a{% endif %}",
    ],
    [
      MERGE,
      "{% if sls %}{% if 1 -%}\r\n a\r\n{%- endif %}{% endif %};",
      "{% if sls and 1 -%}\r\n a\r\n{%- endif %};",
    ],
    [
      [MERGE[0], "{% if $A and $C -%}$$$B{% endif %}"],
      "{% if sls %}{% if 1 %} a{% endif %}{% endif %}",
      "{% if sls and 1 -%} a{% endif %}",
    ],
    [UNWRAP, "a\n{%- with -%} b {%- endwith -%} c", "abc"],
    [UNWRAP, `${TRIMS}{% with %}\na\n{% endwith %}\nb\n`, `${TRIMS}a\nb\n`],
    [["{{ sls }}", "x"], "a {{- sls -}} b", "axb"],
    [["{% if true %}$$$B{% endif %}", "$$$B"], "a\n{% if true %}\nb\n{% endif %}\nc\n", "a\n\nb\n\nc\n"],
    [DELETE, "a\n{% if sls %}\nb\n{% endif %}\nc\n", "a\n\nc\n"],
    [DELETE, "a\n{%- if sls %}\nb\n{%- endif %}\nc\n", "a\nc\n"],
    [["{{ sls }}", ""], "a\n{{ sls }}\nc\n", "a\nc\n"],
  ])("%j keeps what %j prints", async (change, before, after) => {
    expect(await inTemplate(before, change)).toEqual([after]);
  });

  test.each([
    [MERGE, "{% if sls %}\n{% if 1 %}\na\n{% endif %}\n{% endif %}\n"],
    [UNWRAP, "a {% with %}{{- sls }}{% endwith %}"],
    [DELETE, "a\n\n{% if sls %}b{% endif %}\n{%- if 1 %}\nc{% endif %}"],
  ])("%j is withheld from %j", async (change, before) => {
    expect(await inTemplate(before, change)).toEqual([before, "error unsafe"]);
  });

  test.each([
    [
      MERGE,
      "{% if sls %}\n  {% if 1 %}\ns: test.nop\n  {% endif %}\n{% endif %}\n",
      "{% if sls and 1 %}\ns: test.nop\n  {% endif %}\n",
    ],
    [
      DELETE,
      state("v: >\n        a\n        {% if sls %}\n        b\n        {% endif %}\n        c"),
      state("v: >\n        a\n\n        c"),
    ],
    [
      ["{% for $_ in [] %}$$$B{% endfor %}", ""],
      state("v: >\n        a\n{% for x in [] %}\n        b\n{% endfor %}\n        c"),
      state("v: >\n        a\n\n        c"),
    ],
    [DELETE, `{% if sls %}\nt: test.nop\n{% endif %}\n${state("v: 1")}`, state("v: 1")],
  ])("%j keeps the data of %j", async ([match, to], before, after) => {
    expect(await rewrite(before, match, to)).toMatchObject({ text: after, said: [] });
  });

  test("a line break that parts two nodes is not dropped", async () => {
    const before = `${state("v: 1")}{%- if sls %}\n    {% if 1 -%}\n- w: 2\n{% endif %}{% endif %}\n`;
    expect(await rewrite(before, MERGE[0], MERGE[1])).toMatchObject({ text: before, said: ["error unsafe"] });
  });
});

describe("YAML", () => {
  test("arguments match in any order, and what stays keeps its comments", async () => {
    const before = "r:\n  cmd.run:\n    - order: 1  # first\n    - name: systemctl restart web\n";
    const { text } = await rewrite(
      before,
      '$ID: {cmd.run: [{name: "systemctl restart $S"}, $$$R]}',
      "$ID: {service.running: [{name: $S}, $$$R]}",
    );
    expect(text).toBe("r:\n  service.running:\n    - order: 1  # first\n    - name: web\n");
  });

  test.each([
    ["v: $_", "", state("v: 1", "w: 2"), state("w: 2")],
    ["v: True", "v: False", state("v: yes"), state("v: False")],
    ["$ID: {test.nop: [$$$]}", "", `${state("v: 1")}  pkg.installed: []\n`, "s:\n  pkg.installed: []\n"],
  ])("%s to %j", async (match, to, before, after) => {
    expect(await rewrite(before, match, to)).toMatchObject({ text: after, said: [] });
  });

  test("text is not put beside a value that quotes itself", async () => {
    const before = state("v: {{ pillar.a | json }}");
    expect(await rewrite(before, "v: $V", "v: sudo $V")).toMatchObject({
      text: before,
      said: ["error misprinted-value"],
    });
  });

  test("a repeated argument gets a warning", async () => {
    const { said } = await rewrite(
      state("v: 1"),
      "$ID: {test.nop: [$$$R]}",
      "$ID: {test.nop: [$$$R, {v: 2}]}",
    );
    expect(said).toEqual(["warning duplicate-argument"]);
  });

  test("more items are deleted from one list than a run has passes", async () => {
    const items = Array.from({ length: 60 }, (_, index) => `old${index}: 1`);
    expect(await rewrite(state(...items), "- old$N: $_", "")).toMatchObject({
      text: "s:\n  test.nop: []\n",
      said: [],
    });
  });
});

test("it works where Jinja renders, whatever the name, and not in raw blocks or copied files", async () => {
  const text = "{{ pillar.old }}{% raw %}{{ pillar.old }}{% endraw %}\n";
  const tree = {
    [MAIN]: managed("t.conf", "template: jinja") + managed("c.jinja"),
    "salt/t.conf": text,
    "salt/c.jinja": text,
    "salt/unknown.conf": text,
  };
  const { files, said } = await rewrite(tree, "pillar.old", "pillar.new");
  expect(files).toMatchObject({ ...tree, "salt/t.conf": text.replace("old", "new") });
  expect(said).toEqual(["warning maybe-template"]);
});

test.each([
  [{ arg: "v" }, 2],
  [{ id: "t" }, 1],
  [{ function: "test.nop" }, 2],
  [{ function: "test.nop", arg: "w" }, 1],
])("%j limits it", async (limits, count) => {
  const before = `${state("v: {{ pillar.a }}", "w: {{ pillar.a }}")}t:\n  test.succeed_with_changes:\n    - v: {{ pillar.a }}\n`;
  expect((await rewrite(before, "pillar.a", "pillar.b", limits)).text.split("pillar.b")).toHaveLength(
    count + 1,
  );
});

describe("--ensure", () => {
  const ensure = ["{% set root = base ~ '/x' %}"];
  const use = state("v: {{ pillar.a }}");
  const used = state("v: {{ root }}");
  test.each([
    ["after what it needs", `{% set base = 1 %}\n\n${use}`, `{% set base = 1 %}\n${ensure}\n\n${used}`],
    [
      "after the block that sets that",
      `{% if 1 %}{% set base = 1 %}{% endif %}\n${use}`,
      `{% if 1 %}{% set base = 1 %}{% endif %}\n${ensure}\n${used}`,
    ],
    [
      "inside the loop that gives that",
      `{% for base in [1] %}\n${use}{% endfor %}\n`,
      `{% for base in [1] %}\n${ensure}\n${used}{% endfor %}\n`,
    ],
    [
      "once",
      `{% set base = 1 %}{%- set root=base~"/x" %}\n${use}`,
      `{% set base = 1 %}{%- set root=base~"/x" %}\n${used}`,
    ],
  ])("goes %s", async (_, before, after) => {
    expect(await rewrite(before, "pillar.a", "root", { ensure })).toMatchObject({ text: after, said: [] });
  });

  test("adds no line to what a template prints", async () => {
    const tree = { [MAIN]: managed("run", "template: jinja"), "salt/run": "#!/bin/sh\n{{ pillar.a }}\n" };
    const { files } = await rewrite(tree, "pillar.a", "x", { ensure: ["{% set x = 1 %}"] });
    expect(files["salt/run"]).toBe("{% set x = 1 -%}\n#!/bin/sh\n{{ x }}\n");
  });

  test("leaves a file whole that has the name for something else", async () => {
    const before = `{% set base, root = 1, 2 %}\n${use}`;
    const { text, said } = await rewrite(before, "pillar.a", "root", { ensure });
    expect([text, said]).toEqual([before, expect.arrayContaining(["error name-taken"])]);
  });
});

test("--drop-unused takes what the change left unread, and nothing else", async () => {
  const head = (names, sets) =>
    `{% from 'map.jinja' import ${names} %}\n{% set idle = 1 %}\n{% set ran = salt['cmd.run']('x') %}\n${sets}`;
  const tree = {
    [MAIN]: head("m, n", "{% set one = m.x %}\n{% set two = one %}\n") + state("v: {{ two ~ ran }}{{ n }}"),
    "salt/map.jinja": "{% set m, n = pillar.x %}\n",
  };
  expect(await rewrite(tree, "two ~ ran", "1", { dropUnused: true })).toMatchObject({
    text: head("n", "") + state("v: {{ 1 }}{{ n }}"),
    said: [],
  });
});

test.each([
  ["an undefined name", "nowhere", "unbound-name"],
  ["a filter that Jinja lacks", "'a' | uper", "unknown-filter"],
  ["text that ends the scalar", "'a: b'", "misprinted-value"],
])("%s is withheld", async (_, to, code) => {
  const before = state("v: {{ pillar.a }}");
  expect(await rewrite(before, "pillar.a", to)).toMatchObject({ text: before, said: [`error ${code}`] });
});

test.each([
  [{ match: "f($X", to: "" }, /^--match: .*\n {2}f\(\$X\n {6}\^$/],
  [{ match: "f($X)", to: "g($Y)" }, /^--to: the pattern has no `\$Y`.*\n {2}g\(\$Y\)\n {4}\^$/],
  [{ match: "f($X)", to: "" }, /an expression cannot be deleted/],
  [{ match: "f($X)", to: "$X", capture: ["X=("] }, /not a regular expression/],
  [{ match: "f($X)", to: "$X", capture: ["Y=a"] }, /has no `\$Y`/],
  [{ match: "a", to: "b", ensure: ["set a = 1"] }, /takes a whole tag/],
])("%j is an error", async (options, message) => {
  await expect(apply("rewrite", "", options)).rejects.toThrow(message);
});

test("a transform has the same through find and replace", async () => {
  const transform = defineTransform({
    name: "own",
    summary: "Own",
    file(document, { change }) {
      for (const match of document.find("$D.iteritems()"))
        change(match.captures.D, match.replace("$D.items()"));
    },
  });
  const store = memoryStore({ [MAIN]: state("v: {{ pillar.a.iteritems() }}") });
  const { files } = await planRun({ store, steps: [{ transform }] });
  expect(files[0].after).toBe(state("v: {{ pillar.a.items() }}"));
});

describe("a pattern for a call matches each way to write one", () => {
  const ANY = ["$ID: {cmd.run: [$$$R]}", "$ID: {cmd.wait: [$$$R]}"];
  const RESTART = [
    '$ID: {cmd.run: [{name: "restart $S"}, $$$R]}',
    "$ID: {service.running: [{name: $S}, $$$R]}",
  ];
  const ADD = ["cmd.run: [$$$R]", "cmd.run: [{cwd: /}, $$$R]"];
  test.each([
    [...ANY, "a:\n  cmd: [run]\n", "a:\n  cmd: [wait]\n"],
    [...ANY, "a:\n  cmd:\n    - run  # now\n", "a:\n  cmd:\n    - wait  # now\n"],
    [...ANY, "a: cmd.run\n", "a: cmd.wait\n"],
    [...ANY, "a:\n  cmd: [script]\n", "a:\n  cmd: [script]\n"],
    [
      ...RESTART,
      "a:\n  cmd:\n    - order: 1\n    - run\n    - name: restart web\n",
      "a:\n  service:\n    - order: 1\n    - running\n    - name: web\n",
    ],
    [...RESTART, "a:\n  cmd: [run, name: restart web]\n", "a:\n  service: [running, name: web]\n"],
    [
      ...ADD,
      "a:\n  cmd:\n    - run\n    - order: 1\n",
      "a:\n  cmd:\n    - run\n    - cwd: /\n    - order: 1\n",
    ],
    [...ADD, "a: cmd.run\n", "a:\n  cmd.run:\n    - cwd: /\n"],
    [
      ...ADD,
      "extend:\n  a:\n    cmd:\n      - run\n",
      "extend:\n  a:\n    cmd:\n      - run\n      - cwd: /\n",
    ],
    [
      "cmd.run: []",
      "cmd.run: [{cwd: /}]",
      "a:\n  cmd:\n    - run\n",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
    ],
    [
      "cmd.run: [{cwd: $_}]",
      "cmd.run: []",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
      "a:\n  cmd:\n    - run\n",
    ],
    [
      "cmd.run: $A",
      "cmd.wait: $A",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
      "a:\n  cmd:\n    - wait\n    - cwd: /\n",
    ],
    ["cmd.run: $A", "cmd.wait: $A", "a: cmd.run\n", "a: cmd.wait\n"],
    [
      "cmd.$F: [$$$R]",
      "cmd: [$F, $$$R]",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
    ],
    [
      "$ID: {cmd.run: $A}",
      "$ID: {cmd.run: [], test.nop: $A}",
      "a:\n  cmd:\n    - run\n    - order: 1\n",
      "a:\n  cmd.run: []\n  test.nop:\n    - order: 1\n",
    ],
    ["$ID: {cmd.run: [$$$]}", "", "a:\n  cmd: [run]\n  test: [nop]\nb: cmd.run\n", "a:\n  test: [nop]\n"],
    [
      "cmd: [run, $$$R]",
      "cmd.run: [$$$R]",
      "a:\n  cmd:\n    - run\n    - cwd: /\n",
      "a:\n  cmd.run:\n    - cwd: /\n",
    ],
  ])("%s to %j in %j", async (match, to, before, after) => {
    const ids = before.startsWith("extend") ? "include: [b]\n" : "";
    const tree = { [MAIN]: ids + before, "salt/b.sls": "a: cmd.run\n" };
    const { text, said } = await apply("rewrite", ids ? tree : before, { match, to });
    expect({ text, said }).toEqual({ text: ids + after, said: [] });
  });

  test.each([
    {
      [MAIN]: "a:\n  cmd:\n    {% if pillar.x %}\n    - run\n    {% else %}\n    - script\n    {% endif %}\n",
    },
    { [MAIN]: state("v:\n        cmd: [run]") },
    {
      [MAIN]: state("v: 1"),
      "pillar/top.sls": "base:\n  '*': [p]\n",
      "pillar/p.sls": "a:\n  cmd: [run]\nb: cmd.run\n",
    },
  ])("but not data, nor a function that Jinja picks: %j", async (tree) => {
    expect((await rewrite(tree, "cmd.run: [$$$R]", "cmd.wait: [$$$R]")).files).toMatchObject(tree);
  });
});
