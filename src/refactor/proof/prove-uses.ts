import { groupBy, memoized } from "../../base/maps.ts";
import { isOnlyBase } from "../../model/readers/url-readers.ts";
import {
  environmentLackingState,
  isInOwnFolder,
  mustResolve,
  targetLacking,
} from "../../model/references/unresolved.ts";
import type { Use } from "../../model/references/uses.ts";
import { wayOf } from "../../model/references/via.ts";
import type { Render } from "../../model/render/render.ts";
import { couldBeMeantBy, isGlobUse } from "../../model/states/state-index.ts";
import type { State } from "../../model/states/states.ts";
import { alwaysHasTarget } from "../../model/states/sure-targets.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { isKnown, type Site, siteKey } from "../../model/values/text.ts";
import { couldMatch, isGlob } from "../../salt/globs.ts";
import { isForward, isRequisiteKeyword } from "../../salt/requisites.ts";
import { describePlace } from "../../transform/reading.ts";
import { MovedStates } from "../moved-states.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

type Place = Pick<Site, "path" | "start">;

/** What the copies of one reference mean, by where each target was in the old tree, in order. */
interface Meaning {
  readonly targets: Map<string, Place>;
  readonly isComplete: boolean;
}

const describe = ({ via, module, at }: Use): string =>
  isRequisiteKeyword(via)
    ? `the \`${via}\` on \`${module ? `${module}: ` : ""}${at.source}\``
    : `the ${wayOf(via).noun} \`${at.source}\``;

/** Compares what each reference means before and after. */
export class UseProof {
  readonly problems: Problem[] = [];
  /** The requisites and includes that are new, or were edited to mean something else. */
  readonly fresh: Use[] = [];
  readonly #snapshots: Snapshots;
  /** A rename or a move edits references so that they go on meaning the same. */
  readonly #keepsMeaning: boolean;
  readonly #moved: MovedStates;

  constructor(snapshots: Snapshots, keepsMeaning: boolean) {
    this.#snapshots = snapshots;
    this.#keepsMeaning = keepsMeaning;
    this.#moved = new MovedStates(snapshots);
  }

  /** `accept` leaves out kinds of reference that cannot have changed. */
  compare(before: Render | undefined, after: Render, accept: (use: Use) => boolean): void {
    const snapshots = this.#snapshots;
    const counts = (use: Use): boolean => !use.isDead && accept(use);
    const old = groupBy(before?.uses.filter(counts) ?? [], (use) => `${use.kind} ${siteKey(use)}`);
    const keyOf = (use: Use): string =>
      `${use.kind} ${snapshots.isInserted(use) ? `new ${siteKey(use)}` : siteKey(snapshots.oldPlace(use))}`;
    const now = groupBy(after.uses.filter(counts), keyOf);
    const sense = ({ owner, module, name }: Use, place: (site: Place) => Place): string =>
      `${owner && siteKey(place(owner))} ${module} ${name.text}`;
    // A requisite that only goes to another list of its state, as from `watch` to `onchanges`, names what it did.
    const had = new Set(
      [...old.values()]
        .flat()
        .filter(({ owner }) => owner)
        .map((use) => sense(use, (site) => site)),
    );
    const inserted = groupBy(
      [...now].flatMap(([key, uses]) => (old.has(key) ? [] : uses)),
      ({ owner }) => owner,
    );
    for (const [key, uses] of now) {
      const [was] = old.get(key) ?? [];
      if (!was && uses.every((use) => this.#moved.cameAlong(use))) continue;
      const isRepointed = was && !this.#keepsMeaning && (snapshots.isEdited(was) || was.via !== uses[0]?.via);
      // A reference that changes along with its target is not new.
      if (isRepointed && was.via === uses[0]?.via && this.#meanTheSame(old.get(key) ?? [], uses)) continue;
      const isSame = (a: readonly Use[], b: readonly Use[]): boolean =>
        a.map(({ name, module }) => module + name.text).join() ===
        b.map(({ name, module }) => module + name.text).join();
      if (was && (!isRepointed || isSame(old.get(key) ?? [], uses)))
        this.#compareMeaning(
          old.get(key) ?? [],
          uses,
          uses.flatMap(
            ({ owner, via }) => (owner && inserted.get(owner)?.filter((each) => each.via === via)) || [],
          ),
        );
      else
        for (const use of uses)
          if (!had.has(sense(use, (site) => snapshots.oldPlace(site)))) this.#checkNew(use);
      if (!was || isRepointed) this.fresh.push(...uses);
    }
  }

  #meanTheSame(old: readonly Use[], uses: readonly Use[]): boolean {
    const { before, after } = this.#snapshots;
    const targetsOf = (use: Use, tree: SaltTree): string =>
      [...this.#meaningOf([use], tree).targets.keys()].join();
    return (
      old.length === uses.length &&
      old.every(
        (use, index) =>
          targetsOf(use, before) !== "" && targetsOf(use, before) === targetsOf(uses[index] as Use, after),
      )
    );
  }

  /** Which copy of its call a state is. */
  readonly #ordinals = memoized((render: Render) => {
    const groups = groupBy(render.states, siteKey).values();
    return new Map(
      [...groups].flatMap((copies) => copies.map((state, index): [State, number] => [state, index])),
    );
  });

