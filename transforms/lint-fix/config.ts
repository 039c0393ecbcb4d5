import { posix } from "node:path";
import { matchesIgnorePatterns, type SaltTree, UsageError, type YamlNode } from "salt-codemod/transform";
import { perTree } from "../upgrade/per-tree.ts";

/** Whether a rule applies to a path, which is relative to the config's folder. */
type Config = (id: string, path: string) => boolean;

const JINJA_RULES = ["202", "206", "209", "211"];

const configsOf = perTree((tree) => {
  const paths = tree.paths.filter((path) => posix.basename(path) === ".salt-lint");
  return new Map(
    paths.map((path) => [posix.dirname(path), { path, config: undefined as Config | undefined }]),
  );
});

/** Whether salt-lint, run in the folder of the nearest `.salt-lint`, would check a file against a rule. */
export function isConfigured(id: string, path: string, tree: SaltTree): boolean {
  const configs = configsOf(tree);
  if (configs.size === 0) return true;
  let folder = posix.dirname(path);
  while (folder !== "." && !configs.has(folder)) folder = posix.dirname(folder);
  const nearest = configs.get(folder);
  if (!nearest) return true;
  nearest.config ??= readConfig(nearest.path, tree);
  return nearest.config(id, folder === "." ? path : path.slice(folder.length + 1));
}

function readConfig(path: string, tree: SaltTree): Config {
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
  return (id, file) => {
    const names = [id, id.startsWith("9") ? "deprecation" : "formatting"];
    if (JINJA_RULES.includes(id)) names.push("jinja");
    return (
      !excluded.some((prefix) => file.startsWith(prefix)) &&
      (chosen.length === 0 || names.some((name) => chosen.includes(name))) &&
      !names.some((name) => skipped.includes(name) || ignored.get(name)?.(file))
    );
  };
}
