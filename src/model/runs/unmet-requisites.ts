// Which requisites lack their targets when includes or top file entries come, go, or name another SLS.
import { addTo, closure, groupBy, memoized, once } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { canCoexist, covers } from "../../document/logic.ts";
import { isRequisiteKeyword, isReverse } from "../../salt/requisites.ts";
import { isFixed, plainSlsName, slsUses } from "../references/includes.ts";
import type { Use } from "../references/uses.ts";
import { type Amendment, amendmentsIn, isMissed } from "../states/amendments.ts";
import { couldBeMeantBy } from "../states/state-index.ts";
import type { State } from "../states/states.ts";
import { branchesOf } from "../states/sure-targets.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { extendedBy } from "./order.ts";

/** The SLS that each reference is to name instead, or `undefined` where it is to go. */
export type Redirects = ReadonlyMap<Use, string | undefined>;

/** An SLS that is applied alone, or one target of a top file. */
type Start = string | DataNode;

export interface UnmetRequisite {
  /** The requisite or `extend`. */
  readonly use: Use;
  /** Whether the tree shows its target among what the run loses. */
  readonly isSure: boolean;
  /** Whether the run gains an SLS that cannot be read, which may have the target. */
  readonly mayBeGiven: boolean;
  /** The run keeps a target in only some Jinja branches. Unless `isSure`, other conditions may keep the reference to those. */
  readonly isPartlyMet?: boolean;
}

const contextsOf = ({ node }: Use): Context[] => (node ? [node.context] : []);
const sourceOf = ({ matcher, render }: Use): Start => matcher ?? render.path;

/** Stands for an SLS that is not in the tree. No path starts so. */
const outside = (name: string): string => `/${plainSlsName(name)}`;

/** The files and targets that have one of some states, or an entry that leads to one, in branches that are `enough`. */
function giversOf(
  states: readonly State[],
  placesOf: (state: State) => Context[],
  entriesByFile: ReadonlyMap<Start, readonly Use[]>,
  enough: (ways: readonly Context[]) => boolean,
): Set<Start> {
  const ways = new Map<Start, Context[]>();
  const offer = (source: Start, contexts: readonly Context[]): Start[] => {
    for (const context of contexts) addTo(ways, source, context);
    return enough(ways.get(source) ?? []) ? [source] : [];
  };
  return closure(
    states.flatMap((state) => offer(state.render.path, placesOf(state))),
    (each) =>
      entriesByFile
        .get(each)
        ?.flatMap((entry) => (entry.isDead ? [] : offer(sourceOf(entry), contextsOf(entry)))),
  );
}

/** The runs of a tree, as some of their entries change. */
export class RedirectedRuns {
  readonly #tree: SaltTree;
  readonly #redirects: Redirects;
  readonly #entries: Map<Start, Use[]>;

  /** It sees later changes to `redirects`. */
  constructor(tree: SaltTree, redirects: Redirects) {
    this.#tree = tree;
    this.#redirects = redirects;
    const entries = slsUses(tree).filter(
      ({ via, render }) => ["include", "top"].includes(via) && render.entry.macro === undefined,
    );
    this.#entries = groupBy(entries, sourceOf);
  }

