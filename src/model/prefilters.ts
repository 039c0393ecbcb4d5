import { addTo, once } from "../base/maps.ts";
import { searchableText } from "../salt/files.ts";
import { looksLikeJinja } from "../salt/paths.ts";
import type { SaltTree } from "./tree.ts";

const TAG = /\{%[-+]?\s*(\w+)((?:[^%]|%(?!\}))*)/g;
const LOADS = /^(?:from|import\w*|include|extends)$/;
const STRING = /(["'])(.*?)\1/g;
/** The end of a string that spells out a file's name: `map.jinja` in `%s/map.jinja`. */
const FILE_NAME = /(?:^|\/)([\w.@+-]+(?:\/[\w.@+-]+)*\.\w+)$/;
/** In a tag that loads, a name needs no extension. */
const BARE_NAME = /(?:^|\/)([\w@+-]+)$/;
const NAMES_FILE = /(?<=[/"'])[\w.@+-]+(?![\w.@+/-])/g;
/** A source that names a folder, or whose last part Jinja prints. */
const OPEN_SOURCE = /\brecurse\b|(?:salt:\/\/|source:).*\}\}[^\s/]*[ \t]*\r?$/m;
const SLS_IN_DATA = /(?<!- source:\s*["']?)salt:\/\/(?:\S*\/)?([\w.@+-]+\.sls)\b/g;

/**
 * Finds, by their text alone, the files that could load or fetch a file. It finds too many, and never too few: only
 * a render decides. This spares a question about one file from rendering the whole tree.
 */
export class Prefilters {
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  /** Groups of files, among which are all that load this one. The same group is given for like paths. */
  loaders(path: string): (readonly string[])[] {
    const { byEnd, computed, held } = this.#loads();
    const name = path.slice(path.lastIndexOf("/") + 1);
    const tails = [...name.matchAll(/\./g)].map(({ index }) => name.slice(index));
    const groups = [
      ...endsOf(path).map((end) => byEnd.get(end)),
      ...[...tails, ...(held.has(name) ? [""] : [])].map((tail) => computed.get(tail)),
    ];
    return groups.filter((group) => group !== undefined);
  }

  /** Whether a tag has a string that could name this file. */
  isNamedInJinja(path: string): boolean {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return this.#loads().held.has(name) || this.loaders(path).length > 0;
  }

  /** Whether a tag could import or include this file as a template, and not just as data. */
  mayBeImported(path: string): boolean {
    return this.loaders(path).some((group) => this.#loads().importing.has(group));
  }

  /** As `loaders`, for the files whose states could have this one as a source. */
  fetchers(path: string): (readonly string[])[] {
    const { byName, open, openToSls, slsInUrls } = this.#fetches();
    const name = path.slice(path.lastIndexOf("/") + 1);
    const isAnyOpen = !name.endsWith(".sls") || slsInUrls.has(name);
    return [byName.get(name) ?? [], isAnyOpen ? open : openToSls].filter((group) => group.length > 0);
  }

  readonly #loads = once(() => {
    const byEnd = new Map<string, string[]>();
    /** The loads whose name Jinja builds, by the extension that they spell out. Those that spell out none are under "". */
    const computed = new Map<string, string[]>();
    /** The file names that other tags have in strings, as a `set` may for a later load. */
    const held = new Set<string>();
    const named = new Set<string>();
    /** The groups that have a tag other than `import_yaml` and its like. */
    const importing = new Set<readonly string[] | undefined>();
    const file = (groups: Map<string, string[]>, key: string, path: string, tag: string): void => {
      if (groups.get(key)?.at(-1) !== path) addTo(groups, key, path);
      if (!tag.startsWith("import_")) importing.add(groups.get(key));
    };
    const others = new Map<string, string[]>();
    const files = new Set<string>();
    for (const path of this.#tree.paths) {
      if (looksLikeJinja(path)) files.add(path);
      else addTo(others, path.slice(path.lastIndexOf("/") + 1), path);
    }
    for (const path of files) {
      for (const [, tag = "", code = ""] of searchableText(this.#tree, path).matchAll(TAG)) {
        if (!/["']/.test(code) && !LOADS.test(tag)) continue;
        const ends = [...code.matchAll(STRING)].flatMap(
          ([, , text = ""]) =>
            (FILE_NAME.exec(text) ?? (LOADS.test(tag) ? BARE_NAME.exec(text) : null))?.[1]?.replace(
              /^(?:\.\.?\/)+/,
              "",
            ) ?? [],
        );
        for (const end of ends) {
          const name = end.slice(end.lastIndexOf("/") + 1);
          if (!named.has(name)) for (const other of others.get(name) ?? []) files.add(other);
          named.add(name);
          if (LOADS.test(tag)) file(byEnd, end, path, tag);
          else held.add(name);
        }
        const isSpelt =
          /^\s*\(?\s*["'][^"']*["']\s*\)?\s*(?:[a-z]|[-+]?$)|\/[\w.@+-]+\.\w+["']/.test(code) &&
          ends.length > 0;
        if (LOADS.test(tag) && !isSpelt) file(computed, /(\.[\w.]+)["']/.exec(code)?.[1] ?? "", path, tag);
      }
    }
    return { byEnd, computed, held, files, importing };
  });

  readonly #fetches = once(() => {
    const byName = new Map<string, string[]>();
    const open: string[] = [];
    // An SLS is seldom a source. It takes a whole folder, its extension beside the source, or a URL that data holds.
    const openToSls: string[] = [];
    const slsInUrls = new Set<string>();
    for (const path of this.#loads().files) {
      const text = searchableText(this.#tree, path);
      const isOpen = OPEN_SOURCE.test(text);
      if (isOpen && /\brecurse\b|\.sls\b/.test(text)) openToSls.push(path);
      for (const [, name = ""] of text.includes(".sls") ? text.matchAll(SLS_IN_DATA) : [])
        slsInUrls.add(name);
      if (isOpen) open.push(path);
      else if (text.includes("salt://") || text.includes("source"))
        for (const name of new Set(text.match(NAMES_FILE))) addTo(byName, name, path);
    }
    return { byName, open, openToSls, slsInUrls };
  });
}

/** `a/b/c` gives `c`, `b/c` and `a/b/c`. */
function endsOf(path: string): string[] {
  return path.split("/").map((_, index, parts) => parts.slice(-index - 1).join("/"));
}
