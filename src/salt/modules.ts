/** Prefixes that whole families of state modules share. */
const FAMILIES =
  "apache azurearm boto boto3 docker elasticsearch grafana grafana4 infoblox influxdb influxdb08 keystone " +
  "libcloud mongodb mssql mysql neutron pagerduty postgres rabbitmq win zabbix";

/** The other state modules of Salt 3006 and 3008. They only help to tell states from data. */
const MODULES = `
acl acme alias alternatives ansible apache appx apt archive artifactory assistive at augeas aws_sqs beacon
bigip blockdev bower btrfs buildout cabal ceph certutil chef chocolatey chronos_job cimc cisconso cloud cmd
composer consul cron cryptdev csf cyg ddns debconf dellchassis disk dism docker dockerng drac dsc_resource
dvs elasticsearch environ eselect esxcluster esxdatacenter esxi esxvm etcd ethtool event file firewall
firewalld gem git github glance_image glassfish glusterfs gnomedesktop gpg grafana grains group heat helm hg
highstate_doc host http icinga2 idem ifttt incron ini ipmi ipset iptables jboss7 jenkins junos kapacitor
kernelpkg keyboard keychain keystone keystore kmod kubernetes layman ldap lgpo lgpo_reg license locale
logadm logrotate loop lvm lvs_server lvs_service lxc lxd lxd_container lxd_image lxd_profile macdefaults
macpackage makeconf marathon_app memcached modjk modjk_worker module monit mount msteams napalm_yang netacl
netconfig netntp netsnmp netusers network nexus nfs_export nftables npm ntp nxos openstack_config
openvswitch_bridge openvswitch_db openvswitch_port opsgenie pagerduty panos pbm pcs pdbedit pecl pip pkg
pkgbuild pkgng pkgrepo portage_config ports powercfg powerpath probes process proxy pushover pyenv
pyrax_queues quota raid rbac rbenv rdp redis reg restconf rsync rvm salt salt_proxy saltutil schedule
selinux serverdensity_device service shortcut slack smartos smtp snapper solrcloud splunk splunk_search
sqlite3 ssh_auth ssh_known_hosts ssh_pki stateconf status statuspage supervisord svn sysctl sysfs syslog_ng
sysrc system task telemetry_alert test testinfra timezone tls tomcat trafficserver tuned uptime user vagrant
vault vbox_guest victorops virt virtualenv webutil winrepo wordpress wua wusa x509 xattr xml xmpp zenoss zfs
zk_concurrency zone zookeeper zpool`;

const KNOWN = `(?:${MODULES.trim().replace(/\s+/g, "|")}|(?:${FAMILIES.replaceAll(" ", "|")})_\\w+)`;
const KNOWN_MODULE = new RegExp(`^${KNOWN}$`);
const KNOWN_CALL = new RegExp(
  String.raw`^[ \t]+["']?${KNOWN}(?:\.[a-z_]\w*["']?(?::|[ \t]*\r?$)|:[ \t]*\r?\n\s*- [a-z_]+[ \t]*\r?$)`,
  "m",
);
const EVERYDAY_CALL = /^[ \t]+(?:file|pkg|service|cmd|test|module|salt|saltutil)\.[a-z_]+:?[ \t]*\r?$/m;

export function isKnownModule(name: string): boolean {
  return KNOWN_MODULE.test(name);
}

/** Whether a text has a line that calls one of Salt's own state modules. */
export function callsKnownModule(source: string): boolean {
  return EVERYDAY_CALL.test(source) || KNOWN_CALL.test(source);
}

/** Stronger evidence of states, for a file whose path says pillar: `network.interfaces` is common there. */
export function callsEverydayModule(source: string): boolean {
  return EVERYDAY_CALL.test(source);
}
