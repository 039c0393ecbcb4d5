import type { YamlNode } from "../../document/node.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { SaltTree } from "./tree.ts";

const DAEMON_CONFIG = /(?:^|\/)(?:master|minion)(?:\.conf|\.d\/[^/]+\.conf)?(?:\.(?:jinja2?|j2|tmpl))?$/;

/** The tree's master and minion configs, templates included. A script may have such a name too. */
export function daemonConfigs(tree: SaltTree): string[] {
  return tree.search(/^(?!#!\/)/, (path) => DAEMON_CONFIG.test(path));
}

/** The top-level settings with these names, in every master or minion config of the tree, templates included. */
export function daemonSettings(tree: SaltTree, ...names: readonly string[]): YamlNode[] {
  return allDaemonSettings(tree, prefilter.topKey(...names)).filter(({ name }) => names.includes(name ?? ""));
}

/** The top-level settings whose source matches, whatever their names. */
export function allDaemonSettings(tree: SaltTree, mention: RegExp): YamlNode[] {
  return tree
    .search(mention, (path) => DAEMON_CONFIG.test(path))
    .flatMap((path) => tree.tryDocument(path, (document) => document.roots(document.main, mention)) ?? []);
}
