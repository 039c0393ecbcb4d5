// The rules that edit Jinja and layout, against what real Salt renders before and after.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { readTree } from "../../src/testing/fixture.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { builtIns } from "../../transforms/index.ts";
import { python, saltBin } from "../support/python.ts";

const render = (jobs) => python(new URL("render.py", import.meta.url), jobs);

const trees = (fixture) => ({
  before: readTree(`fixtures/${fixture}/before`),
  after: readTree(`fixtures/${fixture}/after`),
});

function sources(fixture, path = "init.sls") {
  const { before, after } = trees(fixture);
  return [before[path], after[path]];
}

async function applied(name, tree, settings = {}) {
  const steps = [{ transform: await builtIns[name](), options: settings.options }];
  const plan = await planRun({ ...settings, store: memoryStore(tree), steps });
  return { tree: treeAfter(tree, plan), refusals: plan.diagnostics.filter((d) => d.severity === "error") };
}

/** Renders pairs of jobs, and requires that the second gives what the first gave, where that rendered. */
function expectSame(pairs) {
  const results = render(pairs.flat());
  const valid = pairs.flatMap((pair, index) => (results[2 * index].error ? [] : [{ pair, index }]));
  for (const { pair, index } of valid)
    expect(results[2 * index + 1], JSON.stringify(pair, null, 1)).toEqual(results[2 * index]);
  return valid.length;
}

const release = (major, minor) => ({ saltversioninfo: [major, minor], saltversion: `${major}.${minor}` });

test("the old forms fail or mislead, and the new ones are right", async () => {
  const mine = "a: {{ salt['mine.get']('other', 'ip', expr_form='list') | json }}\n";
  const jobs = [
    ...sources("python2-dict-methods/forms", "forms.sls"),
    ...sources("leading-zero-integers/forms"),
    mine,
    (await applied("jinja-expr-form", { "a.sls": mine })).tree["a.sls"],
    sources("bare-structures/python-repr", "python-repr.sls")[0],
    "a: {{ {'k': 1}.keys() }}\nb: {{ 'x'.encode() }}\nc: {{ ['1\\n2'] }}\n",
  ];
  const [oldDicts, dicts, oldZeros, zeros, oldMine, newMine, repr, printed] = render(
    jobs.map((source) => ({ source })),
  );
  const argumentsOf = ({ data }) => Object.assign({}, ...Object.values(Object.values(data)[0])[0]);
  expect(oldDicts.error).toBeDefined();
  expect(argumentsOf(dicts)).toMatchObject({
    pairs: "a1b2",
    keys: "abab",
    has: true,
    lacks: false,
    compared: true,
    filtered: true,
    negative: false,
    first: "a",
    nested: "y",
    inner: true,
    added: ["a", "b", "c"],
    serialized: ["a", "b"],
    held: { k: ["a", "b"] },
    printed: [1, 2],
    equal: true,
    later: "b",
    left: 0,
  });
  expect(oldZeros.error).toContain("Jinja syntax error");
  expect(argumentsOf(zeros)).toEqual({ mode: 644, contents: "8 7 0640 0600 0755 0600 0600" });
  expect(oldMine.error).toContain("expr_form");
  expect(newMine).toEqual({ data: { a: {} } });
  expect(argumentsOf(repr).bare).toMatchObject({ proxy: "None" });
  expect(argumentsOf(repr).as_yaml).toMatchObject({ proxy: null, motd: "one\ntwo" });
  expect(printed.data).toEqual({ a: "dict_keys(['k'])", b: "b'x'", c: ["1\\n2"] });
});

const lines = (pieces) =>
  fc.array(fc.tuple(pieces, fc.constantFrom("", "", " ", "  ", "        ", "           ")), {
    minLength: 1,
    maxLength: 5,
    size: "max",
  });
const mark = fc.constantFrom("", "", "-");
const ENVIRONMENTS = [{}, { trim_blocks: true, lstrip_blocks: true }];
const jinjaOf = ({ trim_blocks: on }) => {
  const options = { trimBlocks: on, lstripBlocks: on };
  return { sls: options, templates: options };
};

