import { isDeepStrictEqual } from "node:util";
import { addTo } from "../base/maps.ts";
import type { Claims } from "./claims.ts";
import { type ComparisonSettings, compareDeliveries } from "./compare-deliveries.ts";
import { outOfOrder, pairUp } from "./pairing.ts";
import type { Renames } from "./renames.ts";
import type { StateName, VerifyFinding } from "./report.ts";
import type { Graph } from "./requisites.ts";
import { slsName } from "./side.ts";
import type { Reference, State } from "./states.ts";

/** The states of one run on one side, in the order that Salt gave them. */
export interface Run extends Graph {
  readonly states: readonly State[];
  /** Whether any SLS on this side has a state that the reference names. */
  readonly resolvesElsewhere: (reference: Reference) => boolean;
  readonly serves: (path: string) => boolean;
}

const nameOf = ({ sls, id, function: called, name, named }: State): StateName => ({
  sls,
  id,
  function: called,
  ...(named && { name }),
});
const label = (state: State): string => `${state.module}: ${state.named ? state.name : state.id}`;
const spelling = ({ module, target }: Reference): string => (module ? `${module}: ${target}` : target);

/** How two runs differ, and whether the plan accounts for each difference. */
export class RunComparison {
  readonly #before: Run;
  readonly #after: Run;
  readonly #terms: ComparisonSettings;
  readonly #claims: Claims;
  readonly #renames: Renames;
  readonly #forward: ReadonlyMap<State, State>;
  readonly #backward: ReadonlyMap<State, State>;

