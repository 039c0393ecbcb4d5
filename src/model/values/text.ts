import type { Span } from "../../jinja/ast.ts";
import { holds } from "../../jinja/source.ts";
import { GAP } from "../../salt/globs.ts";
import type { Pattern } from "../../salt/intent.ts";
import type { Shape } from "./value.ts";

/** A span of one file. */
export interface Site extends Span {
  readonly path: string;
}

/** A string as it is written: a YAML scalar, with a gap for each of its tags, or a Jinja string. */
export interface Literal extends Site {
  readonly syntax: "yaml" | "jinja";
  readonly text: string;
}

export interface TextPiece {
  readonly text: string;
  /** Where it is written, and at which offset of that literal's text. */
  readonly literal?: Literal | undefined;
  readonly offset?: number;
  /** For text that has no literal to edit, the file that it comes from. */
  readonly derivedFrom?: string | undefined;
  /** For a gap, the value that is printed in it. */
  readonly unknown?: Shape;
}

/** A string that may be known only in part: `conf-{{ pillar.x }}` is `conf-` and a gap. */
export interface PartialString {
  readonly kind: "text";
  /** With `GAP` for each part that is not known. */
  readonly text: string;
  readonly pieces: readonly TextPiece[];
}

export function fromPieces(pieces: readonly TextPiece[]): PartialString {
  let text = "";
  for (const piece of pieces) text += piece.text;
  return { kind: "text", text, pieces };
}

export function knownText(text: string, literal?: Literal, offset = 0): PartialString {
  return { kind: "text", text, pieces: text ? [{ text, literal, offset }] : [] };
}

/** The file that a piece comes from. There is none for what Salt gives, such as `tpldir`. */
export const sourceFileOf = ({ literal, derivedFrom }: TextPiece): string | undefined =>
  literal?.path ?? derivedFrom;

/** A text that comes from another, and that cannot be changed by editing that one's literals. */
export function derivedText({ pieces }: PartialString, text: string): PartialString {
  return {
    kind: "text",
    text,
    pieces: text ? [{ text, derivedFrom: pieces.map(sourceFileOf).findLast(Boolean) }] : [],
  };
}

export function gapFor(unknown: Shape): PartialString {
  return { kind: "text", text: GAP, pieces: [{ text: GAP, unknown }] };
}

/** A longer text counts as unknown. `set s = s ~ s` doubles it each time. */
const MOST_CHARACTERS = 100_000;

export function concat(texts: readonly PartialString[]): PartialString {
  if (texts.length === 1) return texts[0] as PartialString;
  if (texts.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS)
    return gapFor({ kind: "unknown", operation: "~", operands: texts.map((text) => [text]) });
  const pieces: TextPiece[] = [];
  for (const text of texts) for (const piece of text.pieces) pieces.push(piece);
  return fromPieces(pieces);
}

/** A part of a text, whose pieces still know where they are written. */
export function slice(whole: PartialString, from: number, to = whole.text.length): PartialString {
  if (from === 0 && to === whole.text.length) return whole;
  let at = 0;
  return fromPieces(
    whole.pieces.flatMap((piece) => {
      const [start, end] = [Math.max(from - at, 0), Math.min(to - at, piece.text.length)];
      at += piece.text.length;
      return start < end
        ? { ...piece, text: piece.text.slice(start, end), offset: (piece.offset ?? 0) + start }
        : [];
    }),
  );
}

/** The piece that has the character at an offset. */
export const pieceAt = (whole: PartialString, offset: number): TextPiece | undefined =>
  slice(whole, offset, offset + 1).pieces[0];

/** Whether Jinja brings the character at an offset into the scalar `at` from elsewhere in the tree. */
export function isBroughtInto(
  at: Pick<Site, "path" | "start">,
  whole: PartialString,
  offset: number,
): boolean {
  const { literal, derivedFrom } = pieceAt(whole, offset) ?? {};
  return literal ? siteKey(literal) !== siteKey(at) : derivedFrom !== undefined;
}

export function split(whole: PartialString, separator: string): PartialString[] {
  let at = 0;
  return whole.text.split(separator).map(({ length }) => {
    at += length + separator.length;
    return slice(whole, at - separator.length - length, at - separator.length);
  });
}

export function words(whole: PartialString): PartialString[] {
  return [...whole.text.matchAll(/\S+/g)].map(({ index, 0: word }) =>
    slice(whole, index, index + word.length),
  );
}

export function join(texts: readonly PartialString[], separator: PartialString): PartialString {
  return concat(texts.flatMap((text, index) => (index === 0 ? [text] : [separator, text])));
}

export const isKnown = ({ text }: Pick<PartialString, "text">): boolean => !text.includes(GAP);

/** Whether any word of it is known. `{{ a }}/{{ b }}` could be nearly anything. */
export const saysSomething = ({ text }: Pick<PartialString, "text">): boolean => /[\p{L}\p{N}]/u.test(text);

export const patternOf = ({ text }: Pick<PartialString, "text">): Pattern => text.split(/\0+/);

export const siteKey = ({ path, start }: Pick<Site, "path" | "start">): string => `${path}:${start}`;

export const isWithin = (inner: Site, outer: Site): boolean =>
  inner.path === outer.path && holds(outer, inner);

/** A name that Jinja's code has without quotes: an attribute or a keyword. */
export const bareText = (text: string, path: string, start: number | undefined): PartialString =>
  knownText(
    text,
    start === undefined ? undefined : { path, start, end: start + text.length, syntax: "jinja", text },
  );
