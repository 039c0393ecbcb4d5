import { jinjaString, UsageError } from "salt-codemod/internal";

/** What a state module needs in order to load. */
export interface Needs {
  readonly binaries: readonly string[];
  /** The packages that bring them, on the common distributions. */
  readonly packages: readonly string[];
  /** Skipping its states leaves the host more open than was meant. */
  readonly protects?: boolean;
}

const needs = (binary: string, ...packages: string[]): Needs => ({ binaries: [binary], packages });

export const MODULES: ReadonlyMap<string, Needs> = new Map([
  ["acl", { binaries: ["getfacl", "setfacl"], packages: ["acl"], protects: true }],
  ["at", needs("at", "at")],
  ["cron", needs("crontab", "cron", "cronie", "vixie-cron")],
  ["debconf", needs("debconf-get-selections", "debconf-utils")],
  ["firewalld", { ...needs("firewall-cmd", "firewalld"), protects: true }],
  ["git", needs("git", "git", "git-core")],
  ["hg", needs("hg", "mercurial")],
  ["ipset", { ...needs("ipset", "ipset"), protects: true }],
  [
    "iptables",
    { ...needs("iptables", "iptables", "iptables-persistent", "iptables-services"), protects: true },
  ],
  ["lvm", needs("lvm", "lvm2")],
  ["nftables", { ...needs("nft", "nftables"), protects: true }],
  ["npm", needs("npm", "npm", "nodejs")],
  ["rabbitmq_user", needs("rabbitmqctl", "rabbitmq-server")],
  ["rabbitmq_vhost", needs("rabbitmqctl", "rabbitmq-server")],
  ["raid", needs("mdadm", "mdadm")],
  ["rsync", needs("rsync", "rsync")],
  [
    "selinux",
    {
      binaries: ["semanage", "setsebool", "semodule"],
      packages: ["policycoreutils", "policycoreutils-python", "policycoreutils-python-utils"],
      protects: true,
    },
  ],
  ["svn", needs("svn", "subversion")],
]);

/** `binary` is the user's word for what the module needs. */
export function needsOf(module: string, binary: string | undefined): Needs {
  const known = MODULES.get(module);
  if (binary) return { ...known, binaries: [binary], packages: [...(known?.packages ?? []), binary] };
  if (known) return known;
  const reason = /^(?:postgres_\w+|gem|composer|supervisord)$/.test(module)
    ? `${module} can load without its binary on the PATH, so a guard would skip states that work`
    : `it is not known which binary ${module} needs`;
  throw new UsageError(
    `guard-missing-binary: ${reason}. To guard it all the same, name the binary with --binary`,
  );
}

export function conditionOf({ binaries }: Needs): string {
  return binaries.map((binary) => `salt['cmd.has_exec'](${jinjaString(binary)})`).join(" and ");
}
