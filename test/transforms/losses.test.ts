import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";
import { applied } from "./applied.ts";

const onDebian = (text) => `{% if grains.os == 'Debian' %}\n${text}{% endif %}\n`;
const EXTEND = "extend:\n  svc:\n    service.dead: []\n";
const EXCLUDE = "exclude:\n  - id: svc\n";

test.each([
  ["replace-include --from old --to new", EXTEND, onDebian(EXTEND), ["lost-extend"]],
  ["replace-include --from old --to new", EXCLUDE, onDebian(EXCLUDE), ["lost-exclude"]],
  ["replace-include --from old --to new", onDebian(EXTEND), onDebian(EXTEND), []],
])("%s weighs the branches in which the new SLS amends a state", (command, old, now, codes) => {
  const files = {
    "a.sls": "include: [base, old]\n",
    "base.sls": "svc: service.running\n",
    "old.sls": old,
    "new.sls": now,
  };
  expect(applied(files, command).codes).toEqual(codes);
});

test("an extend that stays in only some branches counts as lost", () => {
  const { run } = tree({
    "salt/a.sls": "include: [base, old, c]\n",
    "salt/base.sls": "svc: service.running\n",
    "salt/c.sls": onDebian("include: [old]\n"),
    "salt/old.sls": EXTEND,
  });
  expect(run(["apply", "remove-include", "salt/a.sls", "--sls", "old"]).stderr).toContain("[lost-extend]");
});

test("cmd.wait is told of losing a watch_in with an include", () => {
  const files = {
    "a.sls": "include: [c]\nreload: cmd.wait\n",
    "c.sls": "c:\n  test.nop:\n    - watch_in:\n      - cmd: reload\n",
  };
  expect(applied(files, "remove-include --sls c").codes).toEqual(["lost-requisite"]);
});

test.each([
  [
    "add-item --id /f --arg context --value port: 80",
    "/f:\n  file.managed:\n    - context:\n        host: h\n",
    "not-a-list",
  ],
  [
    "remove-state --id c --with-references",
    "c: test.nop\nw:\n  cmd.wait:\n    - name: x\n    - watch:\n      - test: c\n",
    "lost-requisite",
  ],
  ["replace --from 8080 --to 9090", "{% set port = 8080 %}\ncurl h:8080: cmd.run\n", "jinja-number"],
  [
    "cert-ca-gate",
    "c:\n  x509.certificate_managed:\n    - name: 'C:\\a.crt'\n    - ca_server: ca\n",
    "windows-path",
  ],
])("%s is not silent", (command, text, code) => {
  expect(applied({ "a.sls": text }, command).codes).toEqual([code]);
});

test("add-include leaves a reaction, and warns in an orchestration", () => {
  const reaction = "go:\n  local.state.apply:\n    - tgt: web1\n";
  const files = {
    "a.sls": "git: pkg.installed\n",
    "r.sls": reaction,
    "o.sls": "go:\n  salt.state:\n    - tgt: web1\n",
  };
  const { codes, read } = applied(files, "add-include --sls a");
  expect([codes.includes("runs-on-master"), read("r.sls")]).toEqual([true, reaction]);
});

test("cmd.wait that still watches something is not warned of", () => {
  const text = "c: test.nop\nd: test.nop\nw:\n  cmd.wait:\n    - watch:\n      - test: c\n      - test: d\n";
  expect(applied({ "a.sls": text }, "remove-state --id c --with-references").codes).toEqual([]);
});

test("a state that moves is not warned of passing one that it requires", () => {
  const text = "nginx: pkg.installed\nconf:\n  test.nop:\n    - require:\n      - pkg: nginx\n";
  expect(applied({ "a.sls": text }, "move-state --id conf --to b").codes).not.toContain("changed-order");
});

test.each(["pillar.base.copy()", "salt['defaults.deepcopy'](pillar.base)"])(
  "a key that is merged into %s is still read",
  (copy) => {
    const { run } = tree({
      "pillar/top.sls": "base:\n  '*': [p]\n",
      "pillar/p.sls": "base:\n  port: 80\napp:\n  port: 81\n",
      "salt/a.sls": `{% set c = ${copy} %}\n{% do c.update(pillar.app) %}\nport-{{ c.port }}: test.nop\n`,
    });
    expect(run(["apply", "remove-key", "--key", "app:port"]).stderr).toContain("[still-read]");
  },
);

test("the last key of a pillar file that is included under a key stays", () => {
  const { run, read } = tree({
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": "include:\n  - ntp:\n      key: time\n",
    "pillar/ntp.sls": "old: 1\n",
    "salt/a.sls": "{{ pillar.time.get('server', 'pool') }}: test.nop\n",
  });
  expect([run(["apply", "remove-key", "--key", "time:old"]).status, read("pillar/ntp.sls")]).toEqual([
    3,
    "old: 1\n",
  ]);
});
