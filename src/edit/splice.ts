import type { Span } from "../jinja/ast.ts";
import { firstEndingAfter, spanAt } from "../jinja/source.ts";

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
  readonly #before: readonly Span[];
  readonly #after: readonly Span[];

  constructor(splices: readonly Splice[]) {
    let shift = 0;
    this.#before = splices.map(({ start, end }) => ({ start, end }));
    this.#after = splices.map(({ start, end, text }) => {
      const written = { start: start + shift, end: start + shift + text.length };
      shift = written.end - end;
      return written;
    });
  }

  /** Where the character at an old offset is now. A replaced one goes to the start of its replacement. */
  forward(offset: number): number {
    return carry(offset, this.#before, this.#after);
  }

  /** Where the character at a new offset was. A written one goes to the start of what it replaced. */
  backward(offset: number): number {
    return carry(offset, this.#after, this.#before);
  }

  /** Whether the character at an old offset was replaced or removed. */
  isReplaced(offset: number): boolean {
    return spanAt(this.#before, offset) !== undefined;
  }

  /** Whether the character at a new offset came from a splice. */
  isWritten(offset: number): boolean {
    return spanAt(this.#after, offset) !== undefined;
  }
}

function carry(offset: number, from: readonly Span[], to: readonly Span[]): number {
  const next = firstEndingAfter(from, offset);
  if (next < from.length && (from[next] as Span).start <= offset) return (to[next] as Span).start;
  return next === 0 ? offset : offset - (from[next - 1] as Span).end + (to[next - 1] as Span).end;
}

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
