// The keys of pillar that Salt itself reads, and the grains that it sets.

import settings from "./data/settings.json" with { type: "json" };
import { fnmatch } from "./globs.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Salt lays down the keys in these. */
const READ_WHOLE = words(
  "schedule beacons mine_functions mine_interval x509_signing_policies master proxy engines _errors",
);

/** The paths that Salt looks up in pillar, from `scripts/salt-settings.py`. A `*` is a part that it computes. */
const PATHS = settings.map((path) => path.split(":"));

/** Settings whose names Salt builds in ways that `PATHS` does not show in full. */
const SETTING =
  /^(?:postgres|redis|mongodb|influxdb|smtp|slack|consul|etcd|docker|s3|grafana|kubernetes|pagerduty|tomcat-manager|ca)\.\w|^(?:(?:[\w-]+-)?docker-registries|sudo_user|gpg_keydir|state_aggregate|default_encoding)$/;

const CORE_GRAINS = words(`
  biosreleasedate biosvendor biosversion boardname cpu_flags cpu_model cpuarch cwd disks dns domain efi efi-secure-boot fqdn
  fqdn_ip4 fqdn_ip6 fqdns gid gpus groupname host hwaddr_interfaces id init ip4_gw ip4_interfaces ip6_gw ip6_interfaces ip_gw
  ip_interfaces ipv4 ipv6 kernel kernelparams kernelrelease kernelversion locale_info localhost lsb_distrib_codename
  lsb_distrib_description lsb_distrib_id lsb_distrib_release lvm machine_id manufacturer master mdadm mem_total nodename
  num_cpus num_gpus os os_family osarch oscodename osfinger osfullname osmajorrelease osrelease osrelease_info package path pid
  productname ps pythonexecutable pythonpath pythonversion saltpath saltversion saltversioninfo selinux serialnumber server_id
  shell ssds swap_total systemd systempath transactional uid username uuid virtual virtual_subtype zfs_support zmqversion
`);

/** Whether Salt gives a key its meaning, so that no tree is free to rename it. */
export function isSaltsKey(store: "pillar" | "grains", [first = ""]: readonly string[]): boolean {
  if (store === "grains") return CORE_GRAINS.has(first);
  return READ_WHOLE.has(first) || SETTING.test(first) || (first.includes(".") && mayBeSetting([first]));
}

/** Whether a module of Salt looks up a pillar key, or one above or below it. A formula may use the same name. */
export function mayBeSetting(key: readonly string[]): boolean {
  return PATHS.some((path) => path.slice(0, key.length).every((part, at) => fnmatch(key[at] ?? "", part)));
}
