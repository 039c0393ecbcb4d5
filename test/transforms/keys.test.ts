import { expect, test } from "vitest";
import { builtIn, planRun } from "../../src/index.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";

async function run(name, options, tree) {
  const plan = await planRun({
    store: memoryStore(tree),
    steps: [{ transform: await builtIn(name), options }],
  });
  return treeAfter(tree, plan);
}

test.each([
  [{ key: "a::b" }, "--key has an empty part"],
  [{ key: "a:**" }, "cannot end in `**`"],
  [{ delimiter: "" }, "--delimiter cannot be empty"],
  [{ value: "" }, "--value is empty"],
  [{ was: "[a" }, "--was is not one YAML value"],
  [{ key: "*:b", create: true }, "--create is for a path without a wildcard"],
])("set-key rejects %o", async (options, message) => {
  await expect(run("set-key", { key: "a:b", value: "1", ...options }, {})).rejects.toThrow(message);
});

test.each([
  ["0644", "644"],
  ["'0644'", "'0644'"],
  ["1.50", "1.5"],
  ["0x1f", "31"],
  ["off", "False"],
  ["~", "None"],
  ["'a %} b'", "'a %} b'"],
  ["{{ grains.id }}", "grains.id"],
  ["'{{ grains.id }}'", "(grains.id) | string"],
  ["|\n  a\n  b", String.raw`'a\nb\n'`],
])("set-key writes %j into a Jinja mapping as %s", async (value, code) => {
  const text = (held) => `{% set web = {'a': ${held}} %}\nx: test.nop\n`;
  const after = await run("set-key", { key: "web:a", value }, { "salt/web.sls": text("0") });
  expect(after["salt/web.sls"]).toBe(text(code));
});

test("a byte order mark stays when the first key goes", async () => {
  const after = await run("remove-key", { key: "a" }, { "pillar/a.sls": "\ufeffa: 1\nb: 2\n" });
  expect(after["pillar/a.sls"]).toBe("\ufeffb: 2\n");
});
