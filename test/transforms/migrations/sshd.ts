import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratch, writeFiles } from "../../support/scratch.ts";

const SSHD = "/usr/sbin/sshd";
// In a mount namespace of its own, so the machine's /srv, /run and /etc/ssh are neither seen nor changed.
const START = `mount --bind "$1/srv" /srv && mount -t tmpfs none /etc/ssh && mount -t tmpfs none /run &&
mkdir /run/sshd && exec ${SSHD} -D -e -f "$1/sshd_config"`;

/** Why the server cannot be started here, if it cannot. */
export function whyNoSshd() {
  if (process.getuid?.() !== 0) return "a private /srv takes root";
  if (!existsSync(SSHD)) return `${SSHD} is not installed`;
  const probe = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "none", "/srv"]);
  return probe.status === 0 ? undefined : "this machine does not allow a mount namespace with a private /srv";
}

/**
 * Starts an sshd on loopback whose sessions see `files` in /srv, until the test ends.
 * The `ssh` and `scp` in `bin` read no settings but their own.
 */
export async function startSshd(files) {
  const root = scratch();
  writeFiles(join(root, "srv"), files);
  for (const name of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(root, name)]);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  writeFiles(root, {
    sshd_config: `ListenAddress 127.0.0.1:${port}
HostKey ${root}/host
AuthorizedKeysFile ${root}/user.pub
AuthenticationMethods publickey
PermitRootLogin prohibit-password
PermitUserRC no
SetEnv HOME=${root}
StrictModes no
PidFile none
Subsystem sftp internal-sftp
`,
    known_hosts: `[127.0.0.1]:${port} ${readFileSync(join(root, "host.pub"), "utf8")}`,
    ssh_config: `UserKnownHostsFile ${root}/known_hosts\nGlobalKnownHostsFile none\nIdentitiesOnly yes\nIdentityAgent none\n`,
  });
  for (const name of ["ssh", "scp"]) {
    writeFiles(root, { [`bin/${name}`]: `#!/bin/sh\nexec /usr/bin/${name} -F '${root}/ssh_config' "$@"\n` });
    chmodSync(join(root, "bin", name), 0o755);
  }

  const server = spawn("unshare", ["--mount", "sh", "-c", START, "sh", root], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void server.kill());
  await new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
      if (log.includes("Server listening")) resolve(undefined);
    });
    server.on("close", () => reject(new Error(`sshd did not start:\n${log}`)));
  });
  return { port, key: join(root, "user"), bin: join(root, "bin") };
}
