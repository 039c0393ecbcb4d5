import { execFileSync } from "node:child_process";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { Fleet } from "../support/fleet.ts";
import { writeFiles } from "../support/scratch.ts";

const CLI = fileURLToPath(new URL("../../bin/salt-codemod.js", import.meta.url));
const DAY = 86_400_000;
/** Days left. The states renew a certificate that has fewer than 7. */
const EXPIRING = 2;
const EXPIRED = -1;
const NO_ANSWER = /did not respond/;

const root = realpathSync(mkdtempSync(join(tmpdir(), "salt-fleet-")));
const fleet = new Fleet(root);

const IMPORT = "{% from 'ca/map.jinja' import CA %}";

/** Each way to write a gate. `spell` gives a path as the SLS has it. */
const FORMS = [
  { form: "mapped", stem: "plain", head: IMPORT, server: "{{ CA.server }}", spell: (path) => path },
  { form: "literal", stem: `it's "$HOME" #1`, head: "", server: "ca", spell: JSON.stringify },
  {
    form: "templated",
    stem: "it's $HOME #2",
    head: `${IMPORT}\n{% set stem = "it's $HOME #2" %}`,
    server: "{{ CA.server }}",
    spell: (path) => `"${path.replace("it's $HOME #2", "{{ stem }}")}"`,
  },
];

/** One SLS in each form, with files that no other scenario uses. */
const scenario = (name) =>
  FORMS.map((form) => ({
    ...form,
    sls: `${name}_${form.form}`,
    key: join(root, "pki", name, `${form.stem}.key`),
    certificate: join(root, "pki", name, `${form.stem}.crt`),
  }));

const present = scenario("present");
const missing = scenario("missing");
const expired = scenario("expired");
const all = [...present, ...missing, ...expired];

/** A certificate that is signed on the spot, since its server renders to null. It needs renewing on every run. */
const LOCAL = `{% from './names.jinja' import common_name %}
${join(root, "local.crt")}:
  x509.certificate_managed:
    - ca_server: {{ pillar.get('ca_server', 'null') }}
    - signing_private_key: ${join(root, "ca/ca.key")}
    - private_key: ${join(root, "ca/ca.key")}
    - CN: {{ common_name }}
    - days_valid: 3
    - days_remaining: 7
`;

const states = ({ sls, head, server, spell, key, certificate }) => `${head}
${sls}_key:
  x509.private_key_managed:
    - name: ${spell(key)}
    - algo: ec
    - new: True
    - prereq:
      - x509: ${sls}_crt

${sls}_crt:
  x509.certificate_managed:
    - name: ${spell(certificate)}
    - ca_server: ${server}
    - signing_policy: server
    - private_key: ${spell(key)}
    - CN: client
    - days_remaining: 7
    - days_valid: 90
    - timeout: 30
`;

/** Runs the command line on a copy of the tree, and gives the `peer` of the master config that it leaves. */
function transform(saltenv, ...flags) {
  const cwd = join(root, saltenv);
  cpSync(join(root, "before"), cwd, { recursive: true });
  execFileSync(process.execPath, [CLI, "apply", "cert-ca-gate", ...flags], { cwd, stdio: "pipe" });
  return parse(readFileSync(join(cwd, "etc/salt/master"), "utf8")).peer;
}

beforeAll(async () => {
  writeFiles(join(root, "before"), {
    "etc/salt/master": "peer:\n  .*:\n    - x509.sign_remote_certificate\n",
    "salt/top.sls": `base:\n  '*':\n${all.map(({ sls }) => `    - ${sls}\n`).join("")}`,
    "salt/local/init.sls": LOCAL,
    "salt/local/names.jinja": "{% set common_name = 'local' %}\n",
    "salt/ca/map.jinja": "{% set CA = {'server': 'ca'} %}\n",
    ...Object.fromEntries(all.map((pair) => [`salt/${pair.sls}.sls`, states(pair)])),
  });
  const peer = transform("gated");
  expect(transform("strict", "--require-valid-cert")).toEqual(peer);
  const roots = ["before", "gated", "strict"].map((saltenv) => [saltenv, [join(root, saltenv, "salt")]]);
  const limited = transform("limited", "--ping-target", "ca");
  await fleet.start({
    peer: { client: limited[".*"], ca: peer[".*"] },
    file_roots: Object.fromEntries(roots),
  });
});

