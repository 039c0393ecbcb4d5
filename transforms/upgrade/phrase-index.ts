import { isGlob, type KnownState, type Phrase } from "salt-codemod/transform";
import { addTo } from "../lists.ts";

/** The text of a phrase that can match nothing but itself. */
function exactly({ value }: Phrase): string | undefined {
  return value === undefined || isGlob(value) ? undefined : value;
}

/** Files things under phrases, so that a look-up need not compare with every one. */
export class PhraseIndex<T> {
  readonly #exact = new Map<string, T[]>();
  readonly #loose = new Set<T>();
  readonly #all = new Set<T>();

  add(phrases: readonly Phrase[], item: T): void {
    this.#all.add(item);
    for (const text of phrases.map(exactly)) {
      if (text === undefined) this.#loose.add(item);
      else addTo(this.#exact, text, item);
    }
  }

  /** All that could match one of the phrases, the likeliest first. Some may come twice. */
  *candidates(phrases: readonly Phrase[]): Generator<T> {
    const texts = phrases.map(exactly);
    for (const text of texts) yield* text === undefined ? this.#all : (this.#exact.get(text) ?? []);
    yield* this.#loose;
  }
}

/** The states that are declared, and not only extended, under their IDs and names. */
export function byNames(states: readonly KnownState[]): PhraseIndex<KnownState> {
  const index = new PhraseIndex<KnownState>();
  for (const state of states) if (!state.inExtend) index.add([...state.ids, ...state.names], state);
  return index;
}
