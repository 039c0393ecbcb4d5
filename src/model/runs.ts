import { addTo, closure, groupBy, memoized, NONE, once } from "../base/maps.ts";
import type { Queries } from "../base/queries.ts";
import type { Context } from "../document/context.ts";
import { canCoexist, covers } from "../document/logic.ts";
import { overlap, widenGlob } from "../salt/globs.ts";
import type { LoadGraph } from "./load-graph.ts";
import type { DataNode } from "./node.ts";
import type { Render } from "./render.ts";
import type { SlsNames } from "./sls-names.ts";
import { type Table, tablesOfFiles } from "./tables.ts";
import type { Use } from "./uses.ts";

/** What brings SLS files into a run: an SLS, by its path, or one target of a top file. */
type Source = string | DataNode;

const sourceOf = ({ matcher, render }: Use): Source => matcher ?? render.path;
const contextsOf = ({ node }: Use): Context[] => (node ? [node.context] : []);

/** Whether one of some entries of a source is printed wherever `given` is. One with several texts gives a minion only one. */
const alwaysPrints = (entries: readonly Use[], given: readonly Context[]): boolean =>
  covers(entries.filter(({ at, isDead }) => !isDead && at.texts.length === 1).flatMap(contextsOf), ...given);

const bringsIn = ({ via }: Use): boolean => via === "include" || via === "top";

/** What a source brings in. It is open if some of that is not in the tree, or cannot be seen. */
interface Brought {
  readonly files: readonly string[];
  readonly isOpen: boolean;
}

/** What brings an SLS in, as plain data, so that most questions about runs need no render. */
interface Bringers {
  readonly includers: readonly string[];
  /** `index` is a target's place among those of its top file. */
  readonly targets: readonly { top: string; index: number; isForAll: boolean }[];
}

/** Which SLS files are applied together, by `include` and by top files. */
export class Runs {
  readonly #names: SlsNames;
  /** For each SLS, the entries that bring it in. */
  readonly #entries: Table<Use>;
  /** The entries of top files, by the file in which their target is written. */
  readonly #topEntries: Table<Use>;
  readonly #bringers: (path: string) => Bringers;
  readonly #broughtBySls: (path: string) => Brought;
  /** The SLS files that an entry whose name is known only in part could bring in. */
  readonly #possible: () => ReadonlySet<string>;

