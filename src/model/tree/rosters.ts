import { posix } from "node:path";
import type { YamlNode } from "../../document/node.ts";
import { YamlTemplate } from "../../document/template.ts";
import { searchableText } from "../../salt/files.ts";
import { isConfigOf } from "../../salt/paths.ts";
import { masterSettings } from "../../salt/settings.ts";
import type { SaltTree } from "./tree.ts";

const ROSTER = /(?:^|\/)roster(?:\.ya?ml|\.d\/[^/.][^/]*)?$/;

/** A roster, as one salt-ssh setup finds it. */
interface Setup {
  readonly roster: string | undefined;
  /** The `roster_file` that names it. */
  readonly setting?: YamlNode;
  /** The folder of the master config that it is used with. */
  readonly configFolder: string;
}

/** The flat rosters of a tree, and the master configs that go with them. */
export class Rosters {
  readonly #tree: SaltTree;
  readonly #configs: readonly string[];
  readonly #setups: readonly Setup[];

  constructor(tree: SaltTree) {
    this.#tree = tree;
    this.#configs = tree.search(/^\ufeff?roster_/m, (path) => isConfigOf("master", path));
    const byName = tree.paths
      .filter((path) => ROSTER.test(path) && !searchableText(tree, path).startsWith("#!/"))
      .map((roster) => ({ roster, configFolder: configFolderOf(roster) }));
    const byConfig = this.#configs
      .flatMap((path) => this.#settings(path, "roster_file"))
      .map((setting) => this.#setup(setting, configFolderOf(setting.path)));
    const bySaltfile = tree.paths
      .filter((path) => posix.basename(path) === "Saltfile")
      .flatMap((path) => this.#settings(path, "salt-ssh"))
      .flatMap((options) => {
        const [folder] = options.get("config_dir").map(({ scalar }) => scalar?.literal);
        const configFolder = posix.join(posix.dirname(options.path), folder ?? ".");
        return options.get("roster_file").map((setting) => this.#setup(setting, configFolder));
      });
    this.#setups = [...bySaltfile, ...byConfig, ...byName];
  }

  get paths(): string[] {
    return [...new Set(this.#setups.flatMap(({ roster }) => roster ?? []))].sort();
  }

  /** The `roster_file` settings that name no file of the tree. */
  get unresolved(): YamlNode[] {
    return this.#setups.flatMap(({ roster, setting }) => (roster ? [] : (setting ?? [])));
  }

  /** The `roster_defaults` of each master config that a roster may be used with. */
  defaultsOf(roster: string): YamlNode[] {
    const own = this.#setups.filter((setup) => setup.roster === roster).map((setup) => setup.configFolder);
    const configured = [...new Set([...own, configFolderOf(roster)])].filter((folder) =>
      this.#tree.paths.some((path) => isConfigOf("master", path) && configFolderOf(path) === folder),
    );
    if (configured.length === 0) return masterSettings(this.#tree, ["roster_defaults"]);
    // Within one folder, a later file replaces the whole setting.
    return configured.flatMap((folder) =>
      this.#configs
        .filter((path) => configFolderOf(path) === folder)
        .flatMap((path) => this.#settings(path, "roster_defaults"))
        .slice(-1),
    );
  }

  #settings(path: string, name: string): YamlNode[] {
    const file = new YamlTemplate(path, searchableText(this.#tree, path), false);
    return file.roots().filter((node) => node.name === name);
  }

  /** A relative name starts from where salt-ssh is run. An absolute one is a deployed path, so only its end can match. */
  #setup(setting: YamlNode, configFolder: string): Setup {
    const name = setting.scalar?.literal ?? "";
    const parts = name.split("/");
    const tails = posix.isAbsolute(name) ? parts.map((_, index) => parts.slice(index).join("/")) : [name];
    const roster = tails
      .flatMap((tail) => [configFolderOf(setting.path), "."].map((folder) => posix.join(folder, tail)))
      .map((path) => this.#tree.find(path))
      .find(Boolean);
    return { roster, setting, configFolder };
  }
}

function configFolderOf(path: string): string {
  const folder = posix.dirname(path);
  return /(?:^|\/)(?:master|roster)\.d$/.test(folder) ? posix.dirname(folder) : folder;
}