  constructor(before: Run, after: Run, terms: ComparisonSettings) {
    const { claims, renames } = terms;
    this.#terms = terms;
    this.#before = before;
    this.#after = after;
    this.#claims = claims;
    this.#renames = renames;
    const staying = new Set(before.states.map(({ id }) => id).filter((id) => renames.id(id) === id));
    const renamed = ({ id }: State): string => (staying.has(renames.id(id)) ? id : renames.id(id));
    const key = (state: State, id = state.id): unknown => [id, state.module, state.named && state.name];
    const plainKey = (state: State): unknown => renames.plainData(key(state));
    this.#forward = pairUp(before.states, after.states, [
      [(state) => key(state, renamed(state)), key],
      [key, key],
      [plainKey, plainKey],
      [(state) => [renamed(state), state.name], (state) => [state.id, state.name]],
      [(state) => [state.function, state.name], (state) => [state.function, state.name]],
      [(state) => [state.function, renames.url(state.id)], (state) => [state.function, state.id]],
    ]);
    this.#backward = new Map([...this.#forward].map(([old, now]) => [now, old]));
  }

  findings(): VerifyFinding[] {
    const found: VerifyFinding[] = [];
    for (const old of this.#before.states)
      if (!this.#forward.has(old))
        found.push(this.#lone("removed", old), ...this.#deliveries(old, undefined, []));
    for (const now of this.#after.states) {
      const old = this.#backward.get(now);
      const own = old
        ? [...this.#identity(old, now), ...this.#arguments(old, now), ...this.#requisites(old, now)]
        : [this.#lone("added", now)];
      found.push(...own, ...this.#unresolved(old, now), ...this.#deliveries(old, now, own));
    }
    return [...found, ...this.#order(found)];
  }

  /** A state as it is on each side that has it. */
  #both(state: State): State[] {
    return [state, this.#forward.get(state) ?? this.#backward.get(state) ?? state];
  }

  #claimed(state: State, argument: string): boolean {
    return this.#both(state).some((each) => this.#claims.argument(each, argument));
  }

  /** `use` copies arguments, so a claim on the state that lends them reaches the one that borrows. */
  #claimedOrLent(old: State, now: State, argument: string): boolean {
    const lenders = [this.#before.edges.get(old), this.#after.edges.get(now)].flatMap((edges) => [
      ...(edges?.get("use") ?? []),
    ]);
    return (
      this.#claimed(now, argument) ||
      lenders.some(
        (lender) =>
          this.#claimed(lender, argument) || this.#claimed(lender, "use_in") || this.#claimed(now, "use"),
      )
    );
  }

  /** A template is given its state's arguments, so an edit to one of them accounts for another output. */
  #deliveries(
    old: State | undefined,
    now: State | undefined,
    others: readonly VerifyFinding[],
  ): VerifyFinding[] {
    const isExplained =
      old !== undefined &&
      now !== undefined &&
      (this.#both(now).some((each) => this.#claims.whole(each)) ||
        others.some(({ kind, name = "", claimed }) =>
          kind === "function" ? claimed : kind === "argument" && this.#claimedOrLent(old, now, name),
        ));
    const state = nameOf((now ?? old) as State);
    return [...compareDeliveries(old, now, isExplained, this.#terms)].map((finding) => ({
      ...finding,
      state,
    }));
  }

  #lone(kind: "added" | "removed", state: State): VerifyFinding {
    const written = new Map<string, string[]>();
    for (const reference of state.references) addTo(written, reference.requisite, spelling(reference));
    return {
      kind,
      state: nameOf(state),
      [kind === "added" ? "after" : "before"]: { ...state.arguments, ...Object.fromEntries(written) },
      claimed: this.#claims.argument(state, "names") || (kind === "added" && this.#claims.arrived(state)),
    };
  }

  *#identity(old: State, now: State): Generator<VerifyFinding> {
    const whole = this.#claims.whole(old) && this.#claims.whole(now);
    const claimed = {
      id: whole || this.#renames.sameId(old.id, now.id),
      sls: whole || this.#claims.arrived(now) || this.#renames.sls(old.sls) === slsName(now.sls),
      function: this.#claims.function(old, now),
    };
    for (const kind of ["id", "sls", "function"] as const)
      if (old[kind] !== now[kind])
        yield { kind, state: nameOf(now), before: old[kind], after: now[kind], claimed: claimed[kind] };
  }

  *#arguments(old: State, now: State): Generator<VerifyFinding> {
    for (const name of new Set([...Object.keys(old.arguments), ...Object.keys(now.arguments)])) {
      const [before, after] = [old.arguments[name], now.arguments[name]];
      if (isDeepStrictEqual(before, after)) continue;
      const isRenamedVariable = this.#renames.isRenamedArgument(name, old.arguments, now.arguments);
      // A name that follows its ID is the very fault that a rename must avoid.
      const followsId = name === "name" && this.#renames.id(old.id) !== old.id && after === now.id;
      const claimed =
        this.#claimedOrLent(old, now, name) ||
        isRenamedVariable ||
        (!followsId && this.#renames.sameValue(before, after, now.module, name));
      yield { kind: "argument", state: nameOf(now), name, before, after, claimed };
    }
  }

  *#requisites(old: State, now: State): Generator<VerifyFinding> {
    const [oldEdges, newEdges] = [this.#before.edges.get(old), this.#after.edges.get(now)];
    const [oldLoose, newLoose] = [this.#before.dangling.get(old) ?? [], this.#after.dangling.get(now) ?? []];
    const loose = [...oldLoose, ...newLoose].map(({ requisite }) => requisite);
    for (const name of new Set([...(oldEdges?.keys() ?? []), ...(newEdges?.keys() ?? []), ...loose])) {
      const [had, has] = [oldEdges?.get(name) ?? new Set<State>(), newEdges?.get(name) ?? new Set<State>()];
      const lost = [...had].filter((target) => !has.has(this.#forward.get(target) ?? target));
      const gained = [...has].filter((target) => !had.has(this.#backward.get(target) ?? target));
      // References to states outside this run can only be compared as they are written.
      const dropped = oldLoose.filter(
        (one) => one.requisite === name && !newLoose.some((other) => this.#renames.sameReference(one, other)),
      );
      const written = newLoose.filter(
        (one) => one.requisite === name && !oldLoose.some((other) => this.#renames.sameReference(other, one)),
      );
      if (lost.length + gained.length + dropped.length + written.length === 0) continue;
      const fromTarget = (target: State): boolean =>
        this.#claimed(target, `${name}_in`) ||
        this.#claimed(target, "name") ||
        this.#both(target).some((each) => this.#claims.on(each).some(({ kind }) => kind === "function"));
      yield {
        kind: "requisite",
        state: nameOf(now),
        name,
        before: [...lost.map(label), ...dropped.map(spelling)],
        after: [...gained.map(label), ...written.map(spelling)],
        claimed:
          this.#claimedOrLent(old, now, name) ||
          (dropped.length + written.length === 0 && [...lost, ...gained].every(fromTarget)),
      };
    }
  }

  *#unresolved(old: State | undefined, now: State): Generator<VerifyFinding> {
    const finding = { kind: "unresolved", state: nameOf(now), claimed: false } as const;
    // An SLS that could not be applied alone may lean on any other.
    const stoodAlone = this.#before.states.length > 0 && this.#before.dangling.size === 0;
    for (const reference of this.#after.dangling.get(now) ?? []) {
      const earlier =
        old && this.#before.dangling.get(old)?.find((one) => this.#renames.sameReference(one, reference));
      if (earlier && !this.#before.resolvesElsewhere(earlier)) continue;
      if (stoodAlone || !this.#after.resolvesElsewhere(reference))
        yield { ...finding, name: reference.requisite, after: spelling(reference) };
    }
    for (const [name, value] of Object.entries(now.arguments)) {
      const [was, is] = [saltUrls(old?.arguments[name]), saltUrls(value)];
      // Of a list of sources, Salt takes the first that exists.
      if (is.length > 0 && was.some(this.#before.serves) && !is.some(this.#after.serves))
        yield { ...finding, name, after: `salt://${is[0]}` };
    }
  }

  #order(others: readonly VerifyFinding[]): VerifyFinding[] {
    const places = new Map(this.#before.states.map((state, place) => [this.#forward.get(state), place]));
    const kept = this.#after.states.filter((state) => places.has(state));
    const reordered = others.some(
      ({ kind, name, claimed }) =>
        claimed &&
        kind !== "id" &&
        kind !== "sls" &&
        kind !== "file" &&
        (kind !== "argument" || name === "order" || name === "name"),
    );
    const moved = outOfOrder(kept.map((state) => places.get(state) ?? 0));
    // When two states swap, either may be the one that was moved.
    const claimed =
      moved.length > 0 &&
      (reordered || kept.some((state) => this.#claimed(state, "names") || this.#claims.arrived(state)));
    return moved.map((index) => {
      const [previous, state] = [kept[index - 1], kept[index] as State];
      return { kind: "order", state: nameOf(state), after: previous && label(previous), claimed };
    });
  }
}

function saltUrls(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((item) => (typeof item === "string" ? (/^salt:\/\/\|?([^?\n]+)$/.exec(item)?.[1] ?? []) : []));
}
