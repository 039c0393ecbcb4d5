import type { Render } from "./render.ts";

type Renders = ReadonlyMap<string, Render>;

/** The renders of a tree's earlier snapshots whose files are unchanged. It keeps none of those snapshots alive. */
export class EarlierRenders {
  readonly #older: Renders;
  readonly #last: Renders;
  readonly #changed: ReadonlySet<string>;

  constructor(
    older: Renders = new Map(),
    last: Renders = new Map(),
    changed: ReadonlySet<string> = new Set(),
  ) {
    this.#older = older;
    this.#last = last;
    this.#changed = changed;
  }

  of(path: string): Render | undefined {
    const render = this.#last.get(path) ?? this.#older.get(path);
    return render && [...render.trace.files].every((file) => !this.#changed.has(file)) ? render : undefined;
  }

  /** Those for the next snapshot. `own` are this one's, which may still grow. */
  followedBy(own: Renders, changed: ReadonlySet<string>): EarlierRenders {
    const paths = [...this.#older.keys(), ...this.#last.keys()];
    const held = paths.flatMap((path) => this.of(path) ?? []);
    return new EarlierRenders(new Map(held.map((render) => [render.path, render])), own, changed);
  }
}
