import { describe, expect, test } from "vitest";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { ADD, edited, run, state } from "../transform/support.ts";

const a = state("a");
const TOP = "base:\n  '*': [web]\n";

describe("renderer lines", () => {
  test.each(["#!jinja|yaml|gpg", "#! jinja | yaml", "#!yaml", "#!yaml_jinja", "#!/usr/bin/env salt"])(
    "%s holds states",
    async (line) => {
      expect((await run(`${line}\n${a}`)).text).toBe(`${line}\n${edited("a")}`);
    },
  );

  test.each(["#!py", "#!mako|yaml", "#!jinja|yamlex", "#!stateconf yaml . jinja", "#!yaml|jinja"])(
    "%s is left alone and reported",
    async (line) => {
      expect(await run(`${line}\n${a}`)).toMatchObject({
        changed: [],
        notes: ["a.sls:3 warning not-a-state-file"],
      });
    },
  );

  test("without Jinja, braces are text, and Jinja is not written", async () => {
    const source = "#!yaml\na:\n  file.managed:\n    - contents: '{{ {% x'\n";
    expect((await run(source)).text).toBe(`${source}    - k: 1\n`);
    const refused = await run(source, "add-arg", { ...ADD, value: "{{ x }}" });
    expect(refused).toMatchObject({ changed: [], notes: ["a.sls:3 error no-jinja"] });
  });
});

describe("Jinja settings", () => {
  // `trim_blocks` eats the line end after `endif`, so a new line there would join this one.
  const head = "a:\n  file.managed:\n";
  const last = "    - b: {% if y %}1{% endif %}\n";
  const body = `${head}${last}\n`;
  const trimmed = [`${head}    - k: 1\n${last}\n`, `${head}${last}\n    - k: 1\n`];

  test.each([
    ["master", "jinja_sls_env:\n  trim_blocks: True\n"],
    ["etc/salt/master.d/jinja.conf", "jinja_sls_env: {trim_blocks: yes}\n"],
    ["conf/master", "jinja_trim_blocks: true\n"],
  ])("trim_blocks is read from %s", async (path, config) => {
    expect(trimmed).toContain((await run({ [path]: config, "a.sls": body })).text);
  });

  test("jinja_env does not apply to SLS files", async () => {
    const { text } = await run({ master: "jinja_env:\n  trim_blocks: True\n", "a.sls": body });
    expect(text).toBe(`${head}${last}    - k: 1\n\n`);
  });

  test("a #jinja2 line overrides the master config, either way", async () => {
    const header = (on) => `#jinja2: {"trim_blocks": ${on}}\n`;
    expect(trimmed.map((text) => header(true) + text)).toContain((await run(header(true) + body)).text);
    const { text } = await run({
      master: "jinja_sls_env: {trim_blocks: true}\n",
      "a.sls": header(false) + body,
    });
    expect(text).toBe(`${header(false)}${head}${last}    - k: 1\n\n`);
  });

  test.each(["variable_start_string: '[['", "line_statement_prefix: '%'"])(
    "%s stops the run",
    async (line) => {
      await expect(run({ master: `jinja_sls_env:\n  ${line}\n`, "a.sls": a })).rejects.toThrow(
        /^master:2: jinja_sls_env changes Jinja's/,
      );
    },
  );

  test("standard delimiters may be spelt out", async () => {
    const master = "jinja_env:\n  block_start_string: '{%'\n  line_statement_prefix:\n";
    expect((await run({ master, "a.sls": a })).text).toBe(edited("a"));
  });

  test("delimiters changed by one file cost that file only", async () => {
    const result = await run({ "a.sls": `#jinja2: {"variable_start_string": "[["}\n${a}`, "b.sls": a });
    expect(result).toMatchObject({ changed: ["b.sls"], notes: ["a.sls:1 error changed-delimiters"] });
  });
});

test("templates that states include or import are targets, and others are reported", async () => {
  const { changed, notes } = await run({
    "top.sls": TOP,
    "web/init.sls": `{% include 'web/direct.jinja' %}
{% from './macros.j2' import one %}
{% include tpldir ~ '/computed.inc' %}
{% import_yaml 'web/data.yaml' as data %}
{% import_text 'web/text.jinja' as text %}
`,
    "web/direct.jinja": `${a}{% include 'web/deeper.tmpl' %}\n`,
    "web/macros.j2": `{% macro one(id) %}\n${state("{{ id }}")}{% endmacro %}\n`,
    ...Object.fromEntries(
      ["deeper.tmpl", "computed.inc", "data.yaml", "text.jinja", "unused.jinja"].map((name) => [
        `web/${name}`,
        a,
      ]),
    ),
  });
  expect(changed).toEqual(["web/computed.inc", "web/deeper.tmpl", "web/direct.jinja", "web/macros.j2"]);
  expect(notes).toEqual([
    "web/data.yaml:2 warning not-a-state-file",
    "web/text.jinja:2 warning not-a-state-file",
    "web/unused.jinja:2 warning not-a-state-file",
  ]);
});

describe("roles and roots", () => {
  const treeOf = (files, settings) => new SaltTree(memoryStore(files), settings);

  test("each file has a role, and only states are edited", async () => {
    const files = {
      "pillar/top.sls": TOP,
      "pillar/web.sls": a,
      "salt/data.sls": "port: 80\nhosts: [a]\n",
      "salt/map.jinja": "",
      "salt/py.sls": "#!py\n",
      "salt/top.sls": TOP,
      "salt/web/init.sls": a,
    };
    const tree = treeOf(files);
    expect(tree.paths.map((path) => tree.roleOf(path))).toEqual([
      "top",
      "pillar",
      "data",
      "template",
      "other",
      "top",
      "state",
    ]);
    expect([tree.stateRoots, tree.pillarRoots]).toEqual([["salt"], ["pillar"]]);
    expect(tree.slsNameOf("salt/web/init.sls")).toBe("web");
    expect(await run(files)).toMatchObject({
      changed: ["salt/web/init.sls"],
      notes: ["pillar/web.sls:2 info not-a-state-file", "salt/py.sls:1 info not-yaml"],
    });
  });

  test.each([
    ["a top file", { "x/top.sls": TOP }, "x"],
    ["a module folder", { "x/_modules/m.py": "" }, "x"],
    ["a formula", { "x/FORMULA": "" }, "x"],
    ["an import", { "x/b.sls": "{% from 'web/map.jinja' import m %}", "x/web/map.jinja": "" }, "x"],
    ["an include", { "x/b.sls": "include:\n  - web.a\n" }, "x"],
    ["a master config", { master: "file_roots:\n  base:\n    - /srv/x\n" }, "x"],
    ["nothing", {}, undefined],
  ])("the state root that %s shows", (_, evidence, root) => {
    expect(treeOf({ "x/web/a.sls": a, ...evidence }).stateRootOf("x/web/a.sls")).toBe(root);
  });

  test("roots that are given outrank folder names", async () => {
    const files = { "pillar/a.sls": a, "values/a.sls": a };
    const { changed } = await run(files, "add-arg", ADD, { stateRoots: ["pillar"], pillarRoots: ["values"] });
    expect(changed).toEqual(["pillar/a.sls"]);
  });
});