test("removing version tests keeps every byte of a template, on every release", async () => {
  const atom = fc.constantFrom(
    "grains.saltversioninfo >= [2017, 7]",
    "grains.saltversioninfo < [3000]",
    "grains['saltversioninfo'] > [3006]",
    "grains.saltversioninfo >= [3006, 0, 0]",
    "grains.saltversioninfo[0] > 3006",
    "grains.saltversioninfo[1] >= 7",
    "grains.saltversion < '2019.2'",
    "grains.saltversion >= '3006.9'",
    "pillar.flag",
  );
  const { block } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      atom,
      fc
        .tuple(tie("condition"), fc.constantFrom("and", "or", "and not"), tie("condition"))
        .map((p) => `(${p.join(" ")})`),
    ),
    text: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("", "\n", "a", "\n  b\n", " ", "\n{%- set x = 1 %}\n", "{% set x = 1 -%} "),
      tie("block"),
      tie("condition").map((code) => `{{ ${code} }}`),
    ),
    block: fc
      .tuple(
        tie("condition"),
        tie("condition"),
        fc.array(tie("text"), { minLength: 5, maxLength: 5 }),
        fc.array(mark, { minLength: 8, maxLength: 8 }),
        fc.nat(3),
      )
      .map(([first, second, [a, b, c, d, e], m, arms]) => {
        const tag = (code, at) => `{%${m[at]} ${code} ${m[at + 1]}%}`;
        const others = (arms & 1 ? tag(`elif ${second}`, 2) + c : "") + (arms & 2 ? tag("else", 4) + d : "");
        return a + tag(`if ${first}`, 0) + b + others + tag("endif", 6) + e;
      }),
  }));
  const [old, settled] = sources("salt-version-tests/settled");
  const pairs = [];
  let changed = 0;
  for (const environment of ENVIRONMENTS) {
    const samples = fc.sample(block, { seed: 8, numRuns: 40 });
    const before = Object.fromEntries(samples.map((source, index) => [`${index}.jinja`, source]));
    const settings = { options: { to: "3006" }, jinja: jinjaOf(environment) };
    const { tree, refusals } = await applied("salt-version-tests", before, settings);
    expect(refusals).toEqual([]);
    expect((await applied("salt-version-tests", tree, settings)).tree).toEqual(tree);
    for (const [grains, flag] of [
      [release(3006, 0), 0],
      [release(3006, 10), "on"],
      [release(3008, 6), 0],
    ]) {
      const job = { grains, pillar: { flag }, environment };
      for (const path of Object.keys(before).filter((each) => before[each] !== tree[each])) {
        pairs.push([before[path], tree[path]].map((source) => ({ ...job, source, asText: true })));
        changed++;
      }
      if (!environment.trim_blocks) pairs.push([old, settled].map((source) => ({ ...job, source })));
    }
  }
  expect(changed).toBeGreaterThan(100);
  expect(expectSame(pairs)).toBe(pairs.length);
});

test("lint-fix keeps the data of an SLS and the bytes of a template", async () => {
  const body = fc.oneof(
    fc.constantFrom(
      "",
      "",
      "        text",
      "          deeper",
      "        {{pillar.word}}",
      "{{pillar.text|indent(8, true)}}",
      "        {#note#}",
      "    # comment",
    ),
    fc.tuple(mark, mark).map(([open, close]) => `        {%${open}set x = 1${close}%}`),
  );
  const value = fc
    .tuple(
      fc.constantFrom("|", "|+", "|-", ">", ">+", "|2", "plain", "{{pillar.word}}", ""),
      lines(body),
      fc.boolean(),
      mark,
    )
    .map(([head, rest, isGuarded, open]) => {
      const text = `    - key: ${head}${rest[0][1]}\n${rest.map((line) => `${line.join("")}\n`).join("")}`;
      return isGuarded
        ? `{%${open}if pillar.flag%}${rest[0][1]}\n${text}{%${open}endif%}${rest.at(-1)[1]}\n`
        : text;
    });
  const state = fc
    .array(value, { minLength: 1, maxLength: 3 })
    .map((values) => `a: \n  test.nop:\n${values.join("")}`);
  const fixtures = ["trailing", "spacing"].map((name) => sources(`lint-fix/${name}`)[0]);
  const samples = [...fixtures, ...fc.sample(state, { seed: 8, numRuns: 70 })];
  const pairs = [];
  for (const environment of ENVIRONMENTS) {
    const before = Object.fromEntries(
      samples.flatMap((source, index) =>
        (index < 15 ? ["sls", "j2"] : ["sls"]).map((end) => [`${index}.${end}`, source]),
      ),
    );
    const settings = { jinja: jinjaOf(environment) };
    const { tree, refusals } = await applied("lint-fix", before, settings);
    expect(refusals).toEqual([]);
    expect((await applied("lint-fix", tree, settings)).tree).toEqual(tree);
    for (const flag of [true, false]) {
      const job = { environment, pillar: { flag, word: "w", text: "one\ntwo" } };
      for (const path of Object.keys(before))
        pairs.push(
          [before[path], tree[path]].map((source) => ({ ...job, source, asText: path.endsWith("j2") })),
        );
    }
  }
  expect(expectSame(pairs)).toBeGreaterThan(pairs.length / 2);
});

test("lint-fix leaves nothing that salt-lint finds under the same comments and config", () => {
  const script = "import sys, saltlint.cli; sys.stdin.isatty = lambda: True; saltlint.cli.run()";
  const findings = (folder, paths) => {
    const { stdout } = spawnSync(`${saltBin()}/python`, ["-B", "-c", script, "--json", ...paths], {
      cwd: `fixtures/lint-fix/${folder}`,
      encoding: "utf8",
    });
    return JSON.parse(stdout || "[]").map(({ filename, linenumber }) => `${filename}:${linenumber}`);
  };
  for (const [name, unfixed] of [
    ["config", []],
    ["noqa", ["init.sls:11"]],
  ]) {
    const { before, after } = trees(`lint-fix/${name}`);
    const paths = Object.keys(before).filter((path) => path.endsWith(".sls") && !path.startsWith("nested/"));
    const changed = paths.flatMap((path) =>
      before[path]
        .split("\n")
        .flatMap((line, index) => (line === after[path].split("\n")[index] ? [] : `${path}:${index + 1}`)),
    );
    expect(new Set(findings(`${name}/before`, paths))).toEqual(new Set([...changed, ...unfixed]));
    expect(findings(`${name}/after`, paths)).toEqual(unfixed);
  }
});
