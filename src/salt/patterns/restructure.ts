// Writes all of a template of tags in the place of a match, so that each captured body prints as it did.
import type { YamlTemplate } from "../../document/template.ts";
import { withTrimmedSpace } from "../../edit/jinja.ts";
import { fitted, ownLines } from "../../edit/lines.ts";
import type { Splice } from "../../edit/splice.ts";
import type { Span, Tag, Template, TemplateNode } from "../../jinja/ast.ts";
import { spanAt, spansOver } from "../../jinja/source.ts";
import type { Found } from "./captures.ts";
import type { Filler } from "./fill.ts";
import type { Parsed } from "./parse.ts";
import { VARIABLE } from "./source.ts";
import { needsOwnSpace, parsedWith, printedIn, spaceAfter, spaceBefore, textsOver } from "./spacing.ts";

type Tags = Extract<Parsed, { kind: "tags" }>;
type Mark = Tag["open"];

/** A variable that stands for a body. `span` is that body in the file. */
interface BodyPiece {
  readonly kind: "body";
  readonly span: Span;
  readonly isSequence: boolean;
  /** The pattern's marks on either side of the variable. */
  readonly marks: { readonly before: Mark; readonly after: Mark };
}

type Piece = BodyPiece | { readonly kind: "tag"; readonly tag: Tag } | ({ readonly kind: "text" } & Span);

export interface Restructured extends Splice {
  /** Why what is printed may not be what it was. */
  readonly doubt?: string | undefined;
}

export const SPACE_CHANGES = "the whitespace that is printed there would change";

const tagOf = (piece: Piece | undefined): Tag | undefined => (piece?.kind === "tag" ? piece.tag : undefined);

/** A mark that the template adds to the pattern's is meant to change what is printed. */
const added = (wanted: Mark | undefined, matched: Mark | undefined): Mark =>
  wanted === matched ? "" : (wanted ?? "");

/** The variables between the tags of a pattern or a template that stand for bodies. */
function bodyVariables({ source: { text }, template }: Tags, found: Found) {
  return [...text.matchAll(VARIABLE)].flatMap(({ index: start, 0: whole, 1: sigils = "", 2: name }) => {
    const capture = found.capture(name);
    return capture?.kind === "body" && !spanAt(template.tags, start)
      ? { start, end: start + whole.length, name, span: capture.span, isSequence: sigils.length > 1 }
      : [];
  });
}

function piecesOf(pattern: Tags, template: Tags, found: Found): Piece[] {
  const { text } = template.source;
  const matched = bodyVariables(pattern, found);
  const { tags } = pattern.template;
  const bodies = bodyVariables(template, found).map(({ start, end, name, span, isSequence }) => {
    const at = matched.find((each) => each.name === name)?.start ?? 0;
    const marks = {
      before: tags.findLast((tag) => tag.start < at)?.close ?? "",
      after: tags.find((tag) => tag.start > at)?.open ?? "",
    } as const;
    return { start, end, piece: { kind: "body", span, isSequence, marks } as const };
  });
  const own = template.template.tags.map((tag) => ({ ...tag, piece: { kind: "tag", tag } as const }));
  const pieces: Piece[] = [];
  let at = 0;
  for (const { start, end, piece } of [...own, ...bodies].sort((a, b) => a.start - b.start)) {
    if (at < start) pieces.push({ kind: "text", start: at, end: start });
    pieces.push(piece);
    at = end;
  }
  if (at < text.length) pieces.push({ kind: "text", start: at, end: text.length });
  // A sequence brings its own whitespace, so that between it and a statement only lays the template out.
  return pieces.filter((piece, index) => {
    const sides = [pieces[index - 1], pieces[index + 1]];
    return !(
      piece.kind === "text" &&
      text.slice(piece.start, piece.end).trim() === "" &&
      sides.some((side) => side?.kind === "body" && side.isSequence) &&
      sides.some((side) => side?.kind === "tag" && side.tag.kind !== "output")
    );
  });
}

export interface Restructuring {
  readonly file: YamlTemplate;
  readonly pattern: Tags;
  readonly template: Tags;
  readonly found: Found;
  readonly filler: Filler;
  /** A span of the file, with the matches inside it rewritten. */
  rewritten(span: Span): string;
  /** Whether blank lines mean nothing where the match is. */
  isLayout(): boolean;
}

/**
 * A tag of the template takes the mark that trimmed the body, or the text outside the match, that it now touches.
 * Where no tag is there to take it, the whitespace that the mark trimmed is left out.
 */
