import { addTo, closure, memoized, NONE } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { canCoexist, covers } from "../../document/logic.ts";
import { overlap, widenGlob } from "../../salt/globs.ts";
import type { LoadGraph } from "../references/load-graph.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import { type Table, tablesOfFiles } from "../tables.ts";
import type { FileServer } from "../tree/file-server.ts";
import type { SlsNames } from "../tree/sls-names.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { type Brought, implies, includeItemsOf, RunGraph, type Target, targetsIn } from "./run-graph.ts";

/** What brings SLS files into a run: an SLS, by its path, or one target of a top file. */
type Source = string | DataNode;

const sourceOf = ({ matcher, render }: Use): Source => matcher ?? render.path;
const contextsOf = ({ node }: Use): Context[] => (node ? [node.context] : []);

/** Whether one of some entries of a source is printed wherever `given` is. One with several texts gives a minion only one. */
const alwaysPrints = (entries: readonly Use[], given: readonly Context[]): boolean =>
  covers(entries.filter(({ at, isDead }) => !isDead && at.texts.length === 1).flatMap(contextsOf), ...given);

/** Which SLS files are applied together, by `include` and by top files, and under which conditions. */
export class Runs {
  readonly #graph: RunGraph;
  readonly #fileServer: FileServer;
  readonly #loads: LoadGraph;
  readonly #names: SlsNames;
  /** The top files, by each file in which one of their targets is written. */
  readonly #tops: Table<Render>;

