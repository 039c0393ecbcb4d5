// What the tree does not decide, Salt cannot show: these rows hold the model to what it may claim.
import { expect, test } from "vitest";
import { distinct, textsOf, treeIn } from "./support.ts";

const shown = ({ certain, possible, complete }, show) => [
  distinct(certain.flatMap(show)),
  distinct(possible.flatMap(show)),
  complete,
];
const id = (state) => textsOf([state.id]);
const requiring = (target) => `x:\n  test.nop:\n    - require:\n      - test: ${target}\n`;
const STATES = "web-a: test.nop\ndb-a: test.nop\n";

test.each([
  ["a literal", requiring("web-a") + STATES, [["web-a"], [], true]],
  ["nothing", requiring("other") + STATES, [[], [], true]],
  ["nothing that can be seen", `${requiring("other")}{{ salt['custom.states']() }}\n`, [[], [], false]],
  ["a partly known name", requiring("web-{{ grains.id }}") + STATES, [[], ["web-a"], false]],
  [
    "a partly known ID",
    `${requiring("web-a")}web-{{ grains.id }}: test.nop\ndb-{{ grains.id }}: test.nop\n`,
    [[], ["web-…"], true],
  ],
  [
    "the same unknown twice",
    `${requiring("web-{{ grains.id }}")}web-{{ grains.id }}: test.nop\n`,
    [["web-…"], [], false],
  ],
])("definitionsOf %s", (_, text, expected) => {
  const { index } = treeIn(text);
  expect(shown(index.definitionsOf(index.usesIn("salt/a.sls")[0]), id)).toEqual(expected);
});

test.each([
  ["nothing", requiring("db-a"), [[], [], true]],
  ["a literal", requiring("web-a"), [["require"], [], true]],
  ["an extend", "extend:\n  web-a: {test.nop: [k: v]}\n", [["extend"], [], true]],
  ["an extend with another module", "extend:\n  web-a: {cmd.run: [k: v]}\n", [["extend"], [], true]],
  ["an exclude", "exclude: [id: web-a]\n", [["exclude"], [], true]],
  ["a call from Jinja", "{% do salt['state.sls_id']('web-a', 'b') %}\n", [["invocation"], [], true]],
  ["a name that may fit", requiring("web-{{ grains.id }}"), [[], ["require"], true]],
  ["a name that cannot", requiring("db-{{ grains.id }}"), [[], [], true]],
])("usesOf a state, given %s", (_, text, expected) => {
  const { index } = treeIn(`include: [b]\n${text}--- b.sls\n${STATES}`);
  expect(
    shown(
      index.usesOf(index.statesWithId("web-a").certain.find(({ inExtend }) => !inExtend)),
      ({ via }) => via,
    ),
  ).toEqual(expected);
});

test.each([
  ["nothing", "x: test.nop\n", [[], [], true]],
  ["a comment", "{# {% import 'w/b.sls' as b %} #}\n", [[], [], true]],
  ["an import", "{% import 'w/b.sls' as b %}\n", [["load"], [], true]],
  [
    "a requisite",
    "include: [w.b]\nx: {test.nop: [require: [sls: w.b]]}\n",
    [["include", "require"], [], true],
  ],
  ["an orchestration", "x: {salt.state: [tgt: '*', sls: [w.b]]}\n", [["invocation"], [], true]],
  ["an include that may fit", "include:\n  - w.{{ grains.id }}\n", [[], ["include"], false]],
  ["an include that cannot", "include:\n  - v.{{ grains.id }}.c\n", [[], [], true]],
  [
    "an include of pillar's",
    "x: test.nop\n--- pillar/p.sls\ninclude: [w.b]\n--- pillar/w/b.sls\nk: v\n",
    [[], [], true],
  ],
])("loadersOf a file, given %s", (_, text, expected) => {
  const { index } = treeIn(`${text}--- w/b.sls\nb: test.nop\n`);
  expect(shown(index.loadersOf("salt/w/b.sls"), ({ via }) => via)).toEqual(expected);
});

test.each([
  ["a known tree", STATES, [["web-a"], [], true]],
  [
    "an ID that may fit",
    "web-{{ grains.id }}: test.nop\ndb-{{ grains.id }}: test.nop\n",
    [[], ["web-…"], true],
  ],
  ["a broken file", `${STATES}--- b.sls\n{% if %}\n`, [["web-a"], [], false]],
])("statesWithId, given %s", (_, text, expected) => {
  expect(shown(treeIn(text).index.statesWithId("web-a"), id)).toEqual(expected);
});

test("a key of pillar has its definitions and its reads", () => {
  const reads = ["pillar.web.port", "pillar.web[grains.id]", "pillar.db.port", "grains.web.port"];
  const tree = treeIn(
    `${reads.map((code) => `# {{ ${code} }}\n`).join("")}--- pillar/p.sls\nweb:\n  port: 80\ndb:\n  port: 5432\n`,
  );
  const source = ({ path, start, end }) => tree.read(path).slice(start, end);
  expect(shown(tree.index.readsOf("pillar", "web:port"), source)).toEqual([[reads[0]], [reads[1]], false]);
  expect(shown(tree.index.pillarDefinitionsOf("web:port"), source)).toEqual([["port: 80"], [], false]);
});

// `file.append` has `template="jinja"` in its signature.
test.each([
  ["file.managed: [source: 'salt://t']", { isRendered: false, isCopied: true }],
  ["file.append: [source: 'salt://t']", { isRendered: true, isCopied: false }],
  ["file.append: [sources: ['salt://t']]", { isRendered: true, isCopied: false }],
  ["file.managed: [source: 'salt://t', template: mako]", { isRendered: false }],
])("what %s does with its source", (call, expected) => {
  const { index } = treeIn(`x: {${call}}\n--- t\n{{ 1 }}\n`);
  expect({ isRendered: index.isRendered("salt/t"), isCopied: index.isCopied("salt/t") }).toMatchObject(
    expected,
  );
});

test("of two states with one ID, a requisite means the one that its file includes", () => {
  const top = "--- top.sls\nbase:\n  web: [a]\n  '*': [c]\n";
  const { index } = treeIn(
    `include: [b]\n${requiring("web-a")}--- b.sls\n${STATES}--- c.sls\n${STATES}${top}`,
  );
  const use = index.usesIn("salt/a.sls").find(({ kind }) => kind === "state");
  expect(index.definitionsOf(use).certain.map(({ path }) => path)).toEqual(["salt/b.sls"]);
});
