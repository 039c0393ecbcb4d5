import {
  branchesOf,
  covers,
  groupBy,
  isGlobUse,
  isRequisiteKeyword,
  isReverse,
  memoized,
  type State,
  saysSomething,
  siteKey,
  type TreeIndex,
  type Use,
} from "salt-codemod/internal";
import { isHiddenList } from "./hidden.ts";
import type { Piece } from "./pieces.ts";

/** A reference that a removal bears on. */
export interface Reference {
  readonly use: Use;
  /** `dangles`: it would name nothing. `may-dangle`: that depends on Jinja. `unknown`: nothing is known of its name. */
  readonly fate: "dangles" | "may-dangle" | "unknown";
}

/** What refers to the states of some pieces. */
export class References {
  readonly #index: TreeIndex;
  readonly #pieces: ReadonlyMap<string, Piece>;

  constructor(index: TreeIndex, pieces: readonly Piece[]) {
    this.#index = index;
    this.#pieces = new Map(pieces.flatMap((piece) => piece.calls.map((call) => [siteKey(call), piece])));
  }

  /** The piece that a state is in. */
  pieceOf(state: State | undefined): Piece | undefined {
    return state && this.#pieces.get(siteKey(state));
  }

  statesOf({ calls }: Piece): State[] {
    return calls.flatMap((call) => this.#index.states.at(call));
  }

  /** The references to a piece, those from other pieces included. */
  to(piece: Piece): Reference[] {
    const states = this.statesOf(piece).filter(({ inExtend }) => !inExtend);
    const renders = new Set(states.map(({ render }) => render));
    return [
      ...states.flatMap((state) => this.#toState(state)),
      ...[...renders].flatMap((each) => this.#toSls(each)),
    ];
  }

  /** Whether a line prints no other reference than those that dangle, as it may in a loop or a macro. */
  isOnlyDangling(use: Use): boolean {
    return (this.#usesAt(use.path).get(use.start) ?? []).every(
      (copy) =>
        copy === use ||
        this.pieceOf(copy.owner) ||
        (this.#targets(copy).length > 0 && !this.#hasOthers(copy)),
    );
  }

  readonly #usesAt = memoized((path: string) => groupBy(this.#index.usesIn(path), ({ start }) => start));

  #targets(use: Use): State[] {
    return this.#index.definitionsOf(use).certain.filter(({ inExtend }) => !inExtend);
  }

  /** Whether it names a state that stays. */
  #hasOthers(use: Use): boolean {
    return this.#staying(use).length > 0;
  }

  #staying(use: Use): State[] {
    return this.#targets(use).filter((state) => !this.pieceOf(state) && !state.isDead);
  }

  /** Whether a glob matches a state that stays, in every branch and run where it matched one that goes. */
  #stillMatches(use: Use, gone: State): boolean {
    const { runs } = this.#index;
    const sure = [...groupBy(this.#staying(use), ({ render }) => render.path)].filter(
      ([path]) =>
        path === gone.render.path || runs.alwaysGives(use, [path]) || runs.comesWith(path, gone.render.path),
    );
    return covers(
      sure.flatMap(([, states]) => states.flatMap((state) => branchesOf(state, use))),
      gone.context,
      ...(use.node ? [use.node.context] : []),
    );
  }

  #toState(state: State): Reference[] {
    const { certain, possible } = this.#index.usesOf(state);
    const counts = (use: Use): boolean => use.kind === "state" && use.via !== "exclude" && !isHiddenList(use);
    return [
      ...certain.filter(counts).flatMap((use): Reference[] => {
        if (!this.#hasOthers(use)) return [{ use, fate: "dangles" }];
        const beside = this.#staying(use).filter(({ render }) => render === state.render);
        if (
          isGlobUse(use)
            ? this.#stillMatches(use, state)
            : covers(
                beside.map(({ context }) => context),
                state.context,
              )
        )
          return [];
        return [{ use, fate: "may-dangle" }];
      }),
      ...possible
        .filter((use) => counts(use) && !this.#hasOthers(use))
        .map((use): Reference => ({ use, fate: saysSomething(use.name) ? "may-dangle" : "unknown" })),
    ];
  }

  /** The requisites on an SLS that could be left with no state. */
  readonly #toSls = memoized(({ path, states, entry }: State["render"]): Reference[] => {
    const live = states.filter(({ inExtend, isDead }) => !inExtend && !isDead);
    const staying = live.filter((state) => !this.pieceOf(state)).map(({ context }) => context);
    if (
      entry.macro !== undefined ||
      live.every((state) => !this.pieceOf(state) || covers(staying, state.context))
    )
      return [];
    return this.#index
      .loadersOf(path)
      .certain.filter(({ via }) => isRequisiteKeyword(via) && !isReverse(via))
      .flatMap((use): Reference[] => {
        const isEmpty = !this.#hasOthers(use) && this.#index.runs.below(path).size === 1;
        if (isEmpty) return [{ use, fate: "dangles" }];
        const isMet = live.every((state) => !this.pieceOf(state) || this.#stillMatches(use, state));
        return isMet ? [] : [{ use, fate: "may-dangle" }];
      });
  });
}
