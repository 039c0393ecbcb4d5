// The text of a scalar, apart from how it is written, and edits to parts of it.
import { FILLER, FILLER_START } from "../document/filler.ts";
import type { Scalar } from "../document/node.ts";
import { decoded, UNITS } from "../document/scalar-units.ts";
import type { ScalarStyle } from "../document/syntax.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { spansOver } from "../jinja/source.ts";
import { fitted } from "./lines.ts";
import type { Attempt, Placement } from "./operation.ts";
import { readsAsString } from "./quote.ts";
import { escapedFor, type Piece, sourceOf, styleFor, writeScalar } from "./write-scalar.ts";

/** In a text that is searched, stands for a tag. */
export const TAG = "\0";

/** Puts pieces in the place of a span of some text. */
export interface Substitution extends Span {
  readonly pieces: readonly Piece[];
}

/** A text, and the span of the source that each of its characters is written in. */
export interface MappedText {
  readonly text: string;
  readonly spans: readonly Span[];
}

/** The margin of a block scalar's lines, and where the first starts. */
function blockLayout({ source, start }: Scalar): { margin: number; from: number } {
  const [header = "", margin = ""] = /^.*(?:\r?\n[ \t]*(?:\{%.*%\}[ \t]*)?(?=\r?\n))*\r?\n( *)/.exec(
    source,
  ) ?? [source];
  return { margin: margin.length, from: start + header.length };
}

/** A scalar's text in all branches at once. It is near enough to find text in: the proof holds each edit to the true text. */
export function mappedText(scalar: Scalar): MappedText {
  const { file, style } = scalar;
  const quote = Number(style === "single" || style === "double");
  const { margin, from } =
    style === "block" ? blockLayout(scalar) : { margin: 0, from: scalar.start + quote };
  const units = style === "block" ? new RegExp(`\\r?\\n {0,${margin}}|[\\s\\S]`, "g") : UNITS[style];
  const end = scalar.end - quote;
  let text = "";
  const spans: Span[] = [];
  let at = from;
  for (const tag of [...spansOver(file.template.tags, { start: from, end }), { start: end, end }]) {
    for (const { 0: unit, index } of file.source.slice(at, tag.start).matchAll(units)) {
      const characters = decoded(unit, style);
      text += characters;
      for (let count = characters.length; count > 0; count--)
        spans.push({ start: at + index, end: at + index + unit.length });
    }
    if (tag.end > tag.start) text += TAG;
    if (tag.end > tag.start) spans.push(tag);
    at = tag.end;
  }
  return { text, spans };
}

/** Whether a scalar has one text, in which each tag only prints. */
const isOneText = (scalar: Scalar): boolean =>
  !scalar.varies &&
  spansOver(scalar.file.template.tags, scalar).every(
    ({ kind, open, close }) => kind === "output" && !open && !close,
  );

/** The text that each branch gives a scalar, with `TAG` for what Jinja prints. */
export const branchTexts = (scalar: Scalar): string[] => [
  ...new Set(scalar.occurrences.map(({ syntax }) => syntax.text.replace(FILLER, TAG))),
];

/** The span of the source that a span of a mapped text is written in. */
function sourceSpan({ spans }: MappedText, { start, end }: Span, ifEmpty: number): Span {
  const from = spans[start]?.start ?? spans.at(-1)?.end ?? ifEmpty;
  return { start: from, end: end > start ? (spans[end - 1] as Span).end : from };
}

/** An edit to a scalar. `quotesJinja` if it puts quotes around what Jinja prints, which then stays a string. */
export interface Respelling {
  readonly operation: Placement;
  readonly quotesJinja: boolean;
}

