// Real Salt applies each old form, and what `upgrade` makes of it. The states touch only a scratch folder.
import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { planRun } from "../../../src/run/planner.ts";
import { memoryStore, treeAfter } from "../../../src/testing/memory.ts";
import upgrade from "../../../transforms/upgrade/index.ts";
import { python } from "../../support/python.ts";
import { writeFiles } from "../../support/scratch.ts";

const V2 = "features: {x509_v2: true}\n";
const SLS = {
  arguments: `
who:
  cmd.run: [name: id -un, cwd: /, user: nobody]
each:
  cmd.run: [cwd: /, names: [id -un: [user: nobody]]]
secrets:
  file.recurse: [name: {{ out }}/secrets, source: "salt://secrets", show_diff: False]
secret:
  file.managed: [name: {{ out }}/secret, contents: hunter2, show_diff: False]
mode:
  file.managed: [name: {{ out }}/mode, contents: x, mode: 0640]
folder:
  file.directory: [name: {{ out }}/folder, dir_mode: 2750]
json:
  file.serialize: [name: {{ out }}/json, formatter: json, dataset: {a: 1}]
url:
  file.managed: [name: {{ out }}/url, source: "salt://motd?env=dev"]
env:
  file.managed: [name: {{ out }}/env, source: "salt://motd", env: dev]
hush:
  cmd.run: [name: echo hushed-$((6 * 7)); false, quiet: True]
archive:
  archive.extracted:
    - name: {{ out }}/archive
    - source: {{ out }}/../a.tar
    - tar_options: --strip-components=1
    - enforce_toplevel: False
git:
  git.config: [name: user.name, value: Deploy, repo: {{ out }}, is_global: False]
send:
  module.run: [name: mine.send, func: test.ping]
seed:
  module.run: [mine.send: [name: test.version]]
peers:
  module.run: [name: mine.get, tgt: "role:web", m_fun: test.version, expr_form: grain]
`,
  host: `
host:
  ssh_known_hosts.present:
    - name: git.example.org
    - config: {{ out }}/known_hosts
    - enc: ssh-rsa
    - key: AAAA
    - hash_hostname: False
`,
  user: `
user:
  user.present: [name: daemon, gid_from_name: True]
`,
  modules: `
changed: test.succeed_with_changes
values:
  module.run: [name: test.arg, args: [one], kwargs: {colour: green}]
echo:
  module.run: [name: test.echo, text: hi, require: [module: test.arg]]
waiting:
  module.wait: [name: test.true, watch: [test: changed]]
`,
  waits: `
changed:
  test.succeed_with_changes: [watch_in: [cmd: pushed]]
idle:
  test.succeed_without_changes: [watch_in: [cmd: unpushed]]
fired:
  cmd.wait: [name: echo fired, watch: [test: changed]]
unfired:
  cmd.wait: [name: echo unfired, watch: [test: idle]]
pushed:
  cmd.wait: [name: echo pushed]
unpushed:
  cmd.wait: [name: echo unpushed]
`,
  types: "first: test.nop\nsecond:\n  test.nop: [require: [test.nop: first]]\n",
  dangling: "first: test.nop\nsecond:\n  test.nop: [require: [test: missing]]\n",
  x509: `
key:
  x509.private_key_managed: [name: {{ out }}/key, bits: 3072, verbose: False]
certificate:
  x509.certificate_managed:
    - name: {{ out }}/certificate
    - signing_private_key: {{ out }}/key
    - algorithm: sha512
    - commonName: web
    - Email: ops@example.org
    - X509v3 Key Usage: digitalSignature
`,
  settings: 'text:\n  test.configurable_test_state:\n    - comment: "a{% if true %}\n{% endif %}b"\n',
};
const CONFIG = {
  user: "test: True\n",
  host: "test: True\n",
  settings: "jinja_trim_blocks: True\nuse_superseded: [module.run]\n",
};

