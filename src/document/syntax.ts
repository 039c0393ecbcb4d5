import type { Span } from "../jinja/ast.ts";

export type ScalarStyle = "plain" | "single" | "double" | "block" | "alias";

/** Offsets here count from the start of a chunk, so that chunks with equal text share one tree. */
export interface ScalarSyntax extends Span {
  readonly style: ScalarStyle;
  readonly text: string;
}

/** A mapping entry or list item with its value, a hole, or the root of a chunk. */
export interface Syntax {
  readonly kind: "root" | "entry" | "item" | "hole";
  readonly start: number;
  end: number;
  readonly column: number;
  /** Just after the colon or dash. */
  readonly indicatorEnd: number;
  readonly inFlow: boolean;
  key: ScalarSyntax | undefined;
  scalar: ScalarSyntax | undefined;
  /** The brackets and all between, where the value is a flow collection. */
  flow: (Span & { readonly opener: string }) | undefined;
  anchor: string | undefined;
  tag: string | undefined;
  readonly children: Syntax[];
}

export type ChunkSyntax =
  | { readonly root: Syntax; readonly error?: undefined }
  | { readonly root?: undefined; readonly error: { readonly message: string; readonly offset: number } };

export function syntax(
  kind: Syntax["kind"],
  start: number,
  column: number,
  indicatorEnd: number,
  inFlow: boolean,
): Syntax {
  return {
    kind,
    start,
    end: indicatorEnd,
    column,
    indicatorEnd,
    inFlow,
    key: undefined,
    scalar: undefined,
    flow: undefined,
    anchor: undefined,
    tag: undefined,
    children: [],
  };
}

/** A block scalar that is written from `start` to `end`, and that `yaml` reads as `value`. */
export function blockScalar(text: string, start: number, end: number, value: string): ScalarSyntax {
  const written = text.slice(start, end);
  const content = written.trimEnd();
  // `yaml` supplies a final line break that the file lacks. Salt's loader does not.
  const lacksBreak = !written.includes("\n", content.length);
  return {
    start,
    end: start + content.length,
    style: "block",
    text: lacksBreak ? value.replace(/\n$/, "") : value,
  };
}