  constructor(queries: Queries, loads: LoadGraph, names: SlsNames) {
    const paths = (): string[] => [...loads.everySls(), ...loads.topPaths()];
    const table = tablesOfFiles(queries, paths, loads.renderer.of);
    this.#names = names;
    this.#entries = table("entries", ({ uses }, add) => {
      for (const use of uses.filter(bringsIn)) for (const file of names.filesOf(use).certain) add(file, use);
    });
    this.#topEntries = table("top entries", ({ uses }, add) => {
      for (const use of uses.filter(bringsIn)) if (use.matcher) add(use.matcher.path, use);
    });
    this.#bringers = queries.define("bringers", (path) => {
      const entries = this.#entries.get(path);
      return {
        includers: entries.flatMap(({ matcher, render }) => (matcher ? [] : render.path)),
        targets: entries.flatMap(({ matcher, render }) =>
          matcher
            ? {
                top: render.path,
                index: this.#placesIn(render).get(matcher) ?? -1,
                isForAll: matcher.name === "*",
              }
            : [],
        ),
      };
    });
    this.#broughtBySls = queries.define("brought in", (path) => {
      if (!path.endsWith(".top") && !loads.isReadable(path)) return { files: [], isOpen: false };
      const { uses, isWhole } = loads.renderer.of(path);
      const { files, isOpen } = this.#broughtByEntries(uses.filter((use) => bringsIn(use) && !use.matcher));
      return { files, isOpen: isOpen || !isWhole };
    });
    const partial = table<Use>("partial entries", ({ uses }, add) => {
      for (const use of uses.filter(bringsIn)) if (!names.filesOf(use).complete) add("", use);
    });
    const possible = queries.define("possibly brought in", () => {
      const sets = new Set(partial.get("").flatMap((use) => names.possibleFilesOf(use)));
      return [...new Set([...sets].flatMap((files) => [...files]))];
    });
    this.#possible = once(() => new Set(possible("")));
  }

  #broughtByEntries(entries: readonly Use[]): Brought {
    const answers = entries.map((use) => this.#names.filesOf(use));
    return {
      files: answers.flatMap(({ certain }) => certain),
      isOpen: answers.some(({ certain, complete }) => !complete || certain.length === 0),
    };
  }

  readonly #targetsIn = memoized((path: string) =>
    groupBy(this.#topEntries.get(path), ({ matcher }) => matcher),
  );

  #entriesUnder(target: DataNode): readonly Use[] {
    return this.#targetsIn(target.path).get(target) ?? NONE;
  }

  readonly #broughtBy = memoized(
    (source: Source): Brought =>
      typeof source === "string"
        ? this.#broughtBySls(source)
        : this.#broughtByEntries(this.#entriesUnder(source)),
  );

  #topOf(target: DataNode): Render | undefined {
    return this.#entriesUnder(target)[0]?.render;
  }

  /** The targets of a top file that have entries. */
  readonly #targetsOfTop = memoized((top: Render | undefined): DataNode[] => [
    ...new Set(top?.uses.filter(bringsIn).flatMap(({ matcher }) => matcher ?? [])),
  ]);

  readonly #placesIn = memoized(
    (top: Render) => new Map(this.#targetsOfTop(top).map((target, index) => [target, index])),
  );

  /** Whether an `include` or a top file names an SLS. */
  isNamed(path: string): boolean {
    return this.#entries.has(path);
  }

  /** An SLS, with all that it includes. */
  below(source: Source): Set<string> {
    return this.#below([source]);
  }

  #below(sources: readonly Source[]): Set<string> {
    const starts = sources.flatMap((each) => (typeof each === "string" ? each : this.#broughtBy(each).files));
    return closure(starts, (each) => this.#broughtBySls(each).files);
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
  readonly includersOf = memoized(
    (path: string): ReadonlySet<string> => closure([path], (each) => this.#bringers(each).includers),
  );

  /** Whether `outer` is `inner`, or includes it. */
  includes(outer: Source, inner: string): boolean {
    return typeof outer === "string" ? this.includersOf(inner).has(outer) : this.#above(inner).has(outer);
  }

  readonly #targetsAbove = memoized((path: string) => {
    const all = [...this.includersOf(path)].flatMap((each) => this.#bringers(each).targets);
    return [...new Map(all.map((target) => [`${target.index} ${target.top}`, target])).values()];
  });

  /** Whether some SLS or some target of a top file applies both, counting what `'*'` gives every minion. */
  together(a: string, b: string): boolean {
    const [ofA, ofB] = [this.includersOf(a), this.includersOf(b)];
    const [few, many] = ofA.size < ofB.size ? [ofA, ofB] : [ofB, ofA];
    for (const source of few) if (many.has(source)) return true;
    return this.#targetsAbove(a).some((mine) =>
      this.#targetsAbove(b).some(
        (theirs) =>
          mine.top === theirs.top && (mine.index === theirs.index || mine.isForAll || theirs.isForAll),
      ),
    );
  }

  /** Whether every minion that one target picks gets the other's SLS files. */
  #implies(target: DataNode, other: DataNode): boolean {
    return target === other || (other.name === "*" && this.#topOf(other) === this.#topOf(target));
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
    return typeof source === "string" ? this.#entries.get(source) : NONE;
  }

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
    const mine = this.targetsOf(path);
    const targets = [...new Set(mine.map((own) => this.#topOf(own)))]
      .flatMap(this.#targetsOfTop)
      .filter((other) => mine.some((own) => this.#implies(own, other) || this.#implies(other, own)));
    return this.#below([...this.#above(path), ...targets]);
  }

  /** Whether an include or a top file entry whose name is known only in part could bring an SLS in. */
  mayBeInOtherRuns(path: string): boolean {
    return [...this.includersOf(path)].some((source) => this.#possible().has(source));
  }

  /** Whether some run that applies an SLS may have states that the tree does not show. */
  isInOpenRun(path: string, isRead: (path: string) => boolean): boolean {
    return [...this.#above(path)].some((source) =>
      typeof source === "string"
        ? [...this.below(source)].some((each) => this.#broughtBySls(each).isOpen || !isRead(each))
        : this.isOpen(source, isRead),
    );
  }

  /** Whether a minion that a target picks may get SLS files that the tree does not show. */
  isOpen(target: DataNode, isRead: (path: string) => boolean): boolean {
    const top = this.#topOf(target);
    const implied = this.#targetsOfTop(top).filter((other) => this.#implies(target, other));
    const isOpenFile = (path: string): boolean => this.#broughtBySls(path).isOpen || !isRead(path);
    return (
      (top !== undefined && this.#broughtBySls(top.path).isOpen) ||
      implied.some((each) => this.#broughtBy(each).isOpen || [...this.below(each)].some(isOpenFile))
    );
  }
}
