import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { fixtureFiles, masterless, migrated } from "./support.ts";

const SHOP = "allow shop 10.0.1.0/24\n";
const WIKI = "allow wiki 10.0.2.0/24\nallow wiki 10.0.3.0/24\ndeny wiki any\n";
const MAIL = "allow mail 10.0.4.0/24\n";

/** The file that the formula writes on each host, without the line end that Salt adds. */
function written(files, ids) {
  const [root, output] = [scratch(files), scratch()];
  const calls = [["state.apply", [], {}]];
  const results = masterless(
    ids.map((id) => ({ root, id, calls, settings: { grains: { output: join(output, id) } } })),
  );
  for (const [states] of results) expect(Object.values(states)).toMatchObject([{ result: true }]);
  return Object.fromEntries(ids.map((id) => [id, readFileSync(join(output, id), "utf8").slice(0, -1)]));
}

test("each host gets the rows of both its applications, the previous winner's first", async () => {
  const before = fixtureFiles("pillar-list-to-dict/three-hosts");
  const { files: after } = await migrated("pillar-list-to-dict", before, { key: "gate:rules" }, true);
  after["pillar/top.sls"] += "  unconverted:\n    - unconverted\n";
  after["pillar/unconverted.sls"] = before["pillar/apps/wiki.sls"];

  const old = written(before, ["host1", "single"]);
  expect(old).toEqual({ host1: WIKI, single: WIKI });
  expect(written(after, ["host1", "host2", "host3", "single", "unconverted", "cleared", "unlisted"])).toEqual(
    {
      host1: WIKI + SHOP,
      host2: MAIL + WIKI,
      host3: MAIL + SHOP,
      single: old.single,
      unconverted: old.single,
      cleared: "",
      unlisted: "allow all 127.0.0.1\n",
    },
  );
});

test("consumers that read the pillar themselves render as they did", async () => {
  const before = fixtureFiles("pillar-list-to-dict/direct-reads");
  const { files: after } = await migrated("pillar-list-to-dict", before, { key: "net:dns:servers" });
  const [old, now] = [before, after].map((files) => {
    const output = join(scratch(), "resolv.conf");
    const root = scratch({
      ...files,
      "salt/dns/init.sls": files["salt/dns/init.sls"].replace("/etc/resolv.conf", output),
    });
    const calls = [
      ["state.show_sls", ["dns.check"], {}],
      ["state.apply", [], {}],
    ];
    const [[{ check }]] = masterless([{ root, id: "web1", calls, settings: { grains: { site: "north" } } }]);
    return [check.cmd[0].name, readFileSync(output, "utf8")];
  });
  expect(old).toEqual(["check 192.0.2.1", expect.stringContaining("nameserver 192.0.2.1\n")]);
  expect(now).toEqual(old);
});
