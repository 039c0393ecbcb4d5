import { expect, test } from "vitest";
import { planRun } from "../../src/index.ts";
import { occurrencesOfKey } from "../../src/model/keys/occurrences.ts";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { unusedKeys } from "../../src/model/unused/keys.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { defineTransform } from "../../src/transform/transform.ts";
import { removeKeys } from "../../transforms/remove-unused/keys.ts";

const filesWith = (code, more = {}) => ({
  "pillar/top.sls": "base:\n  '*': [p]\n",
  "pillar/p.sls":
    "app:\n  port: 1\n  tls:\n    cert: x\n    ciphers: y\nstale:\n  a: 1\nmine_functions:\n  b: []\n",
  "salt/top.sls": "base:\n  '*': [app]\n",
  "salt/app.sls": `s:\n  test.nop:\n    - v: {{ ${code} }}\n`,
  ...more,
});
const treeWith = (...args) => new SaltTree(memoryStore(filesWith(...args)));

test("a key's occurrences span its name, and a whole parent is a possible use", () => {
  const tree = treeWith("salt['pillar.get']('app:port') ~ pillar.app | json");
  const { certain, possible } = occurrencesOfKey(tree, "pillar", ["app", "port"]);
  const show = ({ role, via, path, start, end }) => `${role} ${via} ${tree.read(path).slice(start, end)}`;
  expect(certain.map(show)).toEqual(["definition pillar port", "use pillar.get port"]);
  expect(possible.map(show)).toEqual(["use ~ pillar.app | json"]);
});

test.each([
  ["pillar.app.port", {}, ["app:tls", "stale"]],
  ["pillar.app.tls.cert", {}, ["app:port", "app:tls:ciphers", "stale"]],
  ["pillar.app | length", {}, ["app:tls:cert", "app:tls:ciphers", "stale"]],
  ["1 if pillar.app.tls", {}, ["app:port", "app:tls:cert?", "app:tls:ciphers?", "stale"]],
  [
    "pillar.app.tls | default(1, true) is mapping",
    {},
    ["app:port", "app:tls:cert?", "app:tls:ciphers?", "stale"],
  ],
  ["pillar.app.tls.cert if pillar.app.tls", {}, ["app:port", "app:tls:ciphers", "stale"]],
  ["pillar.app.tls is defined", {}, ["app:port", "app:tls:cert", "app:tls:ciphers", "stale"]],
  ["pillar.app | json", {}, ["stale"]],
  ["pillar.app[grains.id].cert", {}, ["app:tls:ciphers", "stale"]],
  ["pillar.app.port ~ pillar[grains.id]", {}, ["app:tls", "stale?"]],
  ["pillar.app.port ~ salt['my.f'](pillar)", {}, ["app:tls?", "stale?"]],
  ["pillar.app.port", { "salt/_modules/m.py": "x = __pillar__['app']\n" }, ["app:tls?", "stale"]],
  ["pillar.app.port", { "salt/b.sls": "include: [formula]\n" }, ["app:tls", "stale?"]],
])("unused keys beside %s and %j", (code, more, names) => {
  expect(unusedKeys(treeWith(code, more)).map(({ name, doubt }) => (doubt ? `${name}?` : name))).toEqual(
    names,
  );
});

test.each([
  [false, filesWith("")["pillar/p.sls"]],
  [true, "app:\n  port: 1\n  tls: {}\nmine_functions:\n  b: []\n"],
])("unused keys go only if unsafe is true: %s", async (unsafe, after) => {
  const files = filesWith("pillar.app.port ~ pillar.app.tls.get('key')");
  const transform = defineTransform({
    name: "t",
    summary: "",
    plan: (_, context) => removeKeys(unusedKeys(context.tree), context),
  });
  const plan = await planRun({ store: memoryStore(files), steps: [{ transform, options: {} }], unsafe });
  expect(treeAfter(files, plan)["pillar/p.sls"]).toBe(after);
});
