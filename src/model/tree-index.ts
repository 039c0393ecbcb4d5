import { addTo, groupBy, memoized, once } from "../base/maps.ts";
import { searchableText } from "../salt/files.ts";
import { GAP } from "../salt/globs.ts";
import { looksLikeJinja } from "../salt/paths.ts";
import type { Answer } from "./answer.ts";
import type { Fetch } from "./references/fetches.ts";
import { LoadGraph } from "./references/load-graph.ts";
import { filesNamedBy } from "./references/named-files.ts";
import type { Prefilters } from "./references/prefilters.ts";
import type { Use } from "./references/uses.ts";
import { entryAt, mayRefer } from "./render/entries.ts";
import type { Render, Variant } from "./render/render.ts";
import { Runs } from "./runs/runs.ts";
import { Arguments } from "./states/arguments.ts";
import { StateIndex } from "./states/state-index.ts";
import type { State } from "./states/states.ts";
import { type Table, tablesOfFiles, tablesOver } from "./tables.ts";
import { SlsNames } from "./tree/sls-names.ts";
import type { Summaries } from "./tree/summaries.ts";
import type { SaltTree } from "./tree/tree.ts";
import type { DataNode } from "./values/node.ts";
import type { Site } from "./values/text.ts";
import type { KeyShape, PillarLookup } from "./values/value.ts";

