export { portableYaml } from "../edit/relocate.ts";
export { daemonSettings } from "../salt/daemon-settings.ts";
