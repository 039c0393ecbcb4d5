import { addTo } from "../base/maps.ts";
import { fnmatch, isGlob } from "../salt/globs.ts";
import { isForward, isReverse, orderOf } from "../salt/requisites.ts";
import type { Reference, State } from "./states.ts";

/** Finds the states that a reference names. Salt 3006 does that only while it runs them. */
export class Targets {
  readonly #byKey = new Map<string, Map<string, State[]>>();

  constructor(states: Iterable<State>) {
    this.add(states);
  }

  add(states: Iterable<State>): void {
    for (const state of states) {
      for (const text of new Set([state.id, state.name])) {
        this.#add("id", text, state);
        this.#add(state.module, text, state);
      }
      for (const sls of new Set([state.sls, ...state.includedFrom])) this.#add("sls", sls, state);
    }
  }

  #add(key: string, text: string, state: State): void {
    const texts = this.#byKey.get(key) ?? new Map<string, State[]>();
    this.#byKey.set(key, texts);
    addTo(texts, text, state);
  }

  of({ requisite, module = "id", target }: Reference): readonly State[] {
    const texts = this.#byKey.get(module) ?? new Map<string, State[]>();
    if (!isGlob(target) || !isForward(requisite)) return texts.get(target) ?? [];
    return [...texts].flatMap(([text, states]) => (fnmatch(text, target) ? states : []));
  }
}

/** The requisites of the states that are applied together. */
export interface Graph {
  /** For each state and each forward requisite, the states that it names. */
  readonly edges: ReadonlyMap<State, ReadonlyMap<string, ReadonlySet<State>>>;
  /** The references that would fail the run. */
  readonly dangling: ReadonlyMap<State, readonly Reference[]>;
}

export function graphOf(
  states: readonly State[],
  missingTargets: readonly string[],
  allowsEmptySls: (target: string) => boolean,
): Graph {
  const targets = new Targets(states);
  const edges = new Map(states.map((state) => [state, new Map<string, Set<State>>()]));
  const dangling = new Map<State, Reference[]>();
  const link = (from: State, requisite: string, to: State): void => {
    const own = edges.get(from);
    own?.set(requisite, (own.get(requisite) ?? new Set()).add(to));
  };
  const missing = new Set(missingTargets);
  for (const state of states) {
    for (const reference of state.references) {
      const { requisite, module, target } = reference;
      // Salt has already turned these into forward requisites of their targets.
      if (isReverse(requisite) && orderOf(requisite)) {
        if (missing.has(target)) addTo(dangling, state, reference);
        continue;
      }
      const found = targets.of(reference);
      for (const other of found) {
        if (isReverse(requisite)) link(other, requisite.slice(0, -3), state);
        else link(state, requisite, other);
      }
      const mayBeEmpty =
        requisite.startsWith("use") ||
        (requisite === "listen" && module === undefined) ||
        (module === "sls" && allowsEmptySls(target));
      if (found.length === 0 && !mayBeEmpty) addTo(dangling, state, reference);
    }
  }
  return { edges, dangling };
}
