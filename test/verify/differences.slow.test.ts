import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { painter } from "../../src/report/paint.ts";
import { renderVerification } from "../../src/report/verification.ts";
import { verifyAgainst } from "../../src/verify/verify.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { against, lines, optionsFor, RELEASES, sls } from "./support.ts";

const nop = (id, ...args) => [id, "test.nop", ...args];
const text = (report) => renderVerification(report, false, { paint: painter(false), shown: (path) => path });

describe.each(RELEASES)("on Salt %s", (release) => {
  test("finds each kind of difference in a hand-made change", async () => {
    const files = {
      "pillar/top.sls": "base: {'web*': [app], 'db*': [db]}",
      "pillar/app.sls": "app: {password: hunter22, port: 8080}",
      "pillar/db.sls": "db: 1",
      "salt/args.sls": sls(["conf", "file.managed", "mode: 644", "user: root"], nop("gone")),
      "salt/secret.sls": "login:\n  cmd.run:\n    - name: login -p {{ pillar.app.password }}\n",
      "salt/map.jinja": "{% set port = 1 %}",
      "salt/imports.sls": "{% from 'map.jinja' import port %}\nport{{ port }}: test.nop\n",
      "salt/order.sls": sls(nop("one"), nop("two"), nop("three")),
      "salt/needs.sls": sls(nop("first"), nop("second", "require: [test: first]")),
      "salt/pushes.sls": sls(nop("pushed"), nop("pusher", "watch_in: [test: pushed]")),
      "salt/source.sls": sls(["motd", "file.managed", "source: salt://motd.txt"]),
      "salt/motd.txt": "hello",
      "salt/never.sls": "{{ nothing }}",
      "salt/prereq.sls": sls(nop("early", "prereq: [test: late]"), nop("late")),
      "salt/moved.sls": sls(nop("wanderer")),
      "salt/emptied.sls": sls(nop("last")),
      "salt/waits.sls": `include: [emptied]\n${sls(nop("waiter", "require: [sls: emptied]"))}`,
    };
    const changes = {
      "pillar/app.sls": "app: {password: swordfish, port: 8080}",
      "pillar/db.sls": "db: 2",
      "salt/args.sls": sls(["conf", "file.exists", "mode: '644'", "order: last"], ["new", "cmd.run"]),
      "salt/map.jinja": null,
      "salt/order.sls": sls(nop("three"), nop("one"), nop("two")),
      "salt/needs.sls": sls(nop("second", "require: [test: first]")),
      "salt/pushes.sls": sls(nop("pusher", "watch_in: [test: pushed]")),
      "salt/motd.txt": null,
      "salt/never.sls": "{{ still_nothing }}",
      "salt/prereq.sls": sls(nop("early", "prereq: [test: late]"), nop("late", "a: 1")),
      "salt/moved.sls": null,
      "salt/emptied.sls": "",
      "salt/elsewhere/init.sls": sls(nop("wanderer")),
    };
    const report = await against(files, changes, { release, profiles: [{ minion: "web1" }], derive: false });

    expect(report.salt.slice(0, 4)).toBe(release);
    expect(report.outcome).toBe("different");
    expect(lines(report)).toEqual([
      "!added new",
      "!argument conf mode",
      "!argument conf order",
      "!argument conf user",
      "!argument late a",
      "!argument login name",
      "!broken imports",
      "!function conf",
      "!order three",
      "!pillar app:password",
      "!removed first",
      "!removed gone",
      "!removed last",
      "!removed pushed",
      "!requisite pusher watch_in",
      "!requisite second require",
      "!requisite waiter require",
      "!sls wanderer",
      "!unresolved motd source",
      "!unresolved pusher watch_in",
      "!unresolved second require",
      ...(release === "3008" ? ["!unresolved waiter require"] : []),
    ]);
    expect(report.notVerified).toMatchObject([
      { path: "pillar/db.sls", line: 1, reason: "Salt reads it for no profile" },
      { path: "salt/never.sls", line: 1, reason: expect.stringContaining("'nothing' is undefined") },
    ]);
    expect(text(report)).toContain('+ name: "login -p <pillar>"');
    expect(text(report)).toMatch(/does not compile: .*cannot find map\.jinja/);
    expect(JSON.stringify(report)).not.toMatch(/hunter22|swordfish/);
  });
});

