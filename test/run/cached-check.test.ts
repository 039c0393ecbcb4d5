import { describe, expect, test } from "vitest";
import { checkWithCache } from "../../src/run/cached-check.ts";
import { checkTree } from "../../src/run/check.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { CASES } from "../check/support.ts";
import { scratch } from "../support/scratch.ts";
import { edited } from "../trees/edit.ts";
import { generateTree } from "../trees/generate.ts";
import { randomFrom } from "../trees/random.ts";

const [TREES, EDITS] = [Number(process.env.FUZZ_TREES ?? 20), 12];
const ROOTS = { stateRoots: ["salt", "formula"], pillarRoots: ["pillar"] };

/** Gives a function that checks some files with the cache of its earlier calls, and holds that to a fresh run. */
function checker(settings = {}) {
  const cache = { folder: scratch({}), program: "test" };
  return (files, more = {}) => {
    const all = { store: memoryStore(files), ...settings, ...more };
    const fresh = checkTree(all);
    expect(checkWithCache(all, [], cache)).toEqual(fresh);
    return fresh.diagnostics.map(({ code }) => code);
  };
}

describe("a cached run equals a fresh one", () => {
  test.each(Array.from({ length: TREES }, (_, seed) => seed))("after random edits: seed %i", (seed) => {
    const random = randomFrom(`cache ${seed}`);
    const original = generateTree(random);
    const files = { ...original };
    const check = checker();
    for (let count = 0; count < EDITS; count++) {
      check(files);
      for (let more = random.between(1, 3); more > 0; more--) {
        const path = random.pick(Object.keys(original));
        if (random.chance(0.03)) delete files[path];
        else if (random.chance(0.2)) files[path] = random.pick([original[path], ""]);
        else files[path] = edited(files[path] ?? original[path], Object.values(original), random);
      }
    }
  });

  const spread = CASES.filter(({ files }) => Object.keys(files).length > 1);
  test.each(spread)("as each file is emptied, shifted and put back: $title", ({ files }) => {
    const check = checker(ROOTS);
    check(files);
    for (const [path, text] of Object.entries(files))
      for (const now of ["", text, `\n${text}`, text]) check({ ...files, [path]: now });
  });

  const state = (id, requires) => `${id}:\n  test.nop:\n    - require:\n      - test: ${requires}\n`;
  const rendering = (name) =>
    `/${name}:\n  file.managed:\n    - source: salt://${name}\n    - template: jinja\n    - context:\n        c: {{ d | json }}\n`;
  test.each([
    [
      "a name that an import computes",
      {
        "lib.jinja": "{% import_yaml pillar.app ~ '/defaults.yaml' as loaded %}{% set d = loaded %}",
        "a/defaults.yaml": "dep: only-in-a\n",
        "b/defaults.yaml": "dep: bb\n",
        "a/init.sls": "{% from 'lib.jinja' import d %}\naa: test.nop\n",
        "b/init.sls": `{% from 'lib.jinja' import d %}\nbb: test.nop\n${state("c", "{{ d.dep }}")}`,
      },
      [],
    ],
    [
      "an anchor of an imported file",
      {
        "d.yaml": "k: &n nothing\n",
        "a.sls": "{% import_yaml 'd.yaml' as d %}\naa: test.nop\n",
        "b.sls": `x:\n  test.nop:\n    - name: &n one\n{% import_yaml 'd.yaml' as d %}\n${state("y", "*n")}`,
      },
      [],
    ],
    [
      "a circle of imports",
      {
        "x.jinja": "{% set vx = 'one' %}{% if grains.never %}{% from 'y.jinja' import vy %}{% endif %}",
        "y.jinja": "{% from 'x.jinja' import vx %}{% set vy = vx %}",
        "a.sls": "{% from 'x.jinja' import vx %}\naa: test.nop\n",
        "b.sls": `{% from 'y.jinja' import vy %}\n${state("bb", "{{ vy }}")}`,
      },
      ["missing-state"],
    ],
    [
      "a template that changes its context",
      {
        "d.yaml": "debug: false\n",
        "a.sls": `{% import_yaml 'd.yaml' as d %}\n${rendering("t1.j2")}${rendering("t2.j2")}`,
        "b.sls": "",
        "t1.j2": "{% do c.update({'debug': true}) %}",
        "t2.j2": "{% if c.debug %}{{ nope }}{% endif %}",
      },
      [],
    ],
  ])("whichever render comes first, with %s", (_, own, codes) => {
    const all = { "top.sls": "base:\n  '*': [a, b]\n", ...own };
    const files = Object.fromEntries(Object.entries(all).map(([path, text]) => [`salt/${path}`, text]));
    const check = checker(ROOTS);
    expect(check(files)).toEqual(codes);
    for (const path of Object.keys(files)) {
      files[path] += "\n";
      expect(check(files)).toEqual(codes);
    }
  });

  test("when a file that is no Salt file decides", () => {
    const check = checker();
    const files = {
      "salt/top.sls": "base:\n  '*':\n    - a\n",
      "salt/a.sls": "a:\n  mine.go:\n    - name: {{ missing }}\n",
      "salt/_states/mine.py": "def stay(name):\n    pass\n",
      "etc/minion": "",
    };
    expect(check(files)).toEqual(["unknown-function", "undefined-name"]);
    files["salt/_states/mine.py"] = "def go(name):\n    pass\n";
    expect(check(files)).toEqual(["undefined-name"]);
    files["etc/minion"] = "allow_undefined: True\n";
    expect(check(files)).toEqual([]);
  });

  test("when an SLS in Python comes to spell what several files require", () => {
    const check = checker(ROOTS);
    const requiring = (id) => `${id}:\n  test.nop:\n    - require:\n      - test: made\n`;
    const making = (id) => `#!py\ndef run():\n    return {"${id}": {"test.nop": []}}\n`;
    const files = { "salt/a.sls": requiring("a"), "salt/b.sls": requiring("b") };
    expect(check({ ...files, "salt/c.sls": making("other") })).toEqual(["missing-state", "missing-state"]);
    expect(check({ ...files, "salt/c.sls": making("made") })).toEqual([]);
  });

  test("when the settings change", () => {
    const check = checker(ROOTS);
    const files = { "salt/a.sls": "include:\n  - elsewhere\n" };
    expect(check(files)).toEqual(["external-name"]);
    expect(check(files, { check: { external: ["elsewhere"] } })).toEqual([]);
    expect(check(files, { check: { ignore: ["external-name"] } })).toEqual([]);
    expect(check(files)).toEqual(["external-name"]);
  });

  test("when an edit moves the root", () => {
    const check = checker();
    const files = {
      "a/b/one.sls": "include:\n  - two\n  - b.three\n",
      "a/b/two.sls": "",
      "a/b/four.sls": "",
    };
    const before = check(files);
    expect(check({ ...files, "a/b/four.sls": "include:\n  - b.one\n  - b.two\n  - b.four\n" })).not.toEqual(
      before,
    );
  });
});
