import { addTo, closure, memoized, once } from "../base/maps.ts";
import type { Context } from "../document/context.ts";
import { canCoexist, covers } from "../document/logic.ts";
import { overlap, widenGlob } from "../salt/globs.ts";
import type { DataNode } from "./node.ts";
import type { Render } from "./render.ts";
import type { SlsNames } from "./sls-names.ts";
import type { Use } from "./uses.ts";

/** What brings SLS files into a run: an SLS, by its path, or one target of a top file. */
type Source = string | DataNode;

const sourceOf = ({ matcher, render }: Use): Source => matcher ?? render.path;
const contextsOf = ({ node }: Use): Context[] => (node ? [node.context] : []);

/** Whether one of some entries of a source is printed wherever `given` is. One with several texts gives a minion only one. */
const alwaysPrints = (entries: readonly Use[], given: readonly Context[]): boolean =>
  covers(entries.filter(({ at, isDead }) => !isDead && at.texts.length === 1).flatMap(contextsOf), ...given);

/** Which SLS files are applied together, by `include` and by top files. */
export class Runs {
  readonly #includes = new Map<Source, string[]>();
  /** For each SLS, the entries that bring it in. */
  readonly #entries = new Map<string, Use[]>();
  /** The sources that bring in something which the tree does not show. */
  readonly #open = new Set<Source>();
  readonly #topOf = new Map<DataNode, Render>();
  readonly #possible: () => ReadonlySet<string>;

  constructor(renders: readonly Render[], names: SlsNames) {
    const partial: Use[] = [];
    this.#possible = once(
      () =>
        new Set(
          [...new Set(partial.flatMap((use) => names.possibleFilesOf(use)))].flatMap((files) => [...files]),
        ),
    );
    for (const render of renders) {
      const { entry, uses, path } = render;
      if (entry.macro !== undefined) continue;
      if (!render.isWhole) this.#open.add(path);
      for (const use of uses) {
        if (use.via !== "include" && use.via !== "top") continue;
        const source = sourceOf(use);
        const { certain, complete } = names.filesOf(use);
        if (use.matcher) this.#topOf.set(use.matcher, render);
        if (!complete) partial.push(use);
        if (!complete || certain.length === 0) this.#open.add(source);
        for (const file of certain) {
          addTo(this.#includes, source, file);
          addTo(this.#entries, file, use);
        }
      }
    }
  }

  /** Whether an `include` or a top file names an SLS. */
  isNamed(path: string): boolean {
    return this.#entries.has(path);
  }

  /** An SLS, with all that it includes. */
  below(source: Source): Set<string> {
    const starts = typeof source === "string" ? [source] : (this.#includes.get(source) ?? []);
    return closure(starts, (each) => this.#includes.get(each));
  }

  /** An SLS, with all that brings it in. */
  readonly #above = memoized((path: string) =>
    closure<Source>([path], (each) => this.#entriesOf(each).map(sourceOf)),
  );

  /** The targets of top files that bring an SLS in. */
  readonly targetsOf = memoized((path: string): DataNode[] =>
    [...this.#above(path)].filter((each) => typeof each !== "string"),
  );

  /** Whether `outer` is `inner`, or includes it. */
  includes(outer: Source, inner: string): boolean {
    return this.#above(inner).has(outer);
  }

  /** Whether some SLS or some target of a top file applies both, counting what `'*'` gives every minion. */
  together(a: string, b: string): boolean {
    const [few, many] = [this.#above(a), this.#above(b)].sort((x, y) => x.size - y.size) as [
      Set<Source>,
      Set<Source>,
    ];
    for (const source of few) if (many.has(source)) return true;
    return this.targetsOf(a).some((mine) =>
      this.targetsOf(b).some((theirs) => this.#implies(mine, theirs) || this.#implies(theirs, mine)),
    );
  }

  /** Whether every minion that one target picks gets the other's SLS files. */
  #implies(target: DataNode, other: DataNode): boolean {
    return target === other || (other.name === "*" && this.#topOf.get(other) === this.#topOf.get(target));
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
    return (typeof source === "string" && this.#entries.get(source)) || [];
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
    const targets = [...this.#topOf.keys()].filter((other) =>
      mine.some((own) => this.#implies(own, other) || this.#implies(other, own)),
    );
    const starts = [...this.#above(path), ...targets].flatMap((source) =>
      typeof source === "string" ? source : (this.#includes.get(source) ?? []),
    );
    return closure(starts, (each) => this.#includes.get(each));
  }

  /** Whether an include or a top file entry whose name is known only in part could bring an SLS in. */
  mayBeInOtherRuns(path: string): boolean {
    return [...this.#above(path)].some(
      (source) => typeof source === "string" && this.#possible().has(source),
    );
  }

  /** Whether some run that applies an SLS may have states that the tree does not show. */
  isInOpenRun(path: string, isRead: (path: string) => boolean): boolean {
    return [...this.#above(path)].some((source) =>
      typeof source === "string"
        ? [...this.below(source)].some((each) => this.#open.has(each) || !isRead(each))
        : this.isOpen(source, isRead),
    );
  }

  /** Whether a minion that a target picks may get SLS files that the tree does not show. */
  isOpen(target: DataNode, isRead: (path: string) => boolean): boolean {
    const implied = [...this.#topOf.keys()].filter((other) => this.#implies(target, other));
    const isOpenFile = (path: string): boolean => this.#open.has(path) || !isRead(path);
    return (
      this.#open.has(this.#topOf.get(target)?.path ?? "") ||
      implied.some((each) => this.#open.has(each) || [...this.below(each)].some(isOpenFile))
    );
  }
}