/** Makes the substitutions that `find` gives for each of a scalar's texts, quoted and escaped as they need. A string stays a string. */
export function substitute(
  scalar: Scalar,
  inFlow: boolean,
  find: (text: string) => readonly Substitution[],
): Respelling {
  const { file, style, start, end, occurrences } = scalar;
  const changed = [...new Set(occurrences.map(({ syntax }) => syntax.text))].map((old) => {
    const pieces = substituted(old, find);
    const isWritten = pieces.some((piece) => typeof piece !== "string");
    return {
      old,
      isWritten,
      pieces: pieces.flatMap((piece) => (typeof piece === "string" ? withTags(file, piece) : piece)),
    };
  });
  const hasJinja = changed.some(({ pieces }) => pieces.some((piece) => typeof piece !== "string"));
  const isString = style !== "plain" || changed.some(({ old }) => readsAsString(old));
  const attempt = (written: ScalarStyle, splices: Attempt["splices"]): Attempt => {
    const texts = changed.map(({ old, pieces }) => [file.fillers.restore(old), pieces] as const);
    const readAs = hasJinja || !isString ? written : "single";
    return { proof: "data", splices, effects: [{ kind: "spelling", scalar: start, texts, style: readAs }] };
  };
  const [first] = changed;
  const whole = first?.pieces ?? [];
  // `v{{ n }}` is a string, and `{{ n }}` may be a number.
  const wordsOf = (text: string): boolean => /[^\d.:_+\-\s]/.test(text.replace(FILLER, ""));
  const losesWords =
    style === "plain" &&
    hasJinja &&
    !first?.isWritten &&
    changed.some(
      ({ old, pieces }) =>
        wordsOf(old) && !pieces.some((piece) => typeof piece === "string" && wordsOf(piece)),
    );
  const styleOf = (pieces: readonly Piece[]): ScalarStyle => {
    const needed = style === "block" ? style : styleFor(pieces, style, inFlow);
    return losesWords && needed === "plain" ? "single" : needed;
  };
  const requoted = styleOf(whole);
  const attempts: Attempt[] = [];
  const inPlace = spliced(scalar, find);
  // A line break that stays where it is needs no escape.
  const oneLine = whole.map((piece) => (typeof piece === "string" ? piece.replaceAll("\n", " ") : piece));
  if (inPlace && !(hasJinja && styleOf(oneLine) !== style)) {
    attempts.push(attempt(style, inPlace));
    if (hasJinja && requoted !== style)
      return { operation: { kind: "placement", attempts }, quotesJinja: false };
  }
  if (isOneText(scalar) && style !== "block")
    attempts.push(attempt(requoted, [{ start, end, text: writeScalar(whole, requoted) }]));
  // A block scalar folds some line breaks, and cannot start with a space.
  if (isOneText(scalar) && style === "block" && !hasJinja && !/^.*#/.test(scalar.source))
    attempts.push(attempt("double", [{ start, end, text: writeScalar(whole, "double") }]));
  return {
    operation: { kind: "placement", attempts },
    quotesJinja: requoted !== style && changed.some(({ old }) => old.includes(FILLER_START)),
  };
}

/** A view's text, whose filler stays, with the substitutions made. */
function substituted(old: string, find: (text: string) => readonly Substitution[]): Piece[] {
  const fillers = old.match(FILLER) ?? [];
  const text = old.replace(FILLER, TAG);
  const kept = (from: number, to?: number): string =>
    text.slice(from, to).replaceAll(TAG, () => fillers.shift() ?? "");
  const pieces: Piece[] = [];
  let at = 0;
  for (const { start, end, pieces: own } of find(text)) {
    pieces.push(kept(at, start), ...own);
    at = end;
  }
  return [...pieces, kept(at)];
}

function spliced(
  scalar: Scalar,
  find: (text: string) => readonly Substitution[],
): Attempt["splices"] | undefined {
  const { style, file } = scalar;
  const mapped = mappedText(scalar);
  const margin = style === "block" ? blockLayout(scalar).margin : 0;
  const splices = find(mapped.text).map((each) => {
    const pieces = each.pieces.map((piece) => (typeof piece === "string" ? escapedFor(style, piece) : piece));
    const span = sourceSpan(mapped, each, scalar.start + 1);
    // A line break at the end of the new text is followed by old text, which needs the margin too.
    const text =
      pieces.every((piece) => piece !== undefined) &&
      fitted(`${sourceOf(pieces)}x`, margin, file.source, span.start).slice(0, -1);
    return text === false ? undefined : { ...span, text };
  });
  return splices.length > 0 && splices.every((splice) => splice !== undefined) ? splices : undefined;
}

/** A view's text as pieces, with each filler as its tag. */
export function withTags(file: YamlTemplate, text: string): Piece[] {
  const fillers = text.match(FILLER) ?? [];
  return text
    .split(FILLER)
    .map((part, index) =>
      index % 2 === 0 ? part : { tag: file.fillers.restore(fillers[index >> 1] ?? "") },
    );
}