afterAll(async () => {
  await fleet.stop();
  rmSync(root, { recursive: true, force: true });
});

const issue = (pairs, daysLeft) =>
  fleet.issue(pairs.map(({ key, certificate }) => ({ key, certificate, daysLeft })));
const snapshot = (path) => ({ text: readFileSync(path, "utf8"), modified: statSync(path).mtimeMs });
const snapshots = (pairs) => pairs.map(({ key, certificate }) => [snapshot(key), snapshot(certificate)]);

async function expectRuns(pairs, saltenv, expected) {
  const runs = await Promise.all(pairs.map(async ({ sls }) => [sls, await fleet.apply(sls, saltenv)]));
  expect(Object.fromEntries(runs)).toMatchObject(Object.fromEntries(pairs.map(({ sls }) => [sls, expected])));
}

const TRIED_AND_FAILED = {
  status: 1,
  states: { certificate_managed: { result: false, comment: expect.stringMatching(NO_ANSWER) } },
};
const SKIPPED = {
  status: 0,
  states: {
    private_key_managed: { result: true },
    certificate_managed: { result: true, comment: "onlyif condition is false" },
  },
};

const RENEWED = {
  status: 0,
  states: { certificate_managed: { result: true, comment: "The certificate has been recreated" } },
};

test("the states use both the map file's command and the macro", () => {
  expect(present.map(({ sls }) => readFileSync(join(root, "gated/salt", `${sls}.sls`), "utf8"))).toEqual([
    expect.stringContaining("|| {{ CA.reachable_cmd }}"),
    expect.stringContaining("|| {{ ca_reachable('ca') }}"),
    expect.stringContaining("|| {{ CA.reachable_cmd }}"),
  ]);
});

// Salt waits a minute for a signature, so these wait side by side.
describe.concurrent("with the CA down", { timeout: 300_000 }, () => {
  let untouched = [];

  beforeAll(async () => {
    await fleet.stopCa();
    issue([...present, ...missing], EXPIRING);
    issue(expired, EXPIRED);
    for (const { certificate } of missing) rmSync(certificate);
    untouched = snapshots(present);
  });

  test("a run with the certificate present fails before the transform", async () => {
    await expectRuns(present, "before", TRIED_AND_FAILED);
  });

  test.each(["gated", "strict"])(
    "%s: it succeeds after the transform, with the key untouched",
    async (saltenv) => {
      await expectRuns(present, saltenv, SKIPPED);
      expect(snapshots(present)).toEqual(untouched);
    },
  );

  test("a certificate with no server, after a relative import, is still made and renewed", async () => {
    await expectRuns([{ sls: "local" }], "gated", { status: 0 });
    await expectRuns([{ sls: "local" }], "gated", RENEWED);
  });

  test("a run with the certificate missing still tries, and fails", async () => {
    await expectRuns(missing, "gated", TRIED_AND_FAILED);
    expect(missing.filter(({ certificate }) => existsSync(certificate))).toEqual([]);
  });

  test("with --require-valid-cert, an expired certificate fails visibly", async () => {
    await expectRuns(expired, "strict", TRIED_AND_FAILED);
  });
});

describe("with the CA up", () => {
  beforeAll(() => fleet.startCa());

  test("the permission lets a minion ping any other, and with --ping-target the CA alone", async () => {
    const answers = [
      await fleet.ping("ca", "client"),
      await fleet.ping("client", "ca"),
      await fleet.ping("client", "client"),
    ];
    expect(answers).toEqual([true, true, false]);
  });

  test.each(["gated", "strict"])("%s: an expiring certificate is renewed", async (saltenv) => {
    issue(present, EXPIRING);
    const oldKeys = present.map(({ key }) => readFileSync(key, "utf8"));
    await expectRuns(present, saltenv, RENEWED);
    for (const pair of present) {
      const key = readFileSync(pair.key, "utf8");
      const certificate = new X509Certificate(readFileSync(pair.certificate));
      expect(oldKeys).not.toContain(key);
      expect(certificate.checkPrivateKey(createPrivateKey(key))).toBe(true);
      expect(Date.parse(certificate.validTo)).toBeGreaterThan(Date.now() + 80 * DAY);
    }
  });
});