describe.each(["3006", "3008"])("on Salt %s", (release) => {
  let home = "";
  let results = {};
  const warnings = {};
  const both = (name, read) =>
    ["old", "new"].map((side) => read(results[`${side}_${name}`], join(home, side)));
  const text = (name) => both("arguments", (_, out) => readFileSync(join(out, name), "utf8").trim());
  const outcome = (id) => both("arguments", (states) => states[id].result);

  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), "salt-codemod-"));
    writeFiles(home, {
      "base/motd": "base",
      "dev/motd": "dev",
      "top/inner": "",
      "base/secrets/a": "hunter2",
      "old/secrets/a": "old",
      "new/secrets/a": "old",
      "old/secret": "old",
      "new/secret": "old",
    });
    execFileSync("tar", ["cf", "a.tar", "top"], { cwd: home });
    const runs = {};
    for (const [name, source] of Object.entries(SLS)) {
      const before = { "a.sls": source, "etc/minion": V2 + (CONFIG[name] ?? "") };
      const steps = [
        {
          transform: upgrade,
          options: { to: release, skip: name === "arguments" ? ["module-run-new-style"] : [] },
        },
      ];
      const plan = await planRun({ store: memoryStore(before), steps, unsafe: true });
      warnings[name] = plan.diagnostics.map(({ code }) => code);
      for (const [side, tree] of Object.entries({ old: before, new: treeAfter(before, plan) })) {
        writeFiles(home, {
          [`base/${side}_${name}.sls`]: tree["a.sls"].replaceAll("{{ out }}", join(home, side)),
        });
        runs[`${side}_${name}`] = tree["etc/minion"];
      }
    }
    for (const side of ["old", "new"]) execFileSync("git", ["init", "-q", side], { cwd: home });
    results = python(new URL("apply.py", import.meta.url), { home, runs }, release);
  }, 300_000);
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  test.runIf(process.getuid() === 0)("user ran a command as root, and runas does not", () => {
    expect(both("arguments", ({ who }) => who.changes.stdout)).toEqual(["root", "nobody"]);
    expect(both("arguments", ({ each }) => each.changes.stdout)).toEqual(["root", "nobody"]);
  });

  test("show_diff printed the secret, and show_changes does not", () => {
    expect(both("arguments", ({ secret }) => secret.changes.diff.includes("hunter2"))).toEqual([true, false]);
    expect(both("arguments", ({ secrets }) => JSON.stringify(secrets).includes("hunter2"))).toEqual([
      true,
      false,
    ]);
  });

  test("quiet logged the output, and output_loglevel does not", () => {
    expect(both("arguments", (states) => states.log.includes("stdout: hushed-42"))).toEqual([true, false]);
  });

  test("a quoted mode is the same mode", () => {
    const mode = (name) => both("arguments", (_, out) => statSync(join(out, name)).mode & 0o7777);
    expect([mode("mode"), mode("folder")]).toEqual([
      [0o640, 0o640],
      [0o2750, 0o2750],
    ]);
  });

  test("serializer writes what formatter did", () => {
    expect(text("json").map((each) => JSON.parse(each))).toEqual([{ a: 1 }, { a: 1 }]);
  });

  test("?env= was ignored, and the argument env was not", () => {
    expect([text("url"), text("env")]).toEqual([
      ["base", "dev"],
      ["dev", "dev"],
    ]);
  });

  test("tar_options was ignored, and options is not", () => {
    expect(both("arguments", (_, out) => readdirSync(join(out, "archive")))).toEqual([["top"], ["inner"]]);
  });

  test.each(["git", "send"])("the old form of %s failed, and the new one works", (id) => {
    expect(outcome(id)).toEqual([false, true]);
  });

  test("hash_hostname stopped the run, and hash_known_hosts is taken", () => {
    expect(results.old_host.errors).toContain("hash_hostname");
    expect(results.new_host.host.comment).toContain("set to be added");
  });

  test("expr_form matched as a glob, and tgt_type matches the grain", () => {
    expect(both("arguments", ({ peers }) => peers.changes.ret)).toEqual([
      {},
      { minion: expect.stringContaining(release) },
    ]);
  });

  test("gid_from_name stopped the run, and gid is the user's group", () => {
    expect(results.old_user.errors).toContain("gid_from_name");
    expect(results.new_user.user.result).toBe(true);
  });

  test("the new style of module.run makes the same calls", () => {
    const returned = (id) => both("modules", (states) => Object.entries(states[id].changes));
    const values = { args: ["one"], kwargs: { colour: "green" } };
    expect(returned("values")).toEqual([[["ret", values]], [["test.arg", values]]]);
    expect(returned("echo")).toEqual([[["ret", "hi"]], [["test.echo", "hi"]]]);
    expect(returned("waiting")).toEqual([[["ret", true]], [["test.true", true]]]);
  });

  test("onchanges runs the commands that watch ran", () => {
    const ran = both("waits", (states) =>
      Object.keys(states)
        .filter((id) => states[id].changes?.stdout)
        .sort(),
    );
    expect(ran).toEqual([
      ["fired", "pushed"],
      ["fired", "pushed"],
    ]);
    expect(results.new_waits.unfired.comment).toContain("onchanges");
    expect(results.new_waits.unpushed.comment).toContain("onchanges");
  });

  test("a requisite type with a function did not compile", () => {
    expect(both("types", ({ second }) => second?.result)).toEqual([undefined, true]);
  });

  test("a dangling requisite is reported where it stops the whole run", () => {
    const stopsAll = results.old_dangling.first === undefined;
    expect([stopsAll, warnings.dangling.includes("dangling-requisite")]).toEqual([
      release === "3008",
      release === "3008",
    ]);
  });

  test("the new x509 names and the written validity give the same certificate", () => {
    const [before, after] = both("x509", (_, out) => {
      const certificate = new X509Certificate(readFileSync(join(out, "certificate")));
      const days = Math.round((Date.parse(certificate.validTo) - Date.parse(certificate.validFrom)) / 864e5);
      return [certificate.subject, certificate.publicKey.asymmetricKeyDetails.modulusLength, days];
    });
    expect(after).toEqual(["CN=web\nemailAddress=ops@example.org", 3072, 365]);
    expect(before).toEqual(after);
    expect(readFileSync(join(home, "base/new_x509.sls"), "utf8")).toMatch(
      /keysize[\s\S]*MAIL[\s\S]*days_valid/,
    );
  });

  test("the moved Jinja settings still trim blocks, without the warning", () => {
    expect(both("settings", ({ text, log }) => [text.comment, log.includes("deprecated")])).toEqual([
      ["ab", true],
      ["ab", false],
    ]);
  });
});
