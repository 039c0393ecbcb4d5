import { posix } from "node:path";
import { searchableText } from "../salt/files.ts";
import { foldersOf, isUnder } from "../salt/paths.ts";
import { masterSettings } from "../salt/settings.ts";
import type { SaltTree } from "./tree.ts";

const PILLAR_FOLDER = /(?:^|\/)(?:[^/]*[-_.])?pillars?(?:[-_.](?:roots?|data|examples?))?$/i;
const LOADER_FOLDER =
  /^(?:(.*)\/)?(?:_(?:modules|states|grains|renderers|runners|utils|beacons)\/[^/]+|FORMULA)$/;
/** Names that are looked up from a root: Jinja imports, `salt://` URLs, and the items of an `include`. */
const ROOTED_NAME =
  /\{%[-+]?\s*(?:from|import\w*|include)\s+["']([\w][^"'{]*)["']|salt:\/\/([\w./-]+)|^include:\s*((?:\n\s*- [\w.-]+\s*?)+)$/gm;

/** Works out which folders Salt is given as `file_roots` and `pillar_roots`. */
export class Roots {
  readonly #tree: SaltTree;
  readonly #given: { readonly state: readonly string[]; readonly pillar: readonly string[] };
  readonly #tops: Set<string>;
  readonly #pillarRoots = new Map<string, string | undefined>();
  readonly #stateRoots = new Map<string, string | undefined>();
  #marked: Set<string> | undefined;
  #votes: Map<string, number> | undefined;
  #configured: Record<"file_roots" | "pillar_roots", string[]> | undefined;

  constructor(tree: SaltTree, state: readonly string[], pillar: readonly string[]) {
    this.#tree = tree;
    const tidy = (root: string): string => posix.normalize(root).replace(/\/$/, "");
    this.#given = { state: state.map(tidy), pillar: pillar.map(tidy) };
    this.#tops = new Set(
      tree.paths.filter((path) => path === "top.sls" || path.endsWith("/top.sls")).map(posix.dirname),
    );
  }

  pillarRootOf(path: string): string | undefined {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    if (!this.#pillarRoots.has(folder)) this.#pillarRoots.set(folder, this.#findPillarRoot(foldersOf(path)));
    return this.#pillarRoots.get(folder);
  }

  #findPillarRoot(folders: readonly string[]): string | undefined {
    const given = folders.find(
      (folder) => this.#given.pillar.includes(folder) || this.#given.state.includes(folder),
    );
    if (given || this.#given.pillar.length > 0)
      return given && this.#given.pillar.includes(given) ? given : undefined;
    const top = folders.find((folder) => this.#tops.has(folder));
    // A repository may be called `salt-and-pillar`, so its own name counts only for a top file at its root.
    const named = folders.findLast((folder) =>
      PILLAR_FOLDER.test(
        folder === "." && (top ?? ".") === "." && this.#tops.size < 2 ? this.#tree.root : folder,
      ),
    );
    if (top && !named)
      return this.#isConfigured(top, "pillar_roots") && !this.#isConfigured(top, "file_roots")
        ? top
        : undefined;
    // In `pillar/dev/top.sls` beside `pillar/base/`, each folder is a root.
    const child = named && !top ? folders[folders.indexOf(named) - 1] : undefined;
    if (child && [...this.#tops].some((other) => posix.dirname(other) === named)) return child;
    if (!named || !top || top === named || isUnder(named, top)) return top ?? named;
    // Under a state top file, `pillar/` may as well be a folder of states: each file's content decides.
    return undefined;
  }

  /** Absent where the evidence is too thin: a wrong root would break every import that is written. */
  stateRootOf(path: string): string | undefined {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    if (!this.#stateRoots.has(folder)) this.#stateRoots.set(folder, this.#findStateRoot(path));
    return this.#stateRoots.get(folder);
  }

  #findStateRoot(path: string): string | undefined {
    const folders = foldersOf(path);
    if (this.#given.state.length > 0) return folders.find((folder) => this.#given.state.includes(folder));
    if (this.pillarRootOf(path) !== undefined) return undefined;
    this.#marked ??= new Set(
      this.#tree.paths.flatMap(
        (each) =>
          LOADER_FOLDER.exec(each)
            ?.slice(1, 2)
            .map((root) => root ?? ".") ?? [],
      ),
    );
    const marked = this.#marked;
    const certain =
      folders.find(
        (folder) =>
          this.#tops.has(folder) || (marked.has(folder) && this.#tree.has(posix.join(folder, "FORMULA"))),
      ) ?? folders.find((folder) => marked.has(folder));
    if (certain) return certain;

    const [best, second] = folders
      .map((folder) => ({ folder, votes: this.#votesFor(folder) }))
      .sort((a, b) => b.votes - a.votes);
    if (best?.votes) return best.votes > 2 * (second?.votes ?? 0) ? best.folder : undefined;
    return folders.findLast(
      (folder) => this.#isConfigured(folder, "file_roots") || this.#isConventional(folder),
    );
  }

  #isConventional(folder: string): boolean {
    const full = posix.join(this.#tree.root, folder);
    const pillar = posix.join(folder, "../pillar/");
    return (
      full.endsWith("/srv/salt") ||
      (full.endsWith("/salt") && this.#tree.paths.some((path) => path.startsWith(pillar)))
    );
  }

  /** A master config names deployed paths, so only their ends can be compared. */
  #isConfigured(folder: string, setting: "file_roots" | "pillar_roots"): boolean {
    const paths = (name: string): string[] =>
      masterSettings(this.#tree, [name]).flatMap((node) =>
        node.descendants().flatMap(({ scalar }) => scalar?.literal?.replace(/\/$/, "") ?? []),
      );
    this.#configured ??= { file_roots: paths("file_roots"), pillar_roots: paths("pillar_roots") };
    return this.#configured[setting].some((path) => `/${path}`.endsWith(`/${folder}`));
  }

  #votesFor(folder: string): number {
    if (!this.#votes) {
      const votes = new Map<string, number>();
      for (const path of this.#tree.paths) {
        if (!path.endsWith(".sls") || this.pillarRootOf(path) !== undefined) continue;
        const folders = foldersOf(path);
        for (const [, imported, url, includes] of searchableText(this.#tree, path).matchAll(ROOTED_NAME)) {
          const modules =
            includes?.match(/(?<=- )\w[\w.-]*/g)?.map((name) => name.replaceAll(".", "/")) ?? [];
          for (const name of [
            modules.length > 0 ? [] : posix.join(".", imported ?? url ?? ""),
            ...modules.map((module) => [`${module}.sls`, `${module}/init.sls`]),
          ].flat()) {
            for (const root of folders)
              if (this.#tree.has(root === "." ? name : `${root}/${name}`))
                votes.set(root, (votes.get(root) ?? 0) + 1);
          }
        }
      }
      this.#votes = votes;
    }
    return this.#votes.get(folder) ?? 0;
  }
}