  constructor({ queries, fileServer }: SaltTree, loads: LoadGraph, names: SlsNames) {
    this.#graph = new RunGraph(queries, loads, names);
    this.#fileServer = fileServer;
    this.#loads = loads;
    this.#names = names;
    const paths = (): string[] => [...loads.everySls(), ...loads.topPaths()];
    this.#tops = tablesOfFiles(
      queries,
      paths,
      loads.renderer.of,
    )("top files", (render, add) => {
      for (const path of new Set(targetsIn(render).map(({ path }) => path))) add(path, render);
    });
  }

  /** The targets that are written in a file, as the graph knows them. */
  readonly #targetsAt = memoized(
    (path: string) =>
      new Map(
        this.#tops.get(path).flatMap((top) => {
          const { targets } = this.#graph.edgesOf(top.path);
          return targetsIn(top).map((node, index) => [node, targets[index]] as const);
        }),
      ),
  );

  #inGraph(target: DataNode): (Target & Brought) | undefined {
    return this.#targetsAt(target.path).get(target);
  }

  /** Whether an `include` or a top file names an SLS. */
  isNamed(path: string): boolean {
    return this.#graph.parentsOf(path).length > 0;
  }

  /** Whether an `include` names an SLS with its environment, and so gets it whatever overlays it elsewhere. */
  isIncludedWithEnvironment(path: string): boolean {
    return this.#entriesOf(path).some(({ matcher, environment }) => !matcher && environment !== undefined);
  }

  /** An SLS, with all that it includes. */
  below(source: Source): Set<string> {
    return this.#graph.below(typeof source === "string" ? [source] : (this.#inGraph(source)?.files ?? NONE));
  }

  /** An SLS, with all that brings it in. */
  readonly #above = memoized((path: string) =>
    closure<Source>([path], (each) => this.#entriesOf(each).map(sourceOf)),
  );

  /** The targets of top files that bring an SLS in. */
  readonly targetsOf = memoized((path: string): DataNode[] =>
    [...this.#above(path)].filter((each) => typeof each !== "string"),
  );

  /** An SLS, with the others that include it. */
  includersOf(path: string): ReadonlySet<string> {
    return this.#graph.includersOf(path);
  }

  /** Whether `outer` is `inner`, or includes it. */
  includes(outer: Source, inner: string): boolean {
    return typeof outer === "string" ? this.includersOf(inner).has(outer) : this.#above(inner).has(outer);
  }

  /** Whether some SLS or some target of a top file applies both, counting what `'*'` gives every minion. */
  together(a: string, b: string): boolean {
    return this.#graph.together(a, b) && !this.#fileServer.excludeEachOther(a, b);
  }

  /** Whether no environment serves both, as with a file and the one that overlays it. */
  areTwins(a: string, b: string): boolean {
    return this.#fileServer.excludeEachOther(a, b);
  }

  /** Whether they are twins, and the top files give no minion both from two environments. */
  areNeverTogether(a: string, b: string): boolean {
    const mayMeet = (mine: DataNode): boolean =>
      this.targetsOf(b).some((theirs) => mine.parent !== theirs.parent && this.couldMeet(mine, theirs));
    return this.areTwins(a, b) && !this.targetsOf(a).some(mayMeet);
  }

  /** The environments of a master config in which a top file brings an SLS in, in every Jinja branch on the way. */
  environmentsApplying(path: string): string[] {
    const names = new Set(this.targetsOf(path).flatMap(({ parent }) => parent?.name ?? []));
    const isSure = ({ at, isDead, node, matcher, environment }: Use): boolean =>
      !isDead &&
      at.texts.length === 1 &&
      !node?.context.fork &&
      (matcher !== undefined || environment === undefined);
    return [...names].filter((name) => {
      const isServed = (source: Source): boolean =>
        typeof source === "string" && this.#fileServer.isServedIn(name, source, false);
      const sources = closure<Source>([path], (each) =>
        isServed(each) ? this.#entriesOf(each).filter(isSure).map(sourceOf) : [],
      );
      return [...sources].some((each) => typeof each !== "string" && each.parent?.name === name);
    });
  }

  #implies(target: DataNode, other: DataNode): boolean {
    const [mine, theirs] = [this.#inGraph(target), this.#inGraph(other)];
    return mine && theirs ? implies(mine, theirs) : target === other;
  }

  /** Whether one minion could match both. Only plain globs on the minion's ID can rule that out. */
  couldMeet(a: DataNode, b: DataNode): boolean {
    const globOf = (target: DataNode): string =>
      target.name &&
      /^[\w.*?-]+$/.test(target.name) &&
      target.items.every((item) => item.get("match").length === 0)
        ? target.name
        : "*";
    return overlap(widenGlob([globOf(a)]), widenGlob([globOf(b)]));
  }

  /** Whether every minion that a target picks gets an SLS. */
  gives(target: DataNode, path: string): boolean {
    return this.targetsOf(path).some((other) => this.#implies(target, other));
  }

  #entriesOf(source: Source): readonly Use[] {
    return typeof source === "string" ? this.#entriesNaming(source) : NONE;
  }

  readonly #entriesNaming = memoized((path: string): Use[] => {
    const files = new Set(
      this.#graph.parentsOf(path).map((each) => (typeof each === "string" ? each : each.top)),
    );
    return [...files].flatMap((file) => this.#entriesIn(file).get(path) ?? []);
  });

  /** The entries of a file's render, by each SLS that they name. */
  readonly #entriesIn = memoized((path: string) => {
    const byFile = new Map<string, Use[]>();
    for (const use of includeItemsOf(this.#loads.renderer.of(path)))
      for (const file of this.#names.filesOf(use).certain) addTo(byFile, file, use);
    return byFile;
  });

  /** The sources that bring in one of some files in every branch, and each source's entries that lead to those. */
  readonly #alwaysAbove = memoized((paths: string) => {
    const toward = new Map<Source, Use[]>();
    const sure = closure<Source>(paths.split("\0"), (each) =>
      this.#entriesOf(each).flatMap((entry) => {
        const source = sourceOf(entry);
        addTo(toward, source, entry);
        return alwaysPrints(toward.get(source) ?? [], entry.matcher ? [entry.matcher.context] : [])
          ? source
          : [];
      }),
    );
    return { sure, toward, sureTargets: [...sure].filter((each) => typeof each !== "string") };
  });

  /** Whether the runs that have `use` get one of `paths` in every Jinja branch of the includes and top files on the way. */
  alwaysGives(use: Use, paths: readonly string[]): boolean {
    const { sure, toward, sureTargets } = this.#alwaysAbove(paths.join("\0"));
    const lacks = (from: Use): boolean => {
      const source = sourceOf(from);
      if (sure.has(source) || alwaysPrints(toward.get(source) ?? [], contextsOf(from))) return false;
      return typeof source === "string" || !sureTargets.some((other) => this.#implies(source, other));
    };
    const lacking = [
      ...closure([use].filter(lacks), (each) => this.#entriesOf(sourceOf(each)).filter(lacks)),
    ];
    return this.targetsOf(use.render.path).length > 0
      ? !lacking.some(({ matcher }) => matcher)
      : lacking.length === 0;
  }

  /**
   * Whether some run always has one SLS where it has another. `given` are arms of that other. An `if` that picks
   * between the two says that they are not meant to meet, so such an entry does not count.
   */
  comesWith(always: string, other: string, ...given: readonly Context[]): boolean {
    const { sure, toward, sureTargets } = this.#alwaysAbove(always);
    const counts = (entry: Use): boolean =>
      !entry.isDead &&
      (entry.matcher !== undefined || entry.environment === undefined) &&
      entry.at.texts.length === 1 &&
      (toward.get(sourceOf(entry)) ?? []).every((rival) =>
        canCoexist(...contextsOf(rival), ...contextsOf(entry)),
      );
    const hasAlways = (source: Source, contexts: readonly Context[]): boolean =>
      sure.has(source) ||
      alwaysPrints(toward.get(source) ?? [], contexts) ||
      (typeof source !== "string" &&
        sureTargets.some(
          (target) =>
            this.#implies(source, target) &&
            target.parent === source.parent &&
            covers([target.context], source.context),
        ));
    const entries = closure(this.#entriesOf(other).filter(counts), (each) =>
      this.#entriesOf(sourceOf(each)).filter(counts),
    );
    return (
      hasAlways(other, given) || [...entries].some((entry) => hasAlways(sourceOf(entry), contextsOf(entry)))
    );
  }

  /** Every SLS that is `together` with this one. */
  companionsOf(path: string): Set<string> {
    return this.#graph.companionsOf(path);
  }

  /** Whether an include or a top file entry whose name is known only in part could bring an SLS in. */
  mayBeInOtherRuns(path: string): boolean {
    return [...this.includersOf(path)].some(this.#graph.mayBeNamed);
  }

  /** Whether some run that applies an SLS may have states that the tree does not show. */
  isInOpenRun(path: string, isRead: (path: string) => boolean): boolean {
    return this.#graph.isInOpenRun(path, isRead);
  }

  /** Whether a minion that a target picks may get SLS files that the tree does not show. */
  isOpen(target: DataNode, isRead: (path: string) => boolean): boolean {
    const known = this.#inGraph(target);
    return known !== undefined && this.#graph.isOpen(known, isRead);
  }
}