  #meaningOf(uses: readonly Use[], tree: SaltTree): Meaning {
    const snapshots = this.#snapshots;
    const old = (place: Place): Place => (tree === snapshots.after ? snapshots.oldPlace(place) : place);
    const targets = new Map<string, Place>();
    for (const use of uses) {
      for (const path of tree.index.filesOf(use).certain) {
        const place = old({ path, start: 0 });
        targets.set(place.path, { path: place.path, start: 0 });
      }
      const states = use.kind === "state" ? tree.index.definitionsOf(use).certain : [];
      // Salt merges an `extend` into its state, so the two are one target.
      const isMerged = ({ inExtend, module, id }: State): boolean =>
        inExtend &&
        states.some(
          (other) => !other.inExtend && other.module === module && other.id?.canBe(id?.known ?? ""),
        );
      for (const state of states.filter((each) => !isMerged(each))) {
        const entry = old({ path: state.render.path, start: 0 }).path;
        const key =
          this.#moved.keyOf(state) ??
          `${siteKey(old(state))} ${this.#ordinals(state.render).get(state)} ${entry}`;
        targets.set(key, old(state));
        // By its ID a reference means all of a state's `names`, and by a name only that one.
        const [names] = this.#keepsMeaning ? state.args("names") : [];
        if (names && state.id?.known !== undefined && couldMatch([use.name.text], state.id.known))
          targets.set(`${key} names`, old(names));
      }
    }
    return { targets, isComplete: uses.every(({ name }) => isKnown(name)) };
  }

  /** `added` are the new items of the same list, which may take over a target. */
  #compareMeaning(old: readonly Use[], uses: readonly Use[], added: readonly Use[]): void {
    const { before, after } = this.#snapshots;
    const [use] = old as [Use];
    const [was, is] = [this.#meaningOf(old, before), this.#meaningOf(uses, after)];
    if (this.#keepsMeaning) this.#compareNamesakes(old, uses);
    const only = (a: Meaning, b: Meaning): Place[] =>
      [...a.targets].flatMap(([key, place]) => (b.targets.has(key) ? [] : place));
    // A value that the change made unknown may still be the same.
    const lost =
      is.isComplete || !was.isComplete
        ? only(was, added.length > 0 ? this.#meaningOf([...uses, ...added], after) : is)
        : [];
    const gained = only(is, was);
    const where = (place: Place): string =>
      place.start === 0 || !before.has(place.path) ? place.path : describePlace(before, place);
    const report = (code: string, reason: string, isDoubt = false): void =>
      void this.problems.push({
        at: use,
        related: [...lost, ...gained],
        code,
        reason: `${describe(use)} ${reason}`,
        isDoubt,
      });
    const [[gone], [come]] = [lost, gained];
    // The URLs that are built from a base are proved themselves.
    if ((gone || come) && use.via === "url" && isOnlyBase(before, use)) return;
    const isGlobbed = isGlobUse(use) || (use.kind === "sls" && isGlob(use.name.text));
    const dangles = uses.filter(
      (each) => isKnown(each.name) && this.#meaningOf([each], after).targets.size === 0,
    ).length;
    const dangled = (): number =>
      old.filter((each) => isKnown(each.name) && this.#meaningOf([each], before).targets.size === 0).length;
    const meets = ({ index }: SaltTree, { path }: Place): boolean =>
      index.runs.together(use.render.path, path);
    // One SLS takes another's place in the run, and has a state of the same name.
    const isHandedOver = (from: Place, to: Place): boolean =>
      !this.#keepsMeaning &&
      use.kind === "state" &&
      meets(before, from) &&
      !meets(after, from) &&
      meets(after, to);
    if (gone && come && isHandedOver(gone, come)) return;
    if (gone && come) report("changed-reference", `would mean ${where(come)}, and no longer ${where(gone)}`);
    else if (gone && (is.targets.size === 0 || dangles > dangled()))
      report("broken-reference", `would no longer find ${where(gone)}`);
    else if (gone && this.#keepsMeaning) report("changed-reference", `would no longer mean ${where(gone)}`);
    else if (come && was.targets.size === 0 && this.#keepsMeaning)
      report(
        "changed-reference",
        `would come to mean ${where(come)}. If something outside the tree answers to it today, that changes`,
        true,
      );
    else if (come && was.targets.size > 0 && before.has(come.path) && (this.#keepsMeaning || !isGlobbed))
      report("changed-reference", `would also mean ${where(come)}`);
    else if (
      use.kind === "sls" &&
      isGlobbed &&
      !gone &&
      !come &&
      [...was.targets.keys()].join() !== [...is.targets.keys()].join()
    )
      report(
        "changed-order",
        `would bring in its files in another order, which decides ${use.inPillar ? "whose values win" : "when their states run"}`,
      );
  }

  #compareNamesakes(old: readonly Use[], uses: readonly Use[]): void {
    const snapshots = this.#snapshots;
    const { before, after } = snapshots;
    const was: Place[] = old.flatMap((use) => before.index.states.alsoOrderedBy(use));
    const is = uses
      .flatMap((use) => after.index.states.alsoOrderedBy(use))
      .map((state) => snapshots.oldPlace(state));
    const only = (a: Place[], b: Place[]): Place | undefined =>
      a.find((place) => !b.some((other) => siteKey(other) === siteKey(place)));
    const [come, gone] = [only(is, was), only(was, is)];
    const [use, other] = [old[0] as Use, come ?? gone];
    if (!other) return;
    this.problems.push({
      at: use,
      related: [other],
      code: "changed-reference",
      reason: `${describe(use)} would ${come ? "also" : "no longer"} count for ${describePlace(before, other)}, since Salt follows it back by this state's ID, and that is the other's name`,
    });
  }

  #checkNew(use: Use): void {
    const snapshots = this.#snapshots;
    const { index } = snapshots.after;
    if (!isKnown(use.name) || !mustResolve(use)) return;
    const report = (code: string, reason: string, isDoubt: boolean): void =>
      void this.problems.push({
        at: snapshots.oldPlace(use),
        related: [],
        code,
        reason: `${describe(use)} ${reason}`,
        subject: describe(use),
        isDoubt,
      });
    const files = index.filesOf(use).certain;
    if (use.kind !== "state" && files.length === 0) {
      const [top = ""] =
        (use.kind === "sls" ? index.slsNames.namesOf(use).at(-1)?.split(/[./]/) : use.name.text.split("/")) ??
        [];
      const isOutOfReach =
        use.via === "load" &&
        use.inPillar &&
        snapshots.after.fileServer.served(use.path, [use.name.text], false);
      const isOurs =
        isOutOfReach ||
        top.startsWith(".") ||
        (isInOwnFolder(snapshots.after, use, top) && use.via !== "source");
      report("dangling-reference", "would name nothing in this tree", !isOurs);
      return;
    }
    if (!isRequisiteKeyword(use.via) && use.via !== "extend") return;
    const environment = environmentLackingState(snapshots.after, use);
    if (environment !== undefined) {
      report(
        "dangling-reference",
        `would name no state in the environment ${environment}`,
        use.node?.context.fork !== undefined,
      );
      return;
    }
    const answer = use.kind === "state" ? index.definitionsOf(use) : undefined;
    const homes = answer ? answer.certain.map(({ render }) => render.path) : files;
    const own = use.render.path;
    const { runs } = index;
    const isIncluded = homes.some((path) => runs.includes(own, path));
    if (
      !isIncluded &&
      answer?.possible.some((state) => runs.includes(own, state.render.path) && couldBeMeantBy(state, use))
    )
      return;
    const lacking = targetLacking(snapshots.after, use, homes);
    // Where every minion gets both from the top file, only a run of this SLS alone lacks the target.
    const isGiven = !lacking && runs.targetsOf(own).length > 0;
    if (isIncluded || (isGiven && runs.targetsOf(own).every(({ name }) => name === "*"))) {
      const sure = homes.filter((path) => alwaysHasTarget(snapshots.after, path, use));
      if (!runs.alwaysGives(use, sure))
        report(
          "dangling-reference",
          `names what ${snapshots.oldPath(homes[0] ?? own)} gives in only some Jinja branches. Nothing runs on a minion that gets the one without the other`,
          true,
        );
      return;
    }
    const isSure =
      lacking?.isSure &&
      (isForward(use.via) || use.module !== undefined) &&
      !answer?.possible.some((state) => homes.length === 0 || couldBeMeantBy(state, use));
    const home =
      homes[0] && `is in ${snapshots.oldPath(homes[0])}, which ${snapshots.oldPath(own)} does not include`;
    const effect = lacking
      ? `The minions of \`${lacking.target.key?.source}\` ${isSure ? "do" : "may"} not get it, and then nothing runs there`
      : "Nothing runs where that is applied without it";
    report(
      "dangling-reference",
      home ? `names a state that ${home}. ${effect}` : `would name no state in this tree. ${effect}`,
      !isSure,
    );
  }
}
