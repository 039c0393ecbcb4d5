import { addTo, once } from "../../base/maps.ts";
import { looksLikeJinja } from "../../salt/paths.ts";
import { perText } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";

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

/** The ends of the files' names in each tag. For a load whose name Jinja builds, `computedAs` is the extension that it spells. */
const namesInTags = perText((source) =>
  [...source.matchAll(TAG)].flatMap(([, tag = "", code = ""]) => {
    const isLoad = LOADS.test(tag);
    const ends = [...code.matchAll(STRING)].flatMap(
      ([, , text = ""]) =>
        (FILE_NAME.exec(text) ?? (isLoad ? BARE_NAME.exec(text) : null))?.[1]?.replace(/^(?:\.\.?\/)+/, "") ??
        [],
    );
    const isSpelt =
      ends.length > 0 && /^\s*\(?\s*["'][^"']*["']\s*\)?\s*(?:[a-z]|[-+]?$)|\/[\w.@+-]+\.\w+["']/.test(code);
    const computedAs = isLoad && !isSpelt ? (/(\.[\w.]+)["']/.exec(code)?.[1] ?? "") : undefined;
    return isLoad || ends.length > 0 ? { tag, ends, computedAs } : [];
  }),
);

const namesInSources = perText((text) => {
  const isOpen = OPEN_SOURCE.test(text);
  const hasNames = !isOpen && (text.includes("salt://") || text.includes("source"));
  return {
    isOpen,
    isOpenToSls: isOpen && /\brecurse\b|\.sls\b/.test(text),
    inUrls: text.includes(".sls") ? [...text.matchAll(SLS_IN_DATA)].map(([, name = ""]) => name) : [],
    names: hasNames ? [...new Set(text.match(NAMES_FILE))] : [],
  };
});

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
      for (const { tag, ends, computedAs } of namesInTags(this.#tree, path)) {
        for (const end of ends) {
          const name = end.slice(end.lastIndexOf("/") + 1);
          if (!named.has(name)) for (const other of others.get(name) ?? []) files.add(other);
          named.add(name);
          if (LOADS.test(tag)) file(byEnd, end, path, tag);
          else held.add(name);
        }
        if (computedAs !== undefined) file(computed, computedAs, path, tag);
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
      const { isOpen, isOpenToSls, inUrls, names } = namesInSources(this.#tree, path);
      if (isOpen) open.push(path);
      if (isOpenToSls) openToSls.push(path);
      for (const name of inUrls) slsInUrls.add(name);
      for (const name of names) addTo(byName, name, path);
    }
    return { byName, open, openToSls, slsInUrls };
  });
}

/** `a/b/c` gives `c`, `b/c` and `a/b/c`. */
function endsOf(path: string): string[] {
  return path.split("/").map((_, index, parts) => parts.slice(-index - 1).join("/"));
}
