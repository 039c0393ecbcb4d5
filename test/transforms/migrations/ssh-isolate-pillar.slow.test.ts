import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { python, saltBin } from "../../support/python.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { startSshd, whyNoSshd } from "./sshd.ts";
import { fixtureFiles, migrated } from "./support.ts";

test("a key that only the target has leaks before and not after", async ({ skip }) => {
  const obstacle = whyNoSshd();
  skip(Boolean(obstacle), obstacle);
  const top = "base:\n  '*': [data]\n";
  const sshd = await startSshd({ "pillar/top.sls": top, "pillar/data.sls": "from_target: leaked\n" });
  const root = scratch({ "pillar/top.sls": top, "pillar/data.sls": "from_controller: {{ grains.site }}\n" });
  const before = {
    "config/roster": "box: 127.0.0.1\n",
    "config/master": stringify({
      root_dir: root,
      interface: "127.0.0.1",
      file_roots: { base: [join(root, "salt")] },
      pillar_roots: { base: [join(root, "pillar")] },
      roster_defaults: {
        port: sshd.port,
        user: "root",
        priv: sshd.key,
        thin_dir: join(root, "thin"),
        set_path: `${saltBin()}:$PATH`,
        minion_opts: { master: "127.0.0.1", enable_fqdns_grains: false, grains: { site: "north" } },
      },
    }),
  };
  const pillarWith = async (files) => {
    writeFiles(root, files);
    const env = { PATH: [sshd.bin, saltBin(), process.env.PATH].join(delimiter), HOME: root };
    const args = ["-c", join(root, "config"), "--priv", sshd.key, "--out=json", "box", "pillar.items"];
    const { stdout } = await promisify(execFile)("salt-ssh", args, { cwd: root, env });
    return JSON.parse(stdout).box;
  };

  expect(await pillarWith(before)).toEqual({ from_controller: "north", from_target: "leaked" });
  const { files: after } = await migrated("ssh-isolate-pillar", before);
  // The grain shows that the default minion_opts were carried over.
  expect(await pillarWith(after)).toEqual({ from_controller: "north" });
});

test.each(["3008", "3006"])(
  "Salt %s matches no roster host, and every other minion as before",
  async (release) => {
    const before = fixtureFiles("ssh-isolate-pillar/exclude-in-top");
    const { files: after } = await migrated("ssh-isolate-pillar", before, { excludeInTop: "pillar/top.sls" });
    const request = {
      tops: [before, after].map((files) => files["pillar/top.sls"]),
      ids: ["web1", "gate", "web2", "web10", "db1", "gata", "gate2"],
      grains: { kernel: "Linux", ipv4: ["127.0.0.1"] },
    };
    const { web1, gate, ...others } = python(new URL("matcher.py", import.meta.url), request, release);
    expect(web1).toEqual([["common", "web", "monitoring", "linux", "unix", "numbered", "local"], []]);
    expect(gate).toEqual([["common", "backend", "linux", "unix", "listed", "gates", "local"], []]);
    for (const [old, now] of Object.values(others)) expect(now).toEqual(old);
    const reached = new Set(Object.values(others).flatMap(([, now]) => now));
    expect(reached.size).toBe(12);
  },
);