test("compares with a git revision for each profile, and keeps what git ignores on both sides", async () => {
  const root = scratch({
    ".gitignore": "secret.sls",
    ".gitattributes": "* export-ignore",
    "pillar/top.sls": "base: {'*': [secret]}",
    "pillar/secret.sls": "token: s3cret",
    "salt/top.sls": "base: {'os:CentOS': [match: grain, web]}",
    "salt/extra.sls": sls(nop("extra")),
    "shared/word.txt": "old",
    "salt/web.sls": `{% import_text 'linked/word.txt' as word %}\n${sls(nop("web", "t: {{ pillar.token }}-{{ word }}-{{ grains.os }}"))}`,
    "centos.yaml": "\ufefflocal:\r\n  os: CentOS\r\n  id: c1\r\n",
  });
  symlinkSync("../shared", `${root}/salt/linked`);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: root });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start");
  writeFiles(root, { "shared/word.txt": "new", "salt/untracked.sls": sls(nop("fresh")) });
  writeFiles(root, { "salt/top.sls": "base: {'os:CentOS': [match: grain, web, extra]}" });
  rmSync(`${root}/.gitattributes`);
  const status = String(git("status", "--porcelain"));

  const profiles = [{ name: "debian" }, { grains: "centos.yaml" }];
  const report = await verifyAgainst("HEAD", root, optionsFor(root, { profiles, showPillar: true }));

  expect(text(report).replace(/Salt [\d.]+/g, "Salt")).toMatchInlineSnapshot(`
    "Salt compiled 3 of 3 SLS files for debian.

    web: web (test.nop)
      - t: "s3cret-old-Debian"
      + t: "s3cret-new-Debian"

    untracked: fresh (test.nop)
      added
      + name: "fresh"

    Salt compiled 3 of 3 SLS files for c1.

    web: web (test.nop)
      - t: "s3cret-old-CentOS"
      + t: "s3cret-new-CentOS"

    extra: extra (test.nop), when applying top.sls
      added
      + name: "extra"

    untracked: fresh (test.nop)
      added
      + name: "fresh"

    5 differences. Salt rendered 6 of 6 changed lines, in 3 of 3 changed files.
    "
  `);
  expect(String(git("status", "--porcelain"))).toBe(status);
  await expect(verifyAgainst("nope", root, optionsFor(root))).rejects.toThrow(
    /neither a folder nor a git revision/,
  );
});

test("renders with the tree's Jinja settings", async () => {
  const trimmed = "a:\n  {% if true %}\n  test.nop:\n  {% endif %}\n    - v: x{% if true %}\ny{% endif %}\n";
  const jinja = { sls: { trimBlocks: true, lstripBlocks: true } };
  const report = await against({}, { "salt/a.sls": trimmed }, { jinja });
  expect(report.profiles[0].differences).toMatchObject([{ kind: "added", after: { v: "xy" } }]);
});

test("verifying nothing is no pass", async () => {
  const report = await against(
    { "salt/a.sls": "{{ x }}", "salt/b.sls": "b: test.nop" },
    { "salt/a.sls": "{{ y }}" },
  );
  expect(report.outcome).toBe("nothing-verified");
});

test("a pillar that stops compiling is a difference, and its text is not shown", async () => {
  const files = { "pillar/top.sls": "base: {'*': [a]}", "pillar/a.sls": "a: 1" };
  const report = await against(files, { "pillar/a.sls": "password: topsecret\n b: [" });
  expect(lines(report)).toEqual(["!broken pillar"]);
  expect(JSON.stringify(report)).not.toContain("topsecret");
});
