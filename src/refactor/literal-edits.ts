import { addTo } from "../base/maps.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type Literal, type PartialString, siteKey, type TextPiece } from "../model/values/text.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { differingWords, respelt, scalarAt, stringLike } from "./spelling.ts";

/** New text for a range of a literal's text. */
export interface LiteralEdit {
  readonly literal: Literal;
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export function touches({ literal, from, to }: LiteralEdit, piece: TextPiece): boolean {
  const start = piece.offset ?? 0;
  return (
    piece.literal?.start === literal.start &&
    piece.literal.path === literal.path &&
    start < to &&
    from < start + piece.text.length
  );
}

/** The edits to literals that a rewrite has settled on. */
export class LiteralEdits {
  readonly #byLiteral = new Map<string, LiteralEdit[]>();

  of(literal: Literal): readonly LiteralEdit[] {
    return this.#byLiteral.get(siteKey(literal)) ?? [];
  }

  add(made: LiteralEdit): void {
    addTo(this.#byLiteral, siteKey(made.literal), made);
  }

  get literals(): Literal[] {
    return [...this.#byLiteral.values()].flatMap(([first]) => first?.literal ?? []);
  }

  /** What a text becomes under these edits and `extra`. Absent if it has only a part of what one replaces. */
  resultOf({ pieces }: PartialString, extra?: LiteralEdit): string | undefined {
    let result = "";
    for (const piece of pieces) {
      const { literal, offset = 0 } = piece;
      const edits = [...(literal ? this.of(literal) : []), ...(extra ? [extra] : [])].filter((each) =>
        touches(each, piece),
      );
      const text = applied(piece.text, offset, edits);
      if (text === undefined) return undefined;
      result += text;
    }
    return result;
  }

  /** The edits to a file that give a literal its new text. Absent if it cannot be written. */
  write(tree: SaltTree, literal: Literal): Edit[] | undefined {
    const before = literal.text;
    const after = applied(before, 0, this.of(literal)) ?? before;
    const document = tree.document(literal.path);
    if (literal.syntax === "jinja")
      return [edit.replaceExpression(document, literal, stringLike(document.source, literal, after))];
    const site = scalarAt(document, literal.start);
    const whole = differingWords(before, after);
    // Only the first occurrence of a text can be replaced, and no tag or line break with it.
    const isPlain = ([from]: readonly [string, string]): boolean => !/[\0\n]/.test(from);
    const apart = this.of(literal).map(({ from, to, text }): [string, string] => [
      before.slice(from, to),
      text,
    ]);
    const pairs = isPlain(whole) ? [whole] : apart;
    const isRight =
      pairs.every(isPlain) &&
      pairs.reduce((text, [from, to]) => text.replace(from, () => to), before) === after;
    return site && isRight ? pairs.map(([from, to]) => respelt(site.node, site.scalar, from, to)) : undefined;
  }
}

/** `text`, which stands at `offset` of its literal, with edits made. */
function applied(text: string, offset: number, edits: readonly LiteralEdit[]): string | undefined {
  let [result, at] = ["", 0];
  for (const { from, to, text: written } of edits.toSorted((a, b) => a.from - b.from)) {
    if (from - offset < at || to - offset > text.length) return undefined;
    result += text.slice(at, from - offset) + written;
    at = to - offset;
  }
  return result + text.slice(at);
}
