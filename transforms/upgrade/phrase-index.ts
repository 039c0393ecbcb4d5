import { addTo, isGlob, type KnownState, type Pattern, type Phrase } from "salt-codemod/internal";

/** The text of a phrase that can match nothing but itself. */
function exactly({ value }: Phrase): string | undefined {
  return value === undefined || isGlob(value) ? undefined : value;
}

/** The literal text that all which a pattern matches must start and end with. */
function endsOf(pattern: Pattern): [head: string, tail: string] {
  return [
    pattern[0]?.split(/[*?[]/)[0] ?? "",
    pattern
      .at(-1)
      ?.split(/[*?\]]/)
      .at(-1) ?? "",
  ];
}

/** Files things under phrases, so that a look-up need not compare with every one. */
export class PhraseIndex<T> {
  readonly #exact = new Map<string, T[]>();
  /** Those with a glob or Jinja, by the text before that, and then by the text after it. */
  readonly #loose = new Map<string, Map<string, T[]>>();
  readonly #all = new Set<T>();

  add(phrases: readonly Phrase[], item: T): void {
    this.#all.add(item);
    for (const pattern of phrases.flatMap(({ patterns }) => patterns)) {
      if (pattern.length === 1 && !pattern.some(isGlob)) {
        addTo(this.#exact, pattern.join(""), item);
        continue;
      }
      const [head, tail] = endsOf(pattern);
      const byTail = this.#loose.get(head) ?? new Map<string, T[]>();
      this.#loose.set(head, byTail);
      addTo(byTail, tail, item);
    }
  }

  /** All that could match one of the phrases, the likeliest first. Some may come twice. */
  *candidates(phrases: readonly Phrase[]): Generator<T> {
    const texts = phrases.map(exactly);
    for (const text of texts) yield* text === undefined ? this.#all : (this.#exact.get(text) ?? []);
    for (const text of texts) if (text !== undefined) yield* this.#loosely(text);
  }

  *#loosely(text: string): Generator<T> {
    for (let head = 0; head <= text.length; head++) {
      const byTail = this.#loose.get(text.slice(0, head));
      for (let tail = head; byTail && tail <= text.length; tail++) yield* byTail.get(text.slice(tail)) ?? [];
    }
  }
}

/** The states that are declared, and not only extended, under their IDs and names. */
export function byNames(states: readonly KnownState[]): PhraseIndex<KnownState> {
  const index = new PhraseIndex<KnownState>();
  for (const state of states) if (!state.inExtend) index.add([...state.ids, ...state.names], state);
  return index;
}
