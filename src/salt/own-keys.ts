// The keys of pillar that Salt itself reads, and the grains that it sets.
const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Salt lays down the keys in these. */
const READ_WHOLE = words(
  "schedule beacons mine_functions mine_interval x509_signing_policies master proxy engines _errors",
);

/** Settings that Salt's modules get through `config.get` or `config.option`, which look in pillar too. */
const SETTING =
  /^(?:mysql|postgres|ldap|redis|mongodb|influxdb|smtp|slack|zabbix|consul|etcd|docker|keystone|s3|grafana|kubernetes|pagerduty|tomcat-manager|ca)\.\w|^(?:(?:[\w-]+-)?docker-registries|sudo_user|gpg_keydir|state_aggregate|default_encoding)$/;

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
  return store === "grains" ? CORE_GRAINS.has(first) : READ_WHOLE.has(first) || SETTING.test(first);
}
