import { FILLER_START } from "../document/filler.ts";
import type { ScalarSyntax, Syntax } from "../document/syntax.ts";
import type { Span } from "../jinja/ast.ts";
import { readsAsString } from "./quote.ts";

type ScalarData = Pick<ScalarSyntax, "style" | "text">;

/** What a node loads to, without its layout. Any `Syntax` is one. */
export interface Data extends Pick<Syntax, "kind" | "anchor" | "tag"> {
  readonly key: ScalarData | undefined;
  readonly scalar: ScalarData | undefined;
  /** It counts only without children, where it tells `[]` and `{}` from null. */
  readonly flow: { readonly opener: string } | undefined;
  readonly children: readonly Data[];
  /** Where an expected node was, to blame edits by. */
  readonly source?: Span;
}

/** Quotes matter only where the text would otherwise not be a string, or Jinja prints some of it. */
function isString({ style, text }: ScalarData): boolean {
  return style !== "alias" && !text.includes(FILLER_START) && (style !== "plain" || readsAsString(text));
}

function sameScalar(a: ScalarData | undefined, b: ScalarData | undefined): boolean {
  if (!a || !b) return a === b;
  return a.text === b.text && (a.style === b.style || (isString(a) && isString(b)));
}

function sameButForChildren(a: Data, b: Data): boolean {
  return (
    a.kind === b.kind &&
    a.anchor === b.anchor &&
    a.tag === b.tag &&
    sameScalar(a.key, b.key) &&
    sameScalar(a.scalar, b.scalar) &&
    (a.children.length > 0 || a.flow?.opener === b.flow?.opener)
  );
}

/** Adds to `found` the source spans of the innermost expected nodes that `actual` does not match. */
export function findDifferences(
  expected: readonly Data[],
  actual: readonly Data[],
  around: Span,
  found: Span[],
): void {
  if (expected.length !== actual.length) found.push(around);
  else {
    for (let index = 0; index < expected.length; index++) {
      const wanted = expected[index] as Data;
      const got = actual[index] as Data;
      if (sameButForChildren(wanted, got))
        findDifferences(wanted.children, got.children, wanted.source ?? around, found);
      else found.push(wanted.source ?? around);
    }
  }
}
