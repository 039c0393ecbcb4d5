import { chmodSync, chownSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { planned, planOf, snapshot } from "../../support/plans.ts";
import { scratch } from "../../support/scratch.ts";

/** Gives the running test a state folder of its own. */
export function privateState() {
  const home = scratch();
  vi.stubEnv("XDG_STATE_HOME", home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });
  return join(home, "salt-codemod");
}

export const BINARY = Buffer.from([0, 255, 254, 10]);

/** A tree, and a plan with every kind of change for it. */
export function fleet() {
  const root = scratch({
    "salt/a.sls": "\ufeffa: 1\r\n",
    "pillar/secret.sls": "key: old\n",
    "salt/gone.sls": "gone\n",
    "salt/old/init.sls": "moved\n",
    "salt/old/files/logo.png": BINARY,
  });
  chmodSync(join(root, "pillar/secret.sls"), 0o640);
  chmodSync(join(root, "salt/old/init.sls"), 0o755);
  chmodSync(join(root, "salt/old"), 0o770);
  if (process.getuid() === 0) chownSync(join(root, "pillar/secret.sls"), 1234, 5678);
  symlinkSync("a.sls", join(root, "salt/link.sls"));
  const plan = planOf(root, [
    planned("edit", "pillar/secret.sls", "key: old\n", "key: new\n"),
    planned("edit", "salt/a.sls", "\ufeffa: 1\r\n", "\ufeffa: é\r\n"),
    planned("create", "salt/deep/er/made.sls", "", "made\n"),
    planned("delete", "salt/gone.sls", "gone\n", ""),
    planned("rename", "salt/new/files/logo.png", "", [], { from: "salt/old/files/logo.png" }),
    planned("rename", "salt/new/init.sls", "moved\n", "moved on\n", { from: "salt/old/init.sls" }),
  ]);
  return { root, plan, original: snapshot(root) };
}
