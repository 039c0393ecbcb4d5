import { posix } from "node:path";
import {
  matchesIgnorePatterns,
  perTree,
  type SaltTree,
  UsageError,
  type YamlNode,
} from "salt-codemod/internal";

/** Whether a rule applies to a file. */
type Config = (id: string, path: string) => boolean;

const JINJA_RULES = ["202", "206", "209", "211"];

const configsOf = perTree(() => new Map<string, Config>());

/** Whether salt-lint, run in the folder of the nearest `.salt-lint`, would check a file against a rule. */
export function isConfigured(id: string, path: string, tree: SaltTree): boolean {
  return configFor(posix.dirname(path), tree)(id, path);
}

function configFor(folder: string, tree: SaltTree): Config {
  const configs = configsOf(tree);
  let config = configs.get(folder);
  if (!config) {
    const path = tree.find(posix.join(folder, ".salt-lint"));
    if (path) config = readConfig(path, folder, tree);
    else config = folder === "." ? () => true : configFor(posix.dirname(folder), tree);
    configs.set(folder, config);
  }
  return config;
}

function readConfig(path: string, folder: string, tree: SaltTree): Config {
  const roots = tree.tryDocument(path, (file) => (file.unseen().length === 0 ? file.roots() : undefined));
  if (!roots || roots.some(({ kind }) => kind !== "entry"))
    throw new UsageError(`${path} is not a YAML mapping, so what it exempts cannot be told. Mend it first`);
  const setting = (name: string): YamlNode | undefined => roots.findLast((node) => node.name === name);
  const list = (name: string): string[] =>
    setting(name)?.items.flatMap(({ scalar }) => scalar?.text.trim() ?? []) ?? [];
  const excluded = list("exclude_paths").map((prefix) => prefix.replace(/^\.\//, ""));
  const skipped = list("skip_list").flatMap((names) => names.split(","));
  const chosen = list("tags");
  const ignored = new Map(
    setting("rules")?.entries.map((rule) => [
      rule.name,
      matchesIgnorePatterns(rule.get("ignore")[0]?.scalar?.text ?? ""),
    ]),
  );
  return (id, target) => {
    const file = folder === "." ? target : target.slice(folder.length + 1);
    const names = [id, id.startsWith("9") ? "deprecation" : "formatting"];
    if (JINJA_RULES.includes(id)) names.push("jinja");
    return (
      !excluded.some((prefix) => file.startsWith(prefix)) &&
      (chosen.length === 0 || names.some((name) => chosen.includes(name))) &&
      !names.some((name) => skipped.includes(name) || ignored.get(name)?.(file))
    );
  };
}
