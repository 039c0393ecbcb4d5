import { posix } from "node:path";
import { addTo, memoized, once } from "../../base/maps.ts";
import type { Templating } from "../../document/template.ts";
import type { Template } from "../../jinja/ast.ts";
import { SourceError } from "../../jinja/source.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { searchableText } from "../../salt/files.ts";
import { filesMeantBy } from "../tree/catalogue.ts";
import { isRelativeLoad } from "../tree/location.ts";
import type { Summaries } from "../tree/summaries.ts";
import { keyOf } from "../tree/summaries.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp } from "../values/collections.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, knownText, patternOf } from "../values/text.ts";
import { type PillarLookup, union, type Value } from "../values/value.ts";
import { entryAt } from "./entries.ts";
import { globalsOf } from "./globals.ts";
import { requireHeapForRender } from "./heap.ts";
import { Interpreter } from "./interpreter.ts";
import { Copier, Modules } from "./modules.ts";
import { type Entry, Render, Trace, type Variant } from "./render.ts";
import type { Sources } from "./sources.ts";

/** A load whose name is known only in part is followed into no more files than this. */
const MOST_GUESSES = 16;

/** Renders the files of one snapshot of a tree, each once. */
export class Renderer {
  readonly #tree: SaltTree;
  readonly #summaries: Summaries;
  readonly #contextsOf: (template: string) => readonly DataNode[];
  readonly #renders = new Map<string, Render>();
  /** For each file, the renders of others that have loaded it so far. */
  readonly #loaders = new Map<string, Render[]>();
  readonly #unchanged: (path: string) => Render | undefined;

  /** `contextsOf` has a template's `context` and `defaults`. `unchanged` has the renders of an earlier snapshot that still hold. */
  constructor(
    tree: SaltTree,
    summaries: Summaries,
    contextsOf: (template: string) => readonly DataNode[],
    unchanged: (path: string) => Render | undefined,
  ) {
    this.#tree = tree;
    this.#summaries = summaries;
    this.#contextsOf = contextsOf;
    this.#unchanged = unchanged;
  }

  /** A file, rendered for its own sake, whether or not Salt ever does that. */
  readonly of = memoized((path: string): Render => {
    let render = this.#unchanged(path);
    if (!render) {
      render = this.render(entryAt(this.#tree, path));
      if (this.#askedForContexts.has(path)) render.contexts = this.#contextsOf(path);
    }
    this.#renders.set(path, render);
    for (const file of render.trace.files) if (file !== path) addTo(this.#loaders, file, render);
    return render;
  });

  /** The renders so far, by their files. */
  get done(): ReadonlyMap<string, Render> {
    return this.#renders;
  }

  loadersSoFar(path: string): readonly Render[] {
    return this.#loaders.get(path) ?? [];
  }

  render(entry: Entry, variant?: Variant): Render {
    requireHeapForRender();
    try {
      return new Interpreter(entry, this.#sourcesFor(entry, variant), variant).render();
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      const trace = new Trace();
      trace.files.add(entry.path);
      trace.blindSpots.push({ path: entry.path, start: 0, end: 0 });
      return new Render(entry, [], trace);
    }
  }

  readonly #askedForContexts = new Set<string>();

  readonly #contexts = memoized((template: string): Value[] => {
    this.#askedForContexts.add(template);
    return this.#contextsOf(template).map((node) => node.load());
  });

  /** What the states that render a template give it under a name. */
  #given(template: string, name: string): Value {
    return union(
      ...this.#contexts(template).map((context) =>
        lookUp(context, knownText(name)).filter(({ kind }) => kind !== "undefined"),
      ),
    );
  }

  /** Renders share imports if they have the same root and settings. */
  readonly #modules = memoized((_: string) => new Modules());

  /** A loaded file shares its loader's settings. */
  #templatingOf({ path, kind }: Entry): Templating {
    return this.#tree.templatingOfEntry(path, kind === "top" || !path.endsWith(".sls") ? "templates" : "sls");
  }

  /** A file as the render of an entry parses it. Throws a `SourceError` if it is broken. */
  documentIn(entry: Entry, path: string): SaltDocument {
    return this.#tree.parse(path, this.#templatingOf(entry));
  }

