import { posix } from "node:path";
import { memoized, once } from "../../base/maps.ts";
import type { Queries } from "../../base/queries.ts";
import { searchableText } from "../../salt/files.ts";
import { foldersOf } from "../../salt/paths.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { masterSettings } from "../../salt/settings.ts";
import { locationsOf } from "./location.ts";
import type { SaltTree } from "./tree.ts";

const PILLAR_FOLDER = /(?:^|\/)(?:[^/]*[-_.])?pillars?(?:[-_.](?:roots?|data|examples?))?$/i;
const LOADER_FOLDER =
  /^(?:(.*)\/)?(?:_(?:modules|states|grains|renderers|runners|utils|beacons)\/[^/]+|FORMULA)$/;
/** Names that are looked up from a root: Jinja imports, `salt://` URLs, and the items of an `include`. */
const ROOTED_NAME =
  /\{%[-+]?\s*(?:from|import\w*|include)\s+["']([\w][^"'{]*)["']|salt:\/\/([\w./-]+)|^include:\s*((?:\n\s*- [\w.-]+\s*?)+)$/gm;

type Setting = "file_roots" | "pillar_roots";

/** What a tree's files say about which of its folders are roots. Each kind is gathered when a rule first asks. */
export class RootEvidence {
  /** The folders that have a top file. */
  readonly tops: ReadonlySet<string>;
  readonly #tree: SaltTree;
  readonly #isPillar: (path: string) => boolean;
  /** A folder for each name in a file that leads somewhere, with that folder as the root. */
  readonly #votesOf: (path: string) => readonly string[];

  constructor(tree: SaltTree, isPillar: (path: string) => boolean, queries: Queries) {
    this.#votesOf = queries.define("votes", (path) => {
      const folders = foldersOf(path);
      return rootedNamesIn(searchableText(tree, path)).flatMap((name) =>
        folders.filter((root) => tree.has(root === "." ? name : `${root}/${name}`)),
      );
    });
    this.#tree = tree;
    this.#isPillar = isPillar;
    this.tops = new Set(
      tree.paths.filter((path) => path === "top.sls" || path.endsWith("/top.sls")).map(posix.dirname),
    );
  }

  /** A repository may be called `salt-and-pillar`, so its own name counts only for a top file at its root. */
  isNamedAsPillar(folder: string, top = "."): boolean {
    return PILLAR_FOLDER.test(folder === "." && top === "." && this.tops.size < 2 ? this.#tree.root : folder);
  }

  /** Whether it has a `FORMULA`, or a folder such as `_modules`. */
  hasLoaderFiles(folder: string): boolean {
    return this.#withLoaderFiles().has(folder);
  }

  readonly #withLoaderFiles = once(() => {
    const matches = this.#tree.paths.map((path) => LOADER_FOLDER.exec(path));
    return new Set(matches.flatMap((match) => (match ? (match[1] ?? ".") : [])));
  });

  isFormula(folder: string): boolean {
    return this.hasLoaderFiles(folder) && this.#tree.has(posix.join(folder, "FORMULA"));
  }

  isEnvironmentBesideBase(folder: string): boolean {
    const base = posix.join(folder, "../base");
    return (
      this.tops.has(base) &&
      prefilter.topKey(posix.basename(folder)).test(searchableText(this.#tree, `${base}/top.sls`))
    );
  }

  isConventional(folder: string): boolean {
    const full = posix.join(this.#tree.root, folder);
    const pillar = posix.join(folder, "../pillar/");
    return (
      full.endsWith("/srv/salt") ||
      (full.endsWith("/salt") && this.#tree.paths.some((path) => path.startsWith(pillar)))
    );
  }

  /** A master config names deployed paths, so only their ends can be compared. */
  isConfigured(folder: string, setting: Setting): boolean {
    return this.#configured(setting).some((path) => `/${path}`.endsWith(`/${folder}`));
  }

  readonly #configured = memoized((setting: Setting) =>
    masterSettings(this.#tree, [setting]).flatMap((node) =>
      node.descendants().flatMap(({ scalar }) => scalar?.literal?.replace(/\/$/, "") ?? []),
    ),
  );

  /** How many names in the SLS files under a folder lead to a file, with that folder as the root. */
  votesFor(folder: string): number {
    return this.#votes().get(folder) ?? 0;
  }

  readonly #votes = once(() => {
    const votes = new Map<string, number>();
    for (const path of this.#tree.paths) {
      if (!path.endsWith(".sls") || this.#isPillar(path)) continue;
      for (const root of this.#votesOf(path)) votes.set(root, (votes.get(root) ?? 0) + 1);
    }
    return votes;
  });
}

/** It searches the text, since a file cannot be rendered until its root is known. */
function rootedNamesIn(text: string): string[] {
  return [...text.matchAll(ROOTED_NAME)].flatMap(
    ([, imported, url, includes]) =>
      includes?.match(/(?<=- )\w[\w.-]*/g)?.flatMap(locationsOf) ?? posix.join(".", imported ?? url ?? ""),
  );
}
