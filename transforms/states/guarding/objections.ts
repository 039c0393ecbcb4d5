import {
  addTo,
  covers,
  isRequisiteKeyword,
  overlap,
  patternOf,
  type State,
  siteKey,
  type TreeIndex,
  type Use,
  widenGlob,
} from "salt-codemod/internal";
import { isHiddenList } from "../hidden.ts";
import type { ReasonToSkip } from "../pieces.ts";
import type { Candidate } from "./candidates.ts";

interface Rules {
  /** Whether a reference is printed only under a condition already. */
  isGuarded(use: Use, condition: string): boolean;
  /** A variable of the condition that may not be the same for a state and for a reference that is under the same words. */
  differing?(state: State, use: Use, isGuardedToo: boolean): string | undefined;
  /** What else speaks against guarding a candidate, which prints these states. */
  objectionsTo(candidate: Candidate, states: readonly State[]): ReasonToSkip[];
}

/** Finds what would break if candidates vanished, and adds it to their objections. */
export class Consequences {
  /** For each candidate, those that name it and so must vanish with it. */
  readonly dependents = new Map<Candidate, Candidate[]>();
  readonly #index: TreeIndex;
  readonly #rules: Rules;
  readonly #candidates: ReadonlyMap<string, Candidate>;

  constructor(index: TreeIndex, candidates: readonly Candidate[], rules: Rules) {
    this.#index = index;
    this.#rules = rules;
    this.#candidates = new Map(
      candidates.flatMap((candidate) => candidate.calls.map((call) => [siteKey(call), candidate])),
    );
    for (const candidate of candidates) {
      const states = candidate.calls.flatMap((call) => index.states.at(call));
      const found = [
        ...rules.objectionsTo(candidate, states),
        ...states.flatMap((state) => this.#named(candidate, state)),
        ...states.flatMap((state) => this.#emptied(candidate, state)),
      ];
      const distinct = new Map(found.map((each) => [`${each.at.path} ${each.at.start}`, each]));
      candidate.objections.push(...distinct.values());
    }
  }

  #named(candidate: Candidate, state: State): ReasonToSkip[] {
    const { certain, possible } = this.#index.usesOf(state);
    /** Where the ID stays, so does what a reference to it, or to another of its modules, names. */
    const namesWhatStays = ({ module, name }: Use): boolean =>
      !candidate.isWholeId &&
      (module === undefined
        ? state.id?.texts.some((id) => overlap(widenGlob(patternOf(name)), patternOf(id))) === true
        : module !== state.module);
    return [...possible.filter((use) => !isHiddenList(use)), ...certain]
      .filter(({ via }) => via === "extend" || isRequisiteKeyword(via))
      .filter((use) => !namesWhatStays(use))
      .flatMap((use) => {
        if (this.#goesWith(use, candidate)) return this.#otherVariable(use, state);
        const isCertain = certain.includes(use);
        return {
          at: use.at,
          code: "referenced",
          message: `this \`${use.via}\` ${isCertain ? "names" : "could name"} it, and would be left dangling`,
          isDoubt: !isCertain && use.module !== state.module,
        };
      });
  }

  #emptied(candidate: Candidate, guarded: State): ReasonToSkip[] {
    const { render, context } = guarded;
    if (render.entry.macro !== undefined) return [];
    const { certain, possible } = this.#index.loadersOf(render.path);
    const uses = [...possible, ...certain].filter(({ via }) => isRequisiteKeyword(via));
    const stays = (state: State): boolean =>
      !state.inExtend && !state.isDead && !this.#candidates.has(siteKey(state));
    if (
      uses.length === 0 ||
      covers(
        render.states.filter(stays).map((state) => state.context),
        context,
      )
    )
      return [];
    return uses.flatMap((use) =>
      this.#goesWith(use, candidate)
        ? this.#otherVariable(use, guarded)
        : {
            at: use.at,
            code: "empty-sls",
            message: `this \`${use.via}\` names ${render.path}, which could be left with no state`,
            isDoubt: !certain.includes(use),
          },
    );
  }

  #otherVariable(use: Use, state: State): ReasonToSkip[] {
    const isGuardedToo = use.owner !== undefined && this.#candidates.has(siteKey(use.owner));
    const name = this.#rules.differing?.(state, use, isGuardedToo);
    if (name === undefined) return [];
    const message = `this \`${use.via}\` is under the same words, but \`${name}\` gets its value in another way there, so it could be left dangling`;
    return [{ at: use.at, code: "referenced", message, isDoubt: true }];
  }

  /** Whether the state that has a reference is under the candidate's condition, by its words, or is to be. */
  #goesWith(use: Use, candidate: Candidate): boolean {
    const from = use.owner ? siteKey(use.owner) : "";
    const owner = this.#candidates.get(from);
    if (this.#rules.isGuarded(use, candidate.condition)) return true;
    if (owner?.condition !== candidate.condition) return false;
    if (owner !== candidate) addTo(this.dependents, candidate, owner);
    return true;
  }
}
