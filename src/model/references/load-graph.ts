import { addTo, memoized, once } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { hasJinjaExtension } from "../../salt/paths.ts";
import { isReadableSls, otherReferringFiles } from "../render/entries.ts";
import type { Entry, Render } from "../render/render.ts";
import { Renderer } from "../render/renderer.ts";
import { type Table, type Tables, tablesOfFiles } from "../tables.ts";
import type { Summaries } from "../tree/summaries.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { type Fetch, fetchesIn } from "./fetches.ts";
import { Prefilters } from "./prefilters.ts";

/** Who loads each file, and so which renders it takes part in. A question about one file renders only its likely loaders. */
export class LoadGraph {
  readonly renderer: Renderer;
  readonly prefilters: Prefilters;
  readonly #tree: SaltTree;
  readonly #fetches = new Map<string, Fetch[]>();
  readonly #fetchers = new Set<Render>();
  /** The groups of a prefilter whose SLS files are rendered, with all that could load the others in them. */
  readonly #searched = new Set<readonly string[]>();
  /** Whether every SLS is rendered, or an earlier run has what each loads. Then tables answer, and not prefilters. */
  #isWhole: boolean;
  /** For tables of every SLS file's own render, those of fragments too. */
  readonly slsTables: Tables;
  readonly #loaders: Table<Render>;
  readonly #allFetches: Table<Fetch>;
  /** Whether an SLS is rendered for its own sake. One that Jinja loads is taken for a fragment, unless something applies it. */
  readonly isEntry: (path: string) => boolean;
  /** Whether a file is an SLS that Jinja renders or YAML reads. */
  readonly isReadable: (path: string) => boolean;
  readonly #fetchedAs: (path: string) => { isCopied: boolean; isTemplate: boolean };

