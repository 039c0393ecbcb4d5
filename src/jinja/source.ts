import type { Span } from "./ast.ts";

/** The deepest nesting of Jinja blocks, of expressions or of YAML that is read. */
export const MAX_DEPTH = 200;

/** Past the end of any file. Unlike `Infinity`, it does not make V8 box the offsets of every span. */
export const BEYOND = 2 ** 30 - 1;

/** A file that cannot be read as it stands. The message says why, and what to do. */
export class SourceError extends Error {
  readonly offset: number;
  readonly code: string;

  constructor(message: string, offset: number, code = "syntax-error") {
    super(message);
    this.offset = offset;
    this.code = code;
  }
}

/** Both start at 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The first index whose item passes `test`, in a list where every later item passes too. */
export function firstIndex<T>(items: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of spans in order, the index of the first that ends after an offset. */
export function firstEndingAfter(spans: readonly Span[], offset: number): number {
  let low = 0;
  for (let high = spans.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span).end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of spans in order, the one that holds an offset. */
export function spanAt<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  const span = spans[firstEndingAfter(spans, offset)];
  return span && span.start <= offset ? span : undefined;
}

/** Of spans in order, those that overlap a range. */
export function spansOver<T extends Span>(spans: readonly T[], { start, end }: Span): T[] {
  return spans.slice(
    firstEndingAfter(spans, start),
    firstIndex(spans, (span) => span.start >= end),
  );
}

/** Turns offsets into lines and columns. A byte-order mark takes no column. */
export function locator(source: string): (offset: number) => Position {
  const starts = [source.startsWith("\ufeff") ? 1 : 0];
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    const line = Math.max(
      1,
      firstIndex(starts, (start) => start > offset),
    );
    return { line, column: Math.max(1, offset - (starts[line - 1] ?? 0) + 1) };
  };
}

export const holds = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;
