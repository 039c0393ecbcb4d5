import { addTo, memoized, once } from "../base/maps.ts";
import { searchableText } from "../salt/files.ts";
import { isReadableSls, otherReferringFiles } from "./entries.ts";
import { type Fetch, fetchesIn } from "./fetches.ts";
import type { DataNode } from "./node.ts";
import { Prefilters } from "./prefilters.ts";
import type { Render } from "./render.ts";
import { Renderer } from "./renderer.ts";
import type { Summaries } from "./summaries.ts";
import { siteKey } from "./text.ts";
import type { SaltTree } from "./tree.ts";

const JINJA_EXTENSION = /\.(?:jinja2?|j2)$/;

/** Who loads each file, and so which renders it takes part in. A question about one file renders only its likely loaders. */
export class LoadGraph {
  readonly renderer: Renderer;
  readonly prefilters: Prefilters;
  readonly #tree: SaltTree;
  /** Whether an `include` or a top file names an SLS. */
  readonly #isApplied: (path: string) => boolean;
  readonly #fetches = new Map<string, Fetch[]>();
  readonly #fetchers = new Set<Render>();
  /** The groups of a prefilter whose SLS files are rendered, with all that could load the others in them. */
  readonly #searched = new Set<readonly string[]>();

  constructor(
    tree: SaltTree,
    summaries: Summaries,
    unchanged: (path: string) => Render | undefined,
    isApplied: (path: string) => boolean,
  ) {
    this.#tree = tree;
    this.#isApplied = isApplied;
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
  }

  /** Renders each SLS that is in one of these groups, or that could load a file in one. */
  #search(groups: readonly (readonly string[])[]): void {
    const pending = [...groups];
    for (let group = pending.pop(); group; group = pending.pop()) {
      if (this.#searched.has(group)) continue;
      this.#searched.add(group);
      for (const path of group) {
        if (isReadableSls(this.#tree, path)) this.#noteFetches(this.renderer.of(path));
        pending.push(...this.prefilters.loaders(path));
      }
    }
  }

  #noteFetches(render: Render): void {
    if (!this.#fetchers.has(render) && this.#fetchers.add(render)) this.#unread.push(render);
  }

  readonly #unread: Render[] = [];

  /** The renders of the SLS files that import or include a file with Jinja, directly or not. */
  slsLoadersOf(path: string): Render[] {
    if (!this.#isWhole) this.#search(this.prefilters.loaders(path));
    return this.renderer.loadersSoFar(path).filter((render) => render.path.endsWith(".sls"));
  }

  /** Whether some SLS that `accept` takes loads a file. It stops at the first, and tries the nearest first. */
  isLoadedBy(path: string, accept: (render: Render) => boolean): boolean {
    const isFound = (): boolean =>
      this.renderer.loadersSoFar(path).some((render) => render.path.endsWith(".sls") && accept(render));
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    for (const near of this.#isWhole ? [] : this.prefilters.loaders(path).flat()) {
      if (!near.startsWith(folder) || !isReadableSls(this.#tree, near)) continue;
      if (isFound()) return true;
      this.renderer.of(near);
    }
    return isFound() || this.slsLoadersOf(path).some(accept);
  }

  /** Whether an SLS is rendered for its own sake. One that Jinja loads is taken for a fragment, unless something applies it. */
  isEntry(path: string): boolean {
    return isReadableSls(this.#tree, path) && (this.slsLoadersOf(path).length === 0 || this.#isApplied(path));
  }

  /** The renders of SLS files that a file takes part in, its own among them. */
  rendersOf(path: string): Render[] {
    const others = this.slsLoadersOf(path).filter((render) => this.isEntry(render.path));
    return this.isEntry(path) ? [this.renderer.of(path), ...others] : others;
  }

  /** The states that have a file as their source. */
  fetchesOf(path: string): Fetch[] {
    if (!this.#isWhole) this.#search(this.prefilters.fetchers(path));
    for (const render of this.#unread.splice(0))
      for (const fetch of fetchesIn(render, this.#tree)) addTo(this.#fetches, fetch.path, fetch);
    return this.#fetches.get(path) ?? [];
  }

  /** Whether a state copies a file to minions as it is, so that every byte of it counts. */
  isCopied(path: string): boolean {
    return this.fetchesOf(path).some(({ isJinja, isGuess }) => isJinja === false && !isGuess);
  }

  isTemplate(path: string): boolean {
    return this.fetchesOf(path).some(({ isJinja, isGuess }) => isJinja && !(isGuess && this.isCopied(path)));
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

  #isWhole = false;

  /** Every SLS file's own render, those of fragments too. */
  readonly everySls = once((): Render[] => {
    const renders = this.#tree.paths
      .filter((path) => path.endsWith(".sls") && isReadableSls(this.#tree, path))
      .map((path) => this.renderer.of(path));
    for (const render of renders) this.#noteFetches(render);
    this.#isWhole = true;
    return renders;
  });

  /** The renders of the files that are named as Jinja's or that states render, unless an SLS only loads them. */
  readonly #templates = once((): Render[] => {
    this.everySls();
    const isOwn = (path: string): boolean =>
      this.isTemplate(path) ||
      (JINJA_EXTENSION.test(path) && !this.isCopied(path) && this.slsLoadersOf(path).length === 0);
    const hasTags = (path: string): boolean => /\{[{%]/.test(searchableText(this.#tree, path));
    return this.#tree.paths
      .filter((path) => !path.endsWith(".sls") && isOwn(path) && hasTags(path))
      .map((path) => this.renderer.of(path));
  });

  /** Whether Jinja renders a file other than an SLS: it is a template, something loads it, or it is named as Jinja's and not copied. */
  isRendered(path: string): boolean {
    if (
      (JINJA_EXTENSION.test(path) && !this.isCopied(path)) ||
      this.isTemplate(path) ||
      this.slsLoadersOf(path).length > 0
    )
      return true;
    const templates = this.#templates();
    return this.renderer.loadersSoFar(path).some((render) => templates.includes(render));
  }

  /** Every render that Salt may make of the tree, and one for each macro that none of those calls. */
  readonly all = once((): Render[] => {
    const sls = this.everySls().filter(({ path }) => this.isEntry(path));
    if (this.#tree.isForChecking) {
      const others = this.#tree.paths.filter(
        (path) => path.endsWith(".top") || (!path.endsWith(".sls") && this.isTemplate(path)),
      );
      return [...sls, ...others.map((path) => this.renderer.of(path))];
    }
    const unloaded = otherReferringFiles(this.#tree).filter((path) => this.slsLoadersOf(path).length === 0);
    const others = [...new Set([...this.#templates(), ...unloaded.map((path) => this.renderer.of(path))])];
    const own = [
      ...sls,
      ...others.filter(({ path }) => this.isTemplate(path) || this.renderer.loadersSoFar(path).length === 0),
    ];
    const called = new Set(own.flatMap(({ trace }) => [...trace.macros.called]));
    const uncalled = own.flatMap(({ entry, trace }) =>
      [...trace.macros.defined.values()].flatMap(({ path, start }) => {
        if (called.has(siteKey({ path, start }))) return [];
        called.add(siteKey({ path, start }));
        return this.renderer.render({ ...entry, path, location: this.#tree.locationOf(path), macro: start });
      }),
    );
    return [...own, ...uncalled];
  });
}