  /** `isApplied` tells whether an `include` or a top file names an SLS. */
  constructor(
    tree: SaltTree,
    summaries: Summaries,
    unchanged: (path: string) => Render | undefined,
    isApplied: (path: string) => boolean,
  ) {
    this.#tree = tree;
    this.prefilters = new Prefilters(tree);
    this.renderer = new Renderer(
      tree,
      summaries,
      (template) => this.#contextsOf(template),
      (path) => {
        const render = unchanged(path);
        return render && this.#isGivenSame(render) ? render : undefined;
      },
    );
    const { queries } = tree;
    this.#isWhole = queries.areCached;
    this.slsTables = tablesOfFiles(queries, this.everySls, this.renderer.of);
    this.#loaders = this.slsTables("loaders", (render, add) => {
      for (const file of render.trace.files) if (file !== render.path) add(file, render);
    });
    this.#allFetches = this.slsTables("fetches", (render, add) => {
      for (const fetch of fetchesIn(render, tree)) add(fetch.path, fetch);
    });
    this.isEntry = (path) => this.isReadable(path) && (!this.#isLoaded(path) || isApplied(path));
    this.isReadable = queries.define("is readable", (path) => isReadableSls(tree, path));
    this.#fetchedAs = queries.define("fetched as", (path) => {
      const fetches = this.fetchesOf(path);
      const isCopied = fetches.some(({ isJinja, isGuess }) => isJinja === false && !isGuess);
      return {
        isCopied,
        isTemplate: fetches.some(({ isJinja, isGuess }) => isJinja && !(isGuess && isCopied)),
      };
    });
  }

  readonly topPaths = once(() => this.#tree.paths.filter((path) => path.endsWith(".top")));

  /** Renders each SLS that is in one of these groups, or that could load a file in one. */
  #search(groups: readonly (readonly string[])[]): void {
    const pending = [...groups];
    for (let group = pending.pop(); group; group = pending.pop()) {
      if (this.#searched.has(group)) continue;
      this.#searched.add(group);
      for (const path of group) {
        if (this.isReadable(path)) this.#noteFetches(this.renderer.of(path));
        pending.push(...this.prefilters.loaders(path));
      }
    }
  }

  #noteFetches(render: Render): void {
    if (!this.#fetchers.has(render) && this.#fetchers.add(render)) this.#unread.push(render);
  }

  readonly #unread: Render[] = [];

  /** The renders of the SLS files that import or include a file with Jinja, directly or not. */
  slsLoadersOf(path: string): readonly Render[] {
    if (this.#isWhole) return this.#loaders.get(path);
    this.#search(this.prefilters.loaders(path));
    return this.renderer.loadersSoFar(path).filter((render) => render.path.endsWith(".sls"));
  }

  #isLoaded(path: string): boolean {
    return this.#isWhole ? this.#loaders.has(path) : this.slsLoadersOf(path).length > 0;
  }

  /** Whether some SLS that `accept` takes loads a file. It stops at the first, and tries the nearest first. */
  isLoadedBy(path: string, accept: (render: Render) => boolean): boolean {
    if (this.#isWhole) return this.slsLoadersOf(path).some(accept);
    const isFound = (): boolean =>
      this.renderer.loadersSoFar(path).some((render) => render.path.endsWith(".sls") && accept(render));
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    for (const near of this.prefilters.loaders(path).flat()) {
      if (!near.startsWith(folder) || !this.isReadable(near)) continue;
      if (isFound()) return true;
      this.renderer.of(near);
    }
    return isFound() || this.slsLoadersOf(path).some(accept);
  }

  /** The renders of SLS files that a file takes part in, its own among them. */
  rendersOf(path: string): Render[] {
    const others = this.slsLoadersOf(path).filter((render) => this.isEntry(render.path));
    return this.isEntry(path) ? [this.renderer.of(path), ...others] : others;
  }

  /** The states that have a file as their source. */
  fetchesOf(path: string): readonly Fetch[] {
    if (this.#isWhole) return this.#allFetches.get(path);
    this.#search(this.prefilters.fetchers(path));
    for (const render of this.#unread.splice(0))
      for (const fetch of fetchesIn(render, this.#tree)) addTo(this.#fetches, fetch.path, fetch);
    return this.#fetches.get(path) ?? [];
  }

  /** Whether a state copies a file to minions as it is, so that every byte of it counts. */
  isCopied(path: string): boolean {
    return this.#fetchedAs(path).isCopied;
  }

  isTemplate(path: string): boolean {
    return this.#fetchedAs(path).isTemplate;
  }

  /** The `context` and `defaults` of the states that render a template. */
  readonly #contextsOf = memoized((template: string): DataNode[] =>
    (template.endsWith(".sls") ? [] : this.fetchesOf(template))
      .filter(({ isJinja }) => isJinja !== false)
      .flatMap(({ state }) => [...state.args("context"), ...state.args("defaults")]),
  );

  /** A template's render holds only while the same nodes give it its context. */
  #isGivenSame({ path, contexts }: Render): boolean {
    const now = contexts && this.#contextsOf(path);
    return contexts?.length === now?.length && (contexts ?? []).every((node, index) => node === now?.[index]);
  }

  /** The readable SLS files, for a question that needs them all. */
  readonly everySls = once((): string[] => {
    const paths = this.#tree.paths.filter((path) => path.endsWith(".sls") && this.isReadable(path));
    if (!this.#isWhole) for (const path of paths) this.renderer.of(path);
    this.#isWhole = true;
    return paths;
  });

  /** The files that Salt is known to render for their own sake: SLS files, top files, and the templates of states. */
  readonly entryPaths = once((): string[] => {
    const fetched = new Set(this.#allFetches.keys());
    const isOther = (path: string): boolean =>
      path.endsWith(".top") || (!path.endsWith(".sls") && fetched.has(path) && this.isTemplate(path));
    return [...this.everySls().filter(this.isEntry), ...this.#tree.paths.filter(isOther)];
  });

  /** The renders of the files that are named as Jinja's or that states render, unless an SLS only loads them. */
  readonly #templates = once((): Render[] => {
    this.everySls();
    const isOwn = (path: string): boolean =>
      this.isTemplate(path) ||
      (hasJinjaExtension(path) && !this.isCopied(path) && this.slsLoadersOf(path).length === 0);
    const hasTags = (path: string): boolean => /\{[{%]/.test(searchableText(this.#tree, path));
    return this.#tree.paths
      .filter((path) => !path.endsWith(".sls") && isOwn(path) && hasTags(path))
      .map((path) => this.renderer.of(path));
  });

  /** Whether Jinja renders a file other than an SLS: it is a template, something loads it, or it is named as Jinja's and not copied. */
  isRendered(path: string): boolean {
    if (
      (hasJinjaExtension(path) && !this.isCopied(path)) ||
      this.isTemplate(path) ||
      this.slsLoadersOf(path).length > 0
    )
      return true;
    const templates = this.#templates();
    return this.renderer.loadersSoFar(path).some((render) => templates.includes(render));
  }

  /** Every render that Salt may make of the tree, and one for each macro whose lines none of those shows. */
  readonly all = once((): Render[] => {
    if (this.#tree.isForChecking) return this.entryPaths().map(this.renderer.of);
    const sls = this.everySls().filter(this.isEntry).map(this.renderer.of);
    const unloaded = otherReferringFiles(this.#tree).filter((path) => this.slsLoadersOf(path).length === 0);
    const others = [...new Set([...this.#templates(), ...unloaded.map((path) => this.renderer.of(path))])];
    const own = [
      ...sls,
      ...others.filter(({ path }) => this.isTemplate(path) || this.renderer.loadersSoFar(path).length === 0),
    ];
    const called = new Set(own.flatMap(({ trace }) => [...trace.macros.called]));
    const unseen = new Map<string, Entry>();
    for (const { entry, trace } of own) {
      const uncalled = [...trace.macros.defined].filter(([key]) => !called.has(key));
      for (const [key, { path, start }] of [...uncalled, ...trace.macros.reworked])
        if (!unseen.has(key))
          unseen.set(key, { ...entry, path, location: this.#tree.locationOf(path), macro: start });
    }
    return [...own, ...[...unseen.values()].map((entry) => this.renderer.render(entry))];
  });
}
