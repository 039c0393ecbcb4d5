import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { builtIns } from "../../transforms/index.ts";
import { BIN, tree } from "../cli/support.ts";

/** Where an example's text lives, if not in a state file, and the files that it takes for granted. */
const SETTINGS = {
  "cert-ca-gate": {
    others: {
      "salt/ca/map.jinja": "{% set CA = {'server': 'ca'} %}\n",
      "etc/salt/master": "peer:\n  .*:\n    - x509.sign_remote_certificate\n",
    },
  },
  "pillar-list-to-dict": { path: "pillar/example.sls" },
  "ssh-isolate-pillar": { path: "etc/salt/roster" },
  "move-file": { others: { "salt/web/site.conf": "listen 80;\n" } },
  "move-sls": { others: { "salt/web/ssl.sls": "certificate: test.nop\n" } },
  "expr-form-in-reactors": { path: "reactor/sync.sls" },
  "use-superseded": { path: "etc/salt/minion" },
  "jinja-environment-settings": { path: "etc/salt/master" },
};

const all = await Promise.all(Object.values(builtIns).map((load) => load()));
const examples = new Map(
  all
    .flatMap((transform) => [transform, ...(transform.rules ?? [])])
    .flatMap(({ name, example }) => (example ? [[JSON.stringify(example), { name, ...example }]] : [])),
);

test.each([...examples.values()])(
  "the example of $name does what it shows",
  ({ name, command, before, after }) => {
    const { path = "salt/web/init.sls", others } = SETTINGS[name] ?? {};
    const { root, env, read } = tree({
      "salt/top.sls": "base:\n  '*':\n    - web\n",
      ...others,
      [path]: before,
    });
    // A shell reads the command, as it would for a user who pastes it.
    const { status, stderr } = spawnSync("sh", ["-c", command.replace(/^salt-codemod /, '"$NODE" "$BIN" ')], {
      cwd: root,
      env: { ...env, NODE: process.execPath, BIN },
      encoding: "utf8",
    });
    expect({ status, text: read(path) }, stderr).toEqual({ status: 0, text: after });
  },
);