const KEY_WITH_COLON = /(?<=^["']?)[\w.-]+(?::[\w.-]+)+(?=["']?:(?:\s|$))/gm;

/** A pillar `include` with `defaults`, or a call that is given the URL of an SLS. */
const handsVariables = ({ via, name, node, inPillar }: Use): boolean =>
  via === "include"
    ? inPillar && Boolean(node?.key)
    : (via === "url" || via === "source") && name.text.endsWith(".sls");

/** What one snapshot of a tree means. Everything is worked out when it is first asked for, and once. */
export class TreeIndex {
  /** @internal */
  readonly arguments: Arguments;
  /** @internal */
  readonly slsNames: SlsNames;
  /** @internal */
  readonly loads: LoadGraph;
  /** @internal */
  readonly runs: Runs;
  /** @internal */
  readonly states: StateIndex;
  /** @internal The SLS files that something hands variables to. */
  readonly handedVariables: Table<Use>;
  /** @internal Whether an SLS has states that cannot be seen: it is in Python, or broken. */
  readonly hasUnreadStates: (path: string) => boolean;
  /** @internal The top-level keys such as `a:b` in the SLS files, templates and YAML files. */
  readonly keysWithColons: () => readonly string[];
  /** @internal Whether the model can read the states of an SLS. */
  readonly isRead: (path: string) => boolean;
  /** @internal What the states of an SLS have as an ID, a name or a `name` that does not count, with any gaps. */
  readonly labelsIn: (path: string) => readonly string[];
  readonly #tree: SaltTree;

  /** @internal */
  constructor(tree: SaltTree, summaries: Summaries, unchanged: (path: string) => Render | undefined) {
    const loads = new LoadGraph(tree, summaries, unchanged, (path) => this.runs.isNamed(path));
    this.#tree = tree;
    this.loads = loads;
    this.slsNames = new SlsNames(tree, loads.slsTables);
    this.runs = new Runs(tree, loads, this.slsNames);
    const table = tree.isForChecking
      ? tablesOfFiles(tree.queries, loads.entryPaths, loads.renderer.of)
      : tablesOver(loads.all);
    this.states = new StateIndex(tree, table, this.runs, tree.queries);
    this.handedVariables = table("handed variables", ({ uses }, add) => {
      for (const use of uses.filter(handsVariables))
        for (const path of this.filesOf(use).certain) add(path, use);
    });
    this.isRead = tree.queries.define(
      "is read",
      (path) => loads.isReadable(path) && entryAt(tree, path).kind === "states",
    );
    this.labelsIn = tree.queries.define("labels in", (path) => {
      const states = this.isRead(path) ? loads.renderer.of(path).states : [];
      const values = states.flatMap((state) =>
        [state.id ?? [], ...state.names, ...state.args("name").flatMap(({ scalars }) => scalars)].flat(),
      );
      return [...new Set(values.flatMap(({ texts }) => texts.map(({ text }) => text)))];
    });
    this.hasUnreadStates = tree.queries.define(
      "has unread states",
      (path) => tree.roleOf(path) === "other" || loads.renderer.of(path).trace.blindSpots.length > 0,
    );
    const withColons = tree.queries.define("keys with colons", () =>
      tree.paths
        .filter((path) => looksLikeJinja(path) || /\.ya?ml$/.test(path))
        .flatMap((path) => searchableText(tree, path).match(KEY_WITH_COLON) ?? []),
    );
    this.keysWithColons = () => withColons("");
    this.arguments = new Arguments(tree, this);
  }

  /** @internal */
  get prefilters(): Prefilters {
    return this.loads.prefilters;
  }

  /** @internal Every render that Salt may make of the tree. */
  get renders(): readonly Render[] {
    return this.loads.all();
  }

  /** @internal The renders of SLS files that a file takes part in. */
  rendersOf(path: string): Render[] {
    return this.loads.rendersOf(path);
  }

  /** @internal As `rendersOf`, with those of templates and of macros that nothing calls. It renders the whole tree. */
  rendersWith(path: string): readonly Render[] {
    return this.#rendersByFile().get(path) ?? [];
  }

  readonly #rendersByFile = once(() => {
    const byFile = new Map<string, Render[]>();
    for (const render of this.renders) for (const path of render.trace.files) addTo(byFile, path, render);
    return byFile;
  });

  /** @internal Renders an entry again, in another way. */
  rerender({ entry }: Render, variant: Variant): Render {
    return this.loads.renderer.render(entry, variant);
  }

  /** @internal As `states`, for only the renders that have a file whose text matches. It spares rendering the rest. */
  readonly statesNear = memoized((mention: RegExp) => {
    const renders = [...new Set(this.#tree.search(mention).flatMap((path) => this.rendersOf(path)))];
    return new StateIndex(
      this.#tree,
      tablesOver(() => renders),
      this.runs,
    );
  });

  /** @internal */
  get pillar(): PillarLookup {
    return this.loads.renderer.pillar;
  }

  /** @internal Whether a file's text could hold a reference. */
  mayRefer(path: string): boolean {
    return mayRefer(this.#tree, path);
  }

  /** @internal Whether Jinja rejects a file. */
  isBroken(path: string): boolean {
    return this.rendersWith(path).some(({ trace }) => trace.rejects(path));
  }

  /** The states that a call prints, with the values that Jinja gives them: one for each turn of a loop, or call of a macro. */
  statesAt(call: Pick<Site, "path" | "start">): readonly State[] {
    return this.arguments.statesAt({ path: call.path, start: call.start, parent: undefined });
  }

  /** The states that have an ID, and those whose ID Jinja could make into it. */
  statesWithId(id: string): Answer<State> {
    const complete = this.renders.every(({ entry, isWhole }) => entry.kind !== "states" || isWhole);
    return {
      certain: this.states.withId(id),
      possible: this.states.couldHaveId(id).map(({ state }) => state),
      complete,
    };
  }

  /** The references that are written in a file, as each render that it takes part in has them. */
  usesIn(path: string): readonly Use[] {
    return this.#usesByPath().get(path) ?? [];
  }

  readonly #usesByPath = once(() =>
    groupBy(
      this.renders.flatMap(({ uses }) => uses),
      ({ path }) => path,
    ),
  );

  /** The states that a reference means. A requisite on an SLS means all of that SLS's. */
  definitionsOf(use: Use): Answer<State> {
    if (use.kind === "state") {
      const answer = this.states.definitionsOf(use);
      const isOpen = (): boolean => this.runs.isInOpenRun(use.render.path, (path) => this.isRead(path));
      return {
        certain: answer.certain,
        get possible() {
          return answer.possible;
        },
        get complete() {
          return answer.complete && !isOpen();
        },
      };
    }
    const { certain, possible, complete } = this.filesOf(use);
    const statesIn = (paths: readonly string[]): State[] =>
      use.kind === "sls"
        ? paths.flatMap((path) => (this.isRead(path) ? this.loads.renderer.of(path).states : []))
        : [];
    return { certain: statesIn(certain), possible: statesIn(possible), complete };
  }

  /** The files that a reference to an SLS or a file means. A folder means all that is in it. */
  filesOf(use: Use): Answer<string> {
    if (use.kind === "state") return { certain: [], possible: [], complete: true };
    return use.kind === "sls" ? this.slsNames.filesOf(use) : filesNamedBy(this.#tree, use);
  }

  /** The references to a state. */
  usesOf(state: State): Answer<Use> {
    return this.states.usesOf(state);
  }

  /** The references to a file: what applies, includes, imports, renders or copies it. */
  loadersOf(path: string): Answer<Use> {
    const { certain, complete } = this.#fileUses();
    return { certain: certain.get(path) ?? [], possible: this.#possibleLoaders(path), complete };
  }

  readonly #fileUses = once(() => {
    const certain = new Map<string, Use[]>();
    const uses = this.renders.flatMap((render) => render.uses.filter(({ kind }) => kind !== "state"));
    for (const use of uses) for (const path of this.filesOf(use).certain) addTo(certain, path, use);
    const open = uses.filter(({ name }) => name.text.includes(GAP));
    // The sets for SLS names are shared, since one that is all Jinja fits every file.
    const filesOf = (use: Use): readonly ReadonlySet<string>[] =>
      use.kind === "sls" ? this.slsNames.possibleFilesOf(use) : [new Set(this.filesOf(use).possible)];
    return {
      certain,
      open: open.map((use) => ({ use, files: filesOf(use) })),
      complete: open.every(({ name }) => !name.text.endsWith(GAP)),
    };
  });

  readonly #possibleLoaders = memoized((path: string) =>
    this.#fileUses().open.flatMap(({ use, files }) => (files.some((each) => each.has(path)) ? use : [])),
  );

  /** @internal The states that have a file as their source. */
  fetchesOf(path: string): readonly Fetch[] {
    return this.loads.fetchesOf(path);
  }

  /** Whether a state copies a file to minions as it is. */
  isCopied(path: string): boolean {
    return this.loads.isCopied(path);
  }

  /** Whether Jinja renders a file: an SLS, a template, what those load, or a file that is named as Jinja's and not copied. */
  isRendered(path: string): boolean {
    return path.endsWith(".sls") ? this.#tree.renderersOf(path).jinja : this.loads.isRendered(path);
  }

  /** @internal Whether what a file prints reaches a minion as text: as a state's source, or inside a scalar. */
  printsText(path: string): boolean {
    const isInScalar = ({ trace }: Render): boolean =>
      trace.loads.some(({ isText, files }) => isText && files.includes(path));
    return (
      this.loads.slsLoadersOf(path).some(isInScalar) ||
      this.loads.isCopied(path) ||
      this.loads.isTemplate(path)
    );
  }

  /** Where the tree's own pillar sets a key such as `a:b`. */
  pillarDefinitionsOf(key: string): Answer<DataNode> {
    return { certain: this.loads.renderer.pillarNodes(key.split(":")), possible: [], complete: false };
  }

  /** Where Jinja looks up a key of pillar or of the grains, such as `a:b`. */
  readsOf(kind: "pillar" | "grains", key: string): Answer<Site> {
    const parts = key.split(":");
    const fits = ({ kind: own, path }: KeyShape): boolean =>
      own === kind &&
      path.length === parts.length &&
      path.every((part, index) => part === undefined || part === parts[index]);
    const reads = [...new Set(this.renders.flatMap(({ trace }) => trace.parts))].flatMap(({ keys }) =>
      keys.filter((read) => fits(read.key)),
    );
    const distinct = (some: typeof reads): Site[] => [
      ...new Map(
        some.map(({ path, start, end }) => [`${path}:${start}:${end}`, { path, start, end }]),
      ).values(),
    ];
    const isSpelt = (read: (typeof reads)[number]): boolean => !read.key.path.includes(undefined);
    return {
      certain: distinct(reads.filter(isSpelt)),
      possible: distinct(reads.filter((read) => !isSpelt(read))),
      complete: false,
    };
  }
}