  /** The runs that have a redirected entry, smallest first. */
  get starts(): Start[] {
    return [...this.#entries.keys()]
      .filter((start) => this.redirectedIn(start).length > 0)
      .sort((a, b) => this.#before(a).size - this.#before(b).size);
  }

  redirectedIn(start: Start): Use[] {
    return [...this.#before(start)]
      .flatMap((each) => this.#entries.get(each) ?? [])
      .filter((use) => this.#redirects.has(use));
  }

  strandedIn(start: Start): UnmetRequisite[] {
    const before = this.#before(start);
    const after = this.#after(start);
    const touched = this.#touchedIn(start);
    const surely = (use?: Use): Set<Start> => this.#surelyAfter(start, touched, use);
    const always = once(surely);
    const losesUnread = [...before].some((each) => this.#isOpen(each) && !after.has(each));
    const mayBeGiven = [...after].some((each) => this.#isOpen(each) && !before.has(each));
    const staying = this.#readIn(after).filter((path) => before.has(path));
    const inSomeBranches = this.#branchJudge(start, before, after);
    return staying
      .flatMap(this.#needsOf)
      .flatMap((use): UnmetRequisite[] => {
        if (this.#redirects.has(use)) return [];
        const { certain, possible } = this.#homesOf(use);
        const isSure = certain.some((path) => before.has(path));
        const homes = isSure ? certain : [...certain, ...possible];
        const had = homes.filter((path) => before.has(path));
        if (use.kind === "sls" && had.length > 0 && had.every((path) => this.#isEmptied(path)))
          return [{ use, isSure, mayBeGiven: false }];
        if (had.length === 0)
          return losesUnread && use.kind === "state" && !homes.some((path) => after.has(path))
            ? [{ use, isSure, mayBeGiven }]
            : [];
        if (had.some((path) => path === use.render.path || (!touched.has(path) && after.has(path))))
          return inSomeBranches(use);
        const isIn = (run: ReadonlySet<Start>): boolean => homes.some((path) => run.has(path));
        return isIn(always()) || (isIn(after) && isIn(surely(use)))
          ? inSomeBranches(use)
          : [{ use, isSure, mayBeGiven: mayBeGiven && use.kind === "state" }];
      })
      .map((need) => (need.isPartlyMet ? { ...need, mayBeGiven } : need));
  }

  /** The files that the redirected entries of a run bring in. */
  #touchedIn(start: Start): Set<Start> {
    return closure<Start>(this.redirectedIn(start).flatMap(this.#filesOf), (each) =>
      this.#entries.get(each)?.flatMap(this.#filesOf),
    );
  }

  /** The new run, in which one of the `touched` counts only if it comes in every branch, or in each that has `use`. */
  #surelyAfter(start: Start, touched: ReadonlySet<Start>, use?: Use): Set<Start> {
    return this.#run(start, (entries) => {
      const ways = entries.flatMap((entry) => this.#filesAfter(entry).map((file) => ({ entry, file })));
      return [...groupBy(ways, ({ file }) => file)].flatMap(([file, own]) =>
        !touched.has(file) ||
        this.#isAlways(
          own.map(({ entry }) => entry),
          use,
        )
          ? file
          : [],
      );
    });
  }

  /** Makes a test for a reference that loses one target and keeps another: is that there in every branch that had the first? */
  #branchJudge(
    start: Start,
    before: ReadonlySet<Start>,
    after: ReadonlySet<Start>,
  ): (use: Use) => UnmetRequisite[] {
    const [entriesBefore, entriesAfter] = [
      once(() => this.#entriesByFile(before, this.#filesOf)),
      once(() => this.#entriesByFile(after, this.#filesAfter)),
    ];
    const entriesAbove = (path: string): Use[] => [
      ...closure(entriesBefore().get(path) ?? [], (entry) => entriesBefore().get(sourceOf(entry))),
    ];
    /** The entries that a run must print to have a file. */
    const soleEntriesAbove = (path: string): Use[] => {
      const sole = (each: Start): Use[] => {
        const entries = each === start ? [] : (entriesBefore().get(each) ?? []);
        return entries.length === 1 ? entries : [];
      };
      return [...closure(sole(path), (entry) => sole(sourceOf(entry)))];
    };
    return (use) => {
      const targets =
        use.kind === "state" && !use.isDead ? this.#targetsOf(use).filter(({ isDead }) => !isDead) : [];
      const lost = targets.filter(({ render: { path } }) => before.has(path) && !after.has(path));
      const kept = targets.filter(({ render }) => after.has(render.path));
      const verdicts = lost.flatMap((state): boolean[] => {
        const paths = [use.render.path, state.render.path];
        const entries = [use, ...paths.flatMap(entriesAbove)];
        const present = [...entries.map(sourceOf), ...this.#run(start, () => [])];
        const branches = branchesOf(state, use);
        // Where Jinja chose the old target's name too, the new one's is taken to follow the same choice.
        const placesOf = (each: State): Context[] =>
          branches.length > 0 ? branchesOf(each, use) : [each.context];
        const isForAll =
          covers(branches) &&
          entries.every((each) => covers(contextsOf(each)) && each.at.texts.length === 1) &&
          this.#isForAll(start, use);
        return placesOf(state).flatMap((branch) => {
          const given = [branch, ...[use, ...paths.flatMap(soleEntriesAbove)].flatMap(contextsOf)];
          const always = giversOf(kept, placesOf, entriesAfter(), (ways) => covers(ways, ...given));
          if (!canCoexist(...given) || present.some((each) => always.has(each))) return [];
          const ever = giversOf(
            kept,
            ({ context }) => [context],
            entriesAfter(),
            (ways) => ways.some((way) => canCoexist(way, ...given)),
          );
          return [isForAll || (use.at.texts.length === 1 && !present.some((each) => ever.has(each)))];
        });
      });
      return verdicts.length > 0
        ? [{ use, isSure: verdicts.includes(true), mayBeGiven: false, isPartlyMet: true }]
        : [];
    };
  }

  /** A top file's target is a condition too, unless it is `'*'`. */
  #isForAll(start: Start, { render }: Use): boolean {
    return typeof start === "string"
      ? this.#tree.index.runs.targetsOf(render.path).length === 0
      : start.name === "*";
  }

  #entriesByFile(run: ReadonlySet<Start>, filesOf: (entry: Use) => string[]): Map<Start, Use[]> {
    const byFile = new Map<Start, Use[]>();
    for (const entry of [...run].flatMap((each) => this.#entries.get(each) ?? []))
      for (const file of filesOf(entry)) addTo(byFile, file, entry);
    return byFile;
  }

  /**
   * The requisites that leave a run with their SLS, which put them on a state that stays: by `_in`, or under `extend`.
   * One that an arriving SLS has too does not count.
   */
  withdrawnIn(start: Start): Use[] {
    const [before, after] = [this.#before(start), this.#after(start)];
    const onlyIn = (run: ReadonlySet<Start>, other: ReadonlySet<Start>): Use[] =>
      this.#readIn(run)
        .flatMap((path) => (other.has(path) ? [] : this.#needsOf(path)))
        .filter(({ isDead }) => !isDead);
    const bearersOf = (use: Use): State[] => {
      const { via, kind, owner } = use;
      if (!isReverse(via)) return owner?.inExtend && via !== "extend" ? extendedBy(this.#tree, owner) : [];
      const { certain, possible } = this.#tree.index.definitionsOf(use);
      if (certain.length === 0) return possible.filter((state) => couldBeMeantBy(state, use));
      return kind === "sls" ? [...certain] : this.#targetsOf(use);
    };
    const kindOf = ({ via }: Use): string => via.replace(/_in$/, "");
    const arriving = groupBy(onlyIn(after, before), kindOf);
    return onlyIn(before, after).filter((use) =>
      bearersOf(use).some(
        (state) =>
          before.has(state.render.path) &&
          after.has(state.render.path) &&
          !arriving.get(kindOf(use))?.some((other) => bearersOf(other).includes(state)),
      ),
    );
  }

  /** What the SLS files that leave a run did to states that stay. What a file of the new run does too does not count. */
  amendmentsLostIn(start: Start): Amendment[] {
    const [before, after] = [this.#before(start), this.#after(start)];
    const stays = ({ render: { path } }: State): boolean => before.has(path) && after.has(path);
    const kept = this.#surelyAfter(start, this.#touchedIn(start), this.redirectedIn(start)[0]);
    const lost = this.#readIn(before)
      .flatMap((path) => (kept.has(path) ? [] : this.#amendmentsIn(path)))
      .filter((each) => isMissed(this.#tree, each, stays));
    if (lost.length === 0) return [];
    // Of two values for an argument the later wins, so one that was there all along makes up for nothing.
    const others = this.#readIn(kept).flatMap((path) =>
      this.#amendmentsIn(path).filter(({ kind }) => kind === "exclude" || !before.has(path)),
    );
    const byState = groupBy(others, ({ state }) => state);
    const keyOf = ({ kind, name, requisite }: Amendment): string => `${kind} ${name} ${requisite?.name.text}`;
    const makesUpFor = (each: Amendment, other: Amendment): boolean =>
      keyOf(other) === keyOf(each) && (each.isConditional || !other.isConditional);
    return lost.filter((each) => !byState.get(each.state)?.some((other) => makesUpFor(each, other)));
  }

  readonly #amendmentsIn = memoized((path: string) =>
    amendmentsIn(this.#tree, this.#tree.index.loads.renderer.of(path)),
  );

  /** The references, in what the redirects bring into a run, whose targets the tree has elsewhere. */
  unmetIn(start: Start): Use[] {
    return this.#unmet(this.#before(start), this.#after(start));
  }

  /** As `unmetIn`, for an SLS that joins the run. */
  unmetWith(start: Start, path: string): Use[] {
    const before = this.#before(start);
    return this.#unmet(before, new Set([...before, ...this.#before(path)]));
  }

  #unmet(before: ReadonlySet<Start>, after: ReadonlySet<Start>): Use[] {
    return this.#readIn(after)
      .flatMap((path) => (before.has(path) ? [] : this.#needsOf(path)))
      .filter((use) => {
        const { certain, possible } = this.#homesOf(use);
        const isElsewhere = certain.length > 0 && ![...certain, ...possible].some((path) => after.has(path));
        return isElsewhere && !use.isDead && !this.#redirects.has(use);
      });
  }

  readonly #isOpen = (each: Start): boolean =>
    typeof each === "string" && (!this.#tree.has(each) || !this.#tree.index.isRead(each));

  #readIn(run: ReadonlySet<Start>): string[] {
    return [...run].filter((each) => typeof each === "string").filter((path) => !this.#isOpen(path));
  }

  readonly #filesAfter = (use: Use): string[] =>
    this.#redirects.has(use) ? this.#redirected(use) : this.#filesOf(use);

  #after(start: Start): Set<Start> {
    return this.#run(start, (entries) => entries.flatMap(this.#filesAfter));
  }

  readonly #before = memoized((start: Start) =>
    this.#run(start, (entries) => entries.flatMap(this.#filesOf)),
  );

  /** A target's minions also get what `'*'` gives. */
  #run(start: Start, follow: (entries: readonly Use[]) => string[]): Set<Start> {
    const shared = typeof start === "string" ? [] : (start.parent?.get("*") ?? []);
    return closure<Start>([start, ...shared], (each) => follow(this.#entries.get(each) ?? []));
  }

  readonly #filesOf = memoized((use: Use): string[] => {
    const { index } = this.#tree;
    const { certain } = index.filesOf(use);
    return certain.length > 0 ? [...certain] : index.slsNames.namesOf(use).map(outside);
  });

  #redirected(use: Use): string[] {
    const name = this.#redirects.get(use);
    return name === undefined ? [] : [this.#tree.resolveSls(use.render.path, name) ?? outside(name)];
  }

  /** Whether one of the entries for a file is printed wherever `need` is. A redirected one is printed where it was. */
  #isAlways(entries: readonly Use[], need: Use | undefined): boolean {
    const [{ render, matcher }] = entries as [Use];
    const given = matcher ?? (render === need?.render ? need.node : undefined);
    const fixed = entries.filter((use) => !use.isDead && isFixed(this.#tree, use));
    return (
      entries.some((use) => this.#redirects.has(use)) ||
      covers(
        fixed.flatMap(({ node }) => node?.context ?? []),
        ...(given ? [given.context] : []),
      )
    );
  }

  /** From 3008 on, an `sls:` requisite fails if it finds no state there or below. */
  #isEmptied(path: string): boolean {
    const isRemoved = (use: Use): boolean =>
      this.#redirects.has(use) && this.#redirects.get(use) === undefined;
    return (
      this.#entries.get(path)?.every(isRemoved) === true &&
      this.#tree.index.loads.renderer.of(path).states.length === 0
    );
  }

  readonly #needsOf = memoized((path: string) =>
    this.#tree.index.loads.renderer
      .of(path)
      .uses.filter(({ via }) => isRequisiteKeyword(via) || via === "extend"),
  );

  /** Every SLS that could satisfy a reference, and not only the nearest. */
  readonly #homesOf = memoized((use: Use): { certain: string[]; possible: string[] } => {
    if (use.kind === "sls") return { certain: this.#filesOf(use), possible: [] };
    const { possible } = this.#tree.index.definitionsOf(use);
    return {
      certain: this.#targetsOf(use).map(({ render }) => render.path),
      possible: possible.filter((state) => couldBeMeantBy(state, use)).map(({ render }) => render.path),
    };
  });

  readonly #targetsOf = memoized((use: Use): State[] => {
    const { index } = this.#tree;
    const namesakes = index.states
      .labelled(use.name)
      .certain.filter(
        ({ module, inExtend }) => !inExtend && (use.via === "extend" || (use.module ?? module) === module),
      );
    return [...new Set([...index.definitionsOf(use).certain, ...namesakes])];
  });
}

const presentRuns = perTree((tree) => new RedirectedRuns(tree, new Map()));

/** A reference in an SLS that would name nothing once `includer` includes that: under a top file's target if it has any, or else alone. */
export function unmetByInclude(tree: SaltTree, includer: string, path: string): Use | undefined {
  const runs = presentRuns(tree);
  const targets = tree.index.runs.targetsOf(includer);
  return (targets.length > 0 ? targets : [includer]).flatMap((start) => runs.unmetWith(start, path))[0];
}
