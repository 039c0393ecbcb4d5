import { defineTransform, edit } from "salt-codemod/transform";
import { describe, expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { verifyPlan } from "../../src/verify/verify.ts";
import { state, tree } from "../cli/support.ts";
import { saltBin } from "../support/python.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { lines, optionsFor, RELEASES, sls } from "./support.ts";

function treeWithSalt(files, release = "3008") {
  const made = tree(files);
  made.env.PATH = `${saltBin(release)}:${made.env.PATH}`;
  return made;
}

const CERTIFICATE = `{% from 'ca/map.jinja' import CA %}
web_key:
  x509.private_key_managed:
    - name: /etc/pki/web.key
    - prereq:
      - x509: web_crt

web_crt:
  x509.certificate_managed:
    - name: /etc/pki/web.crt
    - ca_server: {{ CA.server }}
    - private_key: /etc/pki/web.key
    - timeout: 30
`;

test.each(RELEASES)("passes cert-ca-gate on Salt %s, with exactly the gate as the difference", (release) => {
  const { run, read } = treeWithSalt(
    {
      "salt/ca/map.jinja": "{% set CA = {} %}\n{% do CA.update({'server': 'ca1'}) %}\n",
      "salt/web/ssl.sls": CERTIFICATE,
    },
    release,
  );
  const { status, stderr } = run(["apply", "cert-ca-gate", "--peer-configured", "--verify"]);
  expect(stderr).toContain(`Salt ${release}.`);
  expect(stderr).toContain(`for minion.

web.ssl: web_crt (x509.certificate_managed)
  - timeout: 30
  + onlyif: ["test ! -f /etc/pki/web.crt || salt-call --out=json publish.publish 'ca1' test.ping timeout=3 2>/dev/null | grep -q true"]
`);
  expect(stderr).toMatch(/2 differences, all accounted for. Salt rendered (\d+) of \1 changed lines/);
  expect(status).toBe(0);
  expect(read("salt/web/ssl.sls")).toContain("onlyif");
});

test.each([
  ["is not in the tree", CERTIFICATE],
  ["is not in the tree, under a test", `{% if salt['cmd.run']('id') == 'a' %}\n${CERTIFICATE}{% endif %}\n`],
])("passes cert-ca-gate where the server's pillar %s", (_, certificate) => {
  const { run } = treeWithSalt({
    "salt/ca/map.jinja": "{% set CA = salt['pillar.get']('ca', {}) %}\n",
    "salt/web/ssl.sls": certificate,
  });
  const { status, stderr } = run(["apply", "cert-ca-gate", "--peer-configured", "--verify", "--strict"]);
  expect(stderr).toContain("all accounted for");
  expect(status).toBe(0);
});

describe.each([
  ["copies", []],
  ["renders", ["template: jinja"]],
])("where a state %s one of Salt's own files", (_, more) => {
  test.each([
    ["cert-ca-gate", "master", "peer:\n  .*:\n    - x509.sign_remote_certificate\n", []],
    ["jinja-environment-settings", "master", "jinja_trim_blocks: True\n", []],
    ["use-superseded", "minion", "use_superseded:\n  - module.run\n  - other\n", []],
    ["ssh-isolate-pillar", "roster", "web1: 192.0.2.10\n", ["--roster", "salt/conf/roster"]],
    [
      "expr-form-in-reactors",
      "sync.sls",
      "sync:\n  local.test.ping:\n    - tgt: a\n    - expr_form: list\n",
      [],
    ],
  ])("the edit that %s makes to it is accounted for", (transform, name, text, options) => {
    const { run, read } = treeWithSalt({
      "salt/ca/map.jinja": "{% set CA = {'server': 'ca1'} %}\n",
      "salt/web/ssl.sls": CERTIFICATE,
      "salt/deliver.sls": sls([`/etc/salt/${name}`, "file.managed", `source: salt://conf/${name}`, ...more]),
      [`salt/conf/${name}`]: text,
    });
    const { status, stderr } = run(["apply", transform, ...options, "--verify"]);
    expect(stderr).toContain(`from salt/conf/${name}:`);
    expect(stderr).toContain("all accounted for");
    expect(status).toBe(0);
    expect(read(`salt/conf/${name}`)).not.toBe(text);
  });
});

test("a dry run keeps the patch alone on standard output, and renders for the given minion", () => {
  const { run } = treeWithSalt({
    "salt/a.sls": `{% if pillar.wanted %}\n${state("{{ grains.id }}")}{% endif %}\n`,
    "given.yaml": "wanted: true",
  });
  const add = ["apply", "add-arg", "--function", "file.*", "--arg", "a", "--value", "1", "-n"];
  const { status, stdout, stderr } = run([...add, "--minion", "web1", "--pillar", "../given.yaml"], "salt");
  expect(stderr).toContain("a: web1 (file.managed)\n  + a: 1\n");
  expect(stdout).toMatch(/^diff --git/);
  expect(stdout).not.toContain("web1");
  expect(status).toBe(0);
});

test("writes nothing when a requisite would dangle", () => {
  const { run, read } = treeWithSalt({ "salt/a.sls": state("a") });
  const { status, stderr } = run([
    "apply",
    "add-item",
    "--function",
    "file.*",
    "--arg",
    "require",
    "--value",
    "pkg: absent",
    "--verify",
  ]);
  expect(stderr).toContain("does not resolve: require pkg: absent");
  expect(status).toBe(2);
  expect(read("salt/a.sls")).toBe(state("a"));
});

test("verify tells a difference from none, and from nothing verified, by its exit code", () => {
  const { root, run, initGit } = treeWithSalt({ "salt/a.sls": state("a"), "salt/b.sls": "{{ x }}" });
  initGit();
  const verify = (files) => {
    writeFiles(root, files);
    const { status, stdout } = run(["verify", "--against", "HEAD", "--format", "json"]);
    return [status, JSON.parse(stdout).outcome];
  };
  expect(verify({ "salt/b.sls": "{{ y }}" })).toEqual([2, "nothing-verified"]);
  expect(verify({ "salt/a.sls": `\ufeff# A comment\r\n${state("a").replaceAll("\n", "\r\n")}` })).toEqual([
    0,
    "same",
  ]);
  expect(verify({ "salt/a.sls": state("c") })).toEqual([1, "different"]);
});

test("catches a transform that changes a state it did not claim", async () => {
  const transform = defineTransform({
    name: "overreach",
    summary: "Claims one argument, and sets that of the next state too",
    select: { function: "file.managed" },
    file({ selected: [first, second] }, { change }) {
      change("back up", [first.addArg("backup", "minion"), edit.addItem(second.node, "backup: minion")]);
    },
  });
  const options = optionsFor(scratch({ "salt/a.sls": state("a") + state("b") }));
  const report = await verifyPlan(await planRun({ store: options.store, steps: [{ transform }] }), options);
  expect(lines(report)).toEqual(["!argument b backup", "argument a backup"]);
  expect(report.outcome).toBe("different");
});

test("verifies a rename and a move, for each profile of the project file", () => {
  const { run, read } = treeWithSalt({
    ".salt-codemod.yaml": "profiles:\n  - minion: web1\n  - {name: other, minion: db1}\n",
    "salt/top.sls": "base:\n  'web*':\n    - web\n    - site\n",
    "salt/web/init.sls":
      "nginx:\n  pkg.installed: []\n/etc/nginx.conf:\n  file.managed:\n    - source: salt://web/nginx.conf\n",
    "salt/web/nginx.conf": "",
    "salt/site.sls":
      "include:\n  - web\nsite:\n  test.nop:\n    - require:\n      - pkg: nginx\n      - sls: web\n",
  });
  const renamed = run(["apply", "rename-id", "--from", "nginx", "--to", "server", "--verify"]);
  expect(renamed.stderr).toMatch(/for web1.*id was nginx.*for other.*2 differences, all accounted for/s);
  const moved = run(["apply", "move-sls", "--from", "web", "--to", "http.nginx", "--profile", "web1"]);
  expect(moved.stderr).toContain("3 differences, all accounted for");
  expect([renamed.status, moved.status]).toEqual([0, 0]);
  expect(read("salt/site.sls")).toContain("- pkg: server\n      - sls: http.nginx\n");
});

test("each side is rendered with the Jinja settings of its own master config", () => {
  const { root, run, initGit } = treeWithSalt({
    "salt/top.sls": "base:\n  '*':\n    - a\n",
    "salt/a.sls": "a:\n  test.nop:\n{%- if true %}\n    - name: b\n{%- endif %}\n",
    "etc/salt/master": "interface: 127.0.0.1\n",
  });
  initGit();
  writeFiles(root, { "etc/salt/master": "interface: 127.0.0.1\njinja_sls_env:\n  trim_blocks: True\n" });
  const { status, stdout } = run(["verify", "--against", "HEAD"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("does not compile")]);
});

test("--strict fails on a line that was not rendered, and a dry run that fails prints its patch", () => {
  const { run } = treeWithSalt({
    "salt/a.sls": `${state("a")}{% if pillar.get('b') %}\n${state("b")}{% endif %}\n`,
  });
  const add = ["apply", "add-arg", "--function", "file.*", "--arg", "a", "--value", "1", "-n", "--strict"];
  const failed = run([...add, "--no-derive"]);
  expect([failed.status, failed.stdout]).toEqual([2, expect.stringMatching(/^diff --git/)]);
  expect(failed.stderr).toMatch(
    /not verified: salt\/a.sls:\d+: it needs a profile where `pillar.get\('b'\)`/,
  );
  const passed = run([...add, "--suggest-profiles"]);
  expect(passed.stderr).toContain(
    "profiles:\n  - minion: minion\n  - name: derived-1\n    minion: minion\n    pillar:\n      b: placeholder-b\n",
  );
  expect(passed.status).toBe(0);
});
