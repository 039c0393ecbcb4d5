// The text of a scalar, apart from how it is written, and edits to parts of it.
import { FILLER, FILLER_START } from "../document/filler.ts";
import type { Scalar } from "../document/node.ts";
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

const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1b",
  N: "\x85",
  _: "\xa0",
  L: "\u2028",
  P: "\u2029",
};
const BREAKS = String.raw`(?:\r?\n[ \t]*)+`;
/** What is not written as itself. A line break folds into a space, and each blank line after it is a line break. */
const UNITS: Record<Exclude<ScalarStyle, "block">, RegExp> = {
  plain: new RegExp(String.raw`[ \t]*${BREAKS}|[\s\S]`, "g"),
  alias: /[\s\S]/g,
  single: new RegExp(String.raw`''|[ \t]*${BREAKS}|[\s\S]`, "g"),
  double: new RegExp(String.raw`\\(?:x..|u....|U[\dA-Fa-f]{8}|${BREAKS}|[\s\S])|[ \t]*${BREAKS}|[\s\S]`, "g"),
};

function decoded(unit: string, style: ScalarStyle): string {
  if (unit.includes("\n")) {
    if (style === "block") return "\n";
    return unit.replace(/[^\n]/g, "").slice(1) || (unit.startsWith("\\") ? "" : " ");
  }
  if (unit.length === 1 || style !== "double") return unit.charAt(0);
  return unit.length > 2
    ? String.fromCodePoint(Math.min(Number.parseInt(unit.slice(2), 16) || 0, 0x10ffff))
    : (ESCAPES[unit.charAt(1)] ?? unit.charAt(1));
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

const isFolded = ({ style, source }: Scalar): boolean => style !== "block" && source.includes("\n");

/** Whether a scalar has one text, in which each tag only prints. */
const isOneText = (scalar: Scalar): boolean =>
  !scalar.varies &&
  spansOver(scalar.file.template.tags, scalar).every(
    ({ kind, open, close }) => kind === "output" && !open && !close,
  );

/** A view's text as YAML loads it. A view keeps the indentation of the lines inside quotes and brackets. */
function loadedText(scalar: Scalar, text: string): string {
  if (!isFolded(scalar) || !isOneText(scalar)) return text;
  const fillers = text.match(FILLER) ?? [];
  return mappedText(scalar).text.replaceAll(TAG, () => fillers.shift() ?? "");
}

/** The text that each branch gives a scalar, with `TAG` for what Jinja prints. */
export const branchTexts = (scalar: Scalar): string[] => [
  ...new Set(scalar.occurrences.map(({ syntax }) => loadedText(scalar, syntax.text).replace(FILLER, TAG))),
];

/** Whether splices bring a space or another line break next to a line break, which would fold them into one. */
function foldsAway(scalar: Scalar, splices: Attempt["splices"]): boolean {
  const { file, start, end } = scalar;
  const marked = (span: Span): string => {
    const tags = spansOver(file.template.tags, span);
    return [...tags, undefined]
      .map((tag, index) => {
        const text = file.source.slice(tags[index - 1]?.end ?? span.start, tag?.start ?? span.end);
        return text.replace(/(?:\\|[ \t]*)(?:\r?\n[ \t]*)+/g, "\n") + (tag?.kind === "output" ? TAG : "");
      })
      .join("");
  };
  const meetings = (text: string): number => text.match(/[ \t\n](?=\n)|\n(?=[ \t])/g)?.length ?? 0;
  const after = [...splices, { start: end, end, text: "" }].map(
    (splice, index) => marked({ start: splices[index - 1]?.end ?? start, end: splice.start }) + splice.text,
  );
  return meetings(after.join("")) > meetings(marked({ start, end }));
}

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
  const changeOf = (old: string, text: string) => {
    const pieces = substituted(text, find);
    const isWritten = pieces.some((piece) => typeof piece !== "string");
    return {
      old,
      isWritten,
      pieces: pieces.flatMap((piece) => (typeof piece === "string" ? withTags(file, piece) : piece)),
    };
  };
  const viewTexts = [...new Set(occurrences.map(({ syntax }) => syntax.text))];
  const changed = viewTexts.map((old) => changeOf(old, loadedText(scalar, old)));
  const hasJinja = changed.some(({ pieces }) => pieces.some((piece) => typeof piece !== "string"));
  const isString = style !== "plain" || changed.some(({ old }) => readsAsString(old));
  const attempt = (written: ScalarStyle, splices: Attempt["splices"], changes = changed): Attempt => {
    const texts = changes.map(({ old, pieces }) => [file.fillers.restore(old), pieces] as const);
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
  const styleOf = ([only]: typeof changed): ScalarStyle => {
    const needed = style === "block" ? style : styleFor(only?.pieces ?? [], style, inFlow);
    return losesWords && needed === "plain" ? "single" : needed;
  };
  const requoted = styleOf(changed);
  const attempts: Attempt[] = [];
  const inPlace = spliced(scalar, find);
  // Where the lines stay, the proof sees them as a view does.
  const inViews = isFolded(scalar) ? viewTexts.map((old) => changeOf(old, old)) : changed;
  if (
    inPlace &&
    !(hasJinja && styleOf(inViews) !== style) &&
    !(isFolded(scalar) && foldsAway(scalar, inPlace))
  ) {
    attempts.push(attempt(style, inPlace, inViews));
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