  /** As `documentIn`, for the Jinja alone, which is not parsed again. */
  templateIn(entry: Entry, path: string): Template {
    return (this.#summaries.of(this.#tree, path, this.#templatingOf(entry)) ?? this.documentIn(entry, path))
      .template;
  }

  #sourcesFor(
    entry: Entry,
    { given, isClosed, isPillarUnknown, modules = this.#modules }: Variant = {},
  ): Sources {
    const tree = this.#tree;
    const own = this.#templatingOf(entry);
    // A template may change a mapping that it is given, and no other render must see that.
    const copier = new Copier();
    const handed = (name: string): Value => copier.copy(given ? given(name) : this.#given(entry.path, name));
    const roots = tree.fileServer.searchOrdersOf(entry.path, entry.isPillar).join(";");
    return {
      summary: (path) => this.#summaries.of(tree, path, own),
      outline: (file, start) => this.#summaries.outline(tree, file, own, start),
      files(name) {
        const exact =
          isKnown(name) && !name.text.startsWith("/") ? tree.resolveFiles(entry.path, name.text) : [];
        if (exact.length > 0 || isRelativeLoad(name.text) || (isKnown(name) && entry.location !== undefined))
          return exact;
        const guesses = filesMeantBy(tree, entry.path, patternOf(name));
        return guesses.length > MOST_GUESSES ? [] : guesses;
      },
      modules: modules(
        keyOf(
          `${entry.kind === "text"} ${entry.isPillar} ${roots} ${tree.pillarRootOf(entry.path) ?? tree.stateRootOf(entry.path) ?? entry.path}`,
          own,
        ),
      ),
      locationOf: (path) => tree.locationOf(path),
      globals: (location) => globalsOf(entry, location, handed, isClosed),
      isForChecking: tree.isForChecking,
      // Pillar is rendered before there is any.
      pillar: entry.isPillar || isPillarUnknown || tree.isForChecking ? () => [] : this.pillar,
    };
  }

  /** The nodes of the tree's own pillar under a path. */
  pillarNodes(path: readonly (string | undefined)[]): readonly DataNode[] {
    return path.includes(undefined) ? this.#descend(path) : this.#nodesAt(path.join("\0"));
  }

  readonly pillar: PillarLookup = (path) => union(...this.pillarNodes(path).map((node) => node.load()));

  readonly #nodesAt: (key: string) => readonly DataNode[] = memoized((key: string) =>
    this.#descend(key.split("\0")),
  );

  #descend(path: readonly (string | undefined)[]): readonly DataNode[] {
    const key = path.at(-1);
    const isMatch = (node: DataNode): boolean =>
      node.kind === "entry" && !node.isDead && (key === undefined || node.key?.canBe(key) === true);
    if (path.length > 1) {
      const above = this.pillarNodes(path.slice(0, -1));
      return above.flatMap((node) => [
        ...node.children.filter(isMatch),
        ...(/^\d+$/.test(key ?? "") ? node.items.slice(Number(key), Number(key) + 1) : []),
      ]);
    }
    if (key === undefined) return [];
    return (this.#pillarFiles().get(key) ?? []).flatMap((file) => this.of(file).roots.filter(isMatch));
  }

  /** The files under pillar roots that have a top file, by each word that could be a top-level key in them. */
  readonly #pillarFiles = once(() => {
    const tree = this.#tree;
    // A root with no top file counts beside one that has it, as `pillar/base` does beside `pillar/prod`.
    const withTops = new Set(
      tree.pillarRoots.filter((root) => tree.has(posix.join(root, "top.sls"))).map(posix.dirname),
    );
    const byKey = new Map<string, string[]>();
    for (const path of tree.paths) {
      const root = path.endsWith(".sls") ? tree.pillarRootOf(path) : undefined;
      if (root === undefined || !withTops.has(posix.dirname(root)) || tree.roleOf(path) !== "pillar")
        continue;
      for (const key of new Set(
        searchableText(tree, path).match(/(?<=^\ufeff?["']?)[^\s"':#{]+(?=["']?:)/gm),
      ))
        addTo(byKey, key, path);
    }
    return byKey;
  });
}
