// The whitespace that is printed around a match and its captured bodies, which a rewrite must keep.
import type { YamlTemplate } from "../../document/template.ts";
import { applySplices, type Splice, sorted } from "../../edit/splice.ts";
import type { Span, Template, TemplateNode } from "../../jinja/ast.ts";
import { parseTemplate } from "../../jinja/parse.ts";
import { holds, SourceError, spanAt } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { skipSpace } from "../../jinja/whitespace.ts";

/** The stretches of text that a span has a part of. */
export function textsOver({ body }: Template, span: Span): Extract<TemplateNode, { type: "Text" }>[] {
  const texts: Extract<TemplateNode, { type: "Text" }>[] = [];
  walkNodes(body, (node) => {
    if (node.end <= span.start || span.end <= node.start) return false;
    if (node.type === "Text") texts.push(node);
    return true;
  });
  return texts;
}

/** What a span prints of its own text, in every branch. Salt prints a file's last line break even where a tag trims it. */
export function printedIn(template: Template, span: Span): string {
  const { source } = template;
  const last = source.length - (/\r?\n$/.exec(source.slice(-2))?.[0].length ?? 0);
  return [
    ...textsOver(template, span).map(({ printed }) => ({ ...printed, end: Math.min(printed.end, last) })),
    { start: last, end: source.length },
  ]
    .map(({ start, end }) => source.slice(Math.max(start, span.start), Math.min(end, span.end)))
    .join("");
}

export const spaceAfter = (source: string, start: number): Span => ({ start, end: skipSpace(source, start) });

export function spaceBefore(source: string, end: number): Span {
  let start = end;
  while (start > 0 && skipSpace(source.charAt(start - 1), 0) === 1) start--;
  return { start, end };
}

/** Absent if Jinja would reject it. */
export function parsedWith(
  { source, templating }: YamlTemplate,
  splices: readonly Splice[],
): Template | undefined {
  try {
    return parseTemplate(applySplices(source, sorted(splices)), templating || {});
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

/** Whether all that is outside `span` prints as it did, once `erased` has taken it away. */
export function keepsSurroundings(file: YamlTemplate, span: Span, erased: Splice): boolean {
  const { source, template } = file;
  const after = parsedWith(file, [erased]);
  return (
    after !== undefined &&
    printedIn(after, { start: 0, end: after.source.length }) ===
      printedIn(template, { start: 0, end: span.start }) +
        printedIn(template, { start: span.end, end: source.length })
  );
}

/** Whether only whitespace, if anything, parts two spans. */
export const areNeighbours = (source: string, a: Span, b: Span): boolean =>
  skipSpace(source, Math.min(a.end, b.end)) >= Math.max(a.start, b.start);

/** Whether a splice changes only the inside of one tag, or puts another in its place. */
function keepsTag({ tags }: Template, splice: Splice): boolean {
  const tag = spanAt(tags, splice.start);
  if (!tag || !holds(tag, splice)) return false;
  return tag.start < splice.start || /^\{[{%#](?:(?![%}#]\}).)*[%}#]\}$/s.test(splice.text);
}

/** Whether some splices trim other whitespace once those in `earlier` are made too, as when each shields a mark from it. */
export function interfere(
  file: YamlTemplate,
  earlier: readonly Splice[],
  splices: readonly Splice[],
): boolean {
  if (splices.every((splice) => keepsTag(file.template, splice))) return false;
  if (!splices.some((own) => earlier.some((other) => areNeighbours(file.source, own, other)))) return false;
  const lengthWith = (made: readonly Splice[]): number => {
    const template = parsedWith(file, made);
    return template ? printedIn(template, { start: 0, end: template.source.length }).length : Number.NaN;
  };
  return lengthWith([...earlier, ...splices]) - lengthWith(earlier) !== lengthWith(splices) - lengthWith([]);
}

/** Whether a span starts among the lines of a scalar. */
export function isInScalar(file: YamlTemplate, { start }: Span): boolean {
  return (file.sectionAt(start)?.content.roots ?? [])
    .flatMap((root) => root.descendants())
    .some(({ scalars }) => scalars.some((scalar) => scalar.start < start && start < scalar.end));
}

/** Whether a blank line means nothing at a place of a file in YAML. A macro or a `set` block may print text. */
export function isLayoutAt(file: YamlTemplate, span: Span): boolean {
  const body = file.bodyAt(span.start);
  const name = body.scope?.tag.name;
  const isYaml = !name || name === "load_yaml" || (name !== "set" && file.roots(body).length > 0);
  return isYaml && !isInScalar(file, span);
}

/** Whether the whitespace that a match prints between its own tags counts, so that `bodies` cannot do without it. */
export function needsOwnSpace(
  { source, template }: YamlTemplate,
  match: Span,
  bodies: readonly Span[],
  captures: readonly Span[],
  written: string,
  isLayout: () => boolean,
): boolean {
  const own = textsOver(template, match)
    .filter((text) => source.slice(text.start, text.end).trim() === "")
    .filter((text) => !captures.some((capture) => holds(capture, text)))
    .map((text) => printedIn(template, text))
    .join("");
  if (own === "" || own === written) return false;
  const startsLine = (offset: number): boolean => {
    const space = spaceAfter(source, offset);
    return space.end === source.length || printedIn(template, space).includes("\n");
  };
  const endsLine = ({ end }: Span): boolean => printedIn(template, spaceBefore(source, end)).endsWith("\n");
  const keepsLines =
    bodies.every(({ start }) => startsLine(start)) &&
    (startsLine(match.end) || (own.endsWith("\n") && bodies.every(endsLine)));
  return !(keepsLines && isLayout());
}