export function restructure(given: Restructuring, nodes: readonly TemplateNode[]): Restructured {
  const { file, pattern, template, found, filler } = given;
  const { source } = file;
  const match = { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
  const own = spansOver(file.template.tags, match);
  const pieces = piecesOf(pattern, template, found);
  const bodies = pieces.flatMap((piece) => (piece.kind === "body" ? piece.span : []));
  const [first, last] = [pieces[0], pieces.at(-1)];
  const outer = {
    open: added(tagOf(first)?.open, pattern.template.tags[0]?.open),
    close: added(tagOf(last)?.close, pattern.template.tags.at(-1)?.close),
  };
  const isValue = template.template.tags.length === 0 && own.every(({ kind }) => kind === "output");
  const trimmed = withTrimmedSpace(file, match);
  const start = first?.kind === "body" || isValue ? trimmed.start : match.start;
  const end = last?.kind === "body" || isValue ? trimmed.end : match.end;
  // The template's own lines start in the column of the match. Those of a capture stay where they are.
  const margin = ownLines(source, match)
    ? source.slice(source.lastIndexOf("\n", match.start) + 1, match.start).replace("\ufeff", "")
    : "";

  const textOf = (piece: Piece, before: Piece | undefined, after: Piece | undefined): string => {
    if (piece.kind === "text") return filler.text(piece, margin);
    if (piece.kind === "body") {
      const { span } = piece;
      const texts = textsOver(file.template, span);
      const [head, tail] = [texts[0], texts.at(-1)];
      return given.rewritten({
        start: !tagOf(before) && head?.start === span.start ? head.printed.start : span.start,
        end: !tagOf(after) && tail?.end === span.end ? tail.printed.end : span.end,
      });
    }
    let { open, close } = piece.tag;
    if (!before) open = outer.open || (own[0]?.open ?? "");
    else if (before.kind === "body") {
      const old = own.find((tag) => tag.start === before.span.end);
      open = added(open, before.marks.after) || (old?.open ?? "");
    }
    if (!after) close = outer.close || (own.at(-1)?.close ?? "");
    else if (after.kind === "body") {
      const old = own.find((tag) => tag.end === after.span.start);
      close = added(close, after.marks.before) || (old?.close ?? "");
    }
    return filler.tag(piece.tag, { open, close });
  };

  let text = "";
  const placed = pieces.map((piece, index) => {
    const from = start + text.length;
    const written = textOf(piece, pieces[index - 1], pieces[index + 1]);
    text += fitted(written.replaceAll("\r\n", "\n"), 0, source, match.start);
    return { piece, start: from, end: start + text.length };
  });
  const splice = { start, end, text };
  const result = bodies.length > 0 ? parsedWith(file, [splice]) : undefined;
  if (!result) return splice;

  const isSame = (was: Span, is: Span): boolean =>
    printedIn(file.template, was).replaceAll("\r", "") === printedIn(result, is).replaceAll("\r", "");
  const keepsBodies = placed.every(({ piece, ...span }, index) => {
    if (piece.kind !== "body") return true;
    const inner = { ...piece.span, text: given.rewritten(piece.span) };
    const inPlace = inner.text === file.textOf(inner) ? file.template : parsedWith(file, [inner]);
    const [trimsStart, trimsEnd] = [
      added(tagOf(pieces[index - 1])?.close, piece.marks.before),
      added(tagOf(pieces[index + 1])?.open, piece.marks.after),
    ];
    const printed = (whole: Template, body: Span): string => {
      const all = printedIn(whole, body).replaceAll("\r", "");
      const rest = trimsStart ? all.trimStart() : all;
      return trimsEnd ? rest.trimEnd() : rest;
    };
    return (
      inPlace &&
      printed(inPlace, { start: inner.start, end: inner.start + inner.text.length }) === printed(result, span)
    );
  });
  const keepsOutside =
    (first?.kind === "text" ||
      outer.open ||
      isSame(spaceBefore(source, match.start), spaceBefore(result.source, start))) &&
    (last?.kind === "text" ||
      outer.close ||
      isSame(spaceAfter(source, match.end), spaceAfter(result.source, start + text.length)));
  const captures = bodyVariables(pattern, found).map(({ span }) => span);
  const written = placed.map(({ piece, ...span }) => (piece.kind === "text" ? printedIn(result, span) : ""));
  const isKept =
    keepsBodies &&
    keepsOutside &&
    !needsOwnSpace(file, match, bodies, captures, written.join(""), given.isLayout);
  return { ...splice, doubt: isKept ? undefined : SPACE_CHANGES };
}
