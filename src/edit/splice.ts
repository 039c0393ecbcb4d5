import type { Span } from "../jinja/ast.ts";
import { firstIndex } from "../jinja/source.ts";

/** Puts `text` in the place of a span. An empty span inserts. */
export interface Splice extends Span {
  readonly text: string;
}

/** Source order. Insertions at one offset keep the order they were given in. */
export function sorted<T extends Span>(splices: readonly T[]): T[] {
  return splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** `splices` must be sorted, and must not overlap. */
export function applySplices(source: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const { start, end, text } of splices) {
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}

/** Carries offsets across a sorted list of splices, in both directions. */
export class OffsetMap {
  readonly #moves: { readonly before: Span; readonly after: Span }[] = [];

  constructor(splices: readonly Splice[]) {
    let shift = 0;
    for (const before of splices) {
      const start = before.start + shift;
      this.#moves.push({ before, after: { start, end: start + before.text.length } });
      shift = start + before.text.length - before.end;
    }
  }

  /** Where the character at an old offset is now. A replaced one goes to the start of its replacement. */
  forward(offset: number): number {
    return this.#carry(offset, "before", "after").offset;
  }

  /** Where the character at a new offset was. A written one goes to the start of what it replaced. */
  backward(offset: number): number {
    return this.#carry(offset, "after", "before").offset;
  }

  /** Whether the character at an old offset was replaced or removed. */
  isReplaced(offset: number): boolean {
    return this.#carry(offset, "before", "after").spliced;
  }

  /** Whether the character at a new offset came from a splice. */
  isWritten(offset: number): boolean {
    return this.#carry(offset, "after", "before").spliced;
  }

  #carry(offset: number, from: Side, to: Side): { offset: number; spliced: boolean } {
    const move = this.#moves[firstIndex(this.#moves, (each) => each[from].start > offset) - 1];
    if (!move) return { offset, spliced: false };
    if (offset < move[from].end) return { offset: move[to].start, spliced: true };
    return { offset: offset - move[from].end + move[to].end, spliced: false };
  }
}

type Side = "before" | "after";

/** One list of splices that does what `first` and then `second` do. `between` is the text after `first`. */
export function composeSplices(
  first: readonly Splice[],
  second: readonly Splice[],
  between: string,
): Splice[] {
  let shift = 0;
  const written = first.map(({ start, end, text }) => {
    const growth = text.length - (end - start);
    shift += growth;
    return { start: start + shift - growth, end: end + shift, growth, splice: undefined };
  });
  const clusters: { start: number; end: number; growth: number; splices: Splice[] }[] = [];
  for (const { start, end, growth, splice } of sorted([
    ...written,
    ...second.map((each) => ({ ...each, growth: 0, splice: each })),
  ])) {
    let cluster = clusters.at(-1);
    if (!cluster || start > cluster.end) {
      cluster = { start, end, growth: 0, splices: [] };
      clusters.push(cluster);
    }
    cluster.end = Math.max(cluster.end, end);
    cluster.growth += growth;
    if (splice)
      cluster.splices.push({ start: start - cluster.start, end: end - cluster.start, text: splice.text });
  }
  shift = 0;
  return clusters.map(({ start, end, growth, splices }) => {
    shift += growth;
    return {
      start: start - shift + growth,
      end: end - shift,
      text: applySplices(between.slice(start, end), splices),
    };
  });
}
