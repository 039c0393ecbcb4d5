import type { ScalarStyle } from "../document/syntax.ts";
import { yamlString } from "./quote.ts";

/** A part of a string: text, or a `{{ }}` tag as it is written. */
export type Piece = string | { readonly tag: string };

const OPENS_TAG = /(\{[{%#])/;
const NEEDS_ESCAPES = /[\p{Cc}\u2028\u2029\ufeff]/u;

/** Text as Jinja must be given it to print it. */
export function withBracesEscaped(text: string): Piece[] {
  return text.split(OPENS_TAG).map((part, index) => (index % 2 === 0 ? part : { tag: `{{ '${part}' }}` }));
}

export const sourceOf = (pieces: readonly Piece[]): string =>
  pieces.map((piece) => (typeof piece === "string" ? piece : piece.tag)).join("");

/** Text as it is written inside a scalar of one style. Absent if that style cannot hold it. */
export function escapedFor(style: ScalarStyle, text: string): string | undefined {
  if (style === "double")
    return JSON.stringify(text)
      .slice(1, -1)
      .replace(
        new RegExp(NEEDS_ESCAPES, "gu"),
        (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
  if (NEEDS_ESCAPES.test(style === "block" ? text.replace(/[\n\t]/g, "") : text)) return undefined;
  return style === "single" ? text.replaceAll("'", "''") : text;
}

/** The style that a string needs: `preferred` if that can be. A tag that escapes a brace needs quotes, as what it prints is known. */
export function styleFor(pieces: readonly Piece[], preferred: ScalarStyle, inFlow: boolean): ScalarStyle {
  const sample = pieces
    .map((piece) =>
      typeof piece === "string"
        ? piece.replaceAll("{", "[")
        : /^\{\{ '\{[{%#]' \}\}$/.test(piece.tag)
          ? ": "
          : "x",
    )
    .join("");
  const [first] = yamlString(sample, preferred === "block" ? "plain" : preferred, inFlow);
  return first === '"' ? "double" : first === "'" ? "single" : "plain";
}

/** A whole scalar of one line. The pieces must have their braces escaped. */
export function writeScalar(pieces: readonly Piece[], style: ScalarStyle): string {
  const quote = style === "double" ? '"' : style === "single" ? "'" : "";
  return (
    quote +
    sourceOf(
      pieces.map((piece) => (typeof piece === "string" ? (escapedFor(style, piece) ?? piece) : piece)),
    ) +
    quote
  );
}
