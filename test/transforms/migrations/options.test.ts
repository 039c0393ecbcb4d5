import { expect, test } from "vitest";
import { fixtureFiles, migrated } from "./support.ts";

test.each([
  ["guard-missing-binary", { module: "postgres_user" }, /can load without its binary.*--binary/],
  ["guard-missing-binary", { module: "custom" }, /not known which binary custom needs/],
  ["guard-missing-binary", { module: "git.latest" }, /--module takes a name/],
  ["ssh-isolate-pillar", { roster: "missing" }, /no file missing/],
  ["ssh-isolate-pillar", { excludeInTop: "top.sls" }, /no file top.sls/],
  ["pillar-list-to-dict", { key: "a::b" }, /--key takes a key/],
])("%s rejects %o", async (name, options, message) => {
  await expect(migrated(name, { roster: "web1: 192.0.2.1\n" }, options)).rejects.toThrow(message);
});

test("a binary's name stays text", async () => {
  const { files } = await migrated(
    "guard-missing-binary",
    { "a.sls": "a: git.present\n" },
    { binary: "it's %}" },
  );
  expect(files["a.sls"]).toBe(`{% if salt['cmd.has_exec']("it's %}") %}\na: git.present\n{% endif %}\n`);
});

const CASES = [
  ["guard-missing-binary", "loops", {}],
  ["guard-missing-binary", "vanish-together", {}],
  ["ssh-isolate-pillar", "roster-defaults", {}],
  ["ssh-isolate-pillar", "exclude-in-top", { excludeInTop: "pillar/top.sls" }],
  ["pillar-list-to-dict", "three-hosts", { key: "gate:rules" }],
  ["pillar-list-to-dict", "direct-reads", { key: "net:dns:servers" }],
];
const SAVED = {
  "a byte-order mark": (text) => `\ufeff${text}`,
  "no final newline": (text) => text.trimEnd(),
};

for (const [way, save] of Object.entries(SAVED)) {
  test.each(CASES)(`%s gives the same for %s with ${way}`, async (name, fixture, options) => {
    const saved = (files) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
    const before = fixtureFiles(`${name}/${fixture}`);
    const clean = await migrated(name, before, options, true);
    expect(clean.files).not.toEqual(before);
    expect((await migrated(name, saved(before), options, true)).files).toEqual(saved(clean.files));
  });
}
