import type { Section } from "../../document/section.ts";
import { fitted } from "../../edit/lines.ts";
import { type Attempt, insertAt } from "../../edit/operation.ts";
import type { Splice } from "../../edit/splice.ts";
import type { Span } from "../../jinja/ast.ts";
import { spanAt, spansOver } from "../../jinja/source.ts";
import { nodeBefore, valueAt } from "./nodes.ts";
import { keepingData, type Sheet } from "./sheet.ts";

const BLANK_LINES = /(?<=^\ufeff?|\n)(?:\r?\n)+/g;
/** The lines that still belong to the state above: the ends of its blocks, and indented comments. */
const CLOSING_LINES = /^.*\r?\n(?:(?:[ \t]*\{%[-+]?\s*end\w+\s*[-+]?%\}.*|[ \t]+#.*)\r?\n)*/;

/** Leaves one blank line between states, none at the edges of a file, and a line break at its end. */
export function evenBlankLines(sheet: Sheet): Attempt[] {
  const { document, body, nodes, pinned, printers } = sheet;
  const sections = document.sections(body);
  return [undefined, ...sections].flatMap((above, index) => {
    const below = sections[index];
    const gap = { start: above?.end ?? body.start, end: below?.start ?? body.end };
    const last = nodeBefore(nodes, gap.start);
    const isUnknown =
      (last && pinned.has(last)) ||
      spansOver(printers, gap).length > 0 ||
      [above, below].some((section) => section?.content.unseen.length);
    const between = isUnknown
      ? []
      : [...surplus(sheet, gap), ...(above ? missing(sheet, gap, above, below) : [])];
    return [...(above ? surplusInside(sheet, above) : []), ...between].map((splice) => keepingData([splice]));
  });
}

function isOwnText({ document, body }: Sheet, offset: number): boolean {
  const tag = spanAt(document.template.tags, offset);
  return (!tag || tag.start === offset) && document.bodyAt(offset) === body;
}

function surplus(sheet: Sheet, gap: Span): Splice[] {
  const { source } = sheet.document;
  const from = Math.max(0, gap.start - 1);
  return [...source.slice(from, gap.end).matchAll(BLANK_LINES)].flatMap(({ index, 0: run }) => {
    const [start, end] = [from + index, from + index + run.length];
    // On the first line, `#!` would name a renderer.
    const isAtTop = /^\ufeff?$/.test(source.slice(0, Math.min(start, 2))) && !source.startsWith("#!", end);
    const kept = isAtTop || end === source.length ? 0 : run.indexOf("\n") + 1;
    return start + kept < end && isOwnText(sheet, start) ? { start: start + kept, end, text: "" } : [];
  });
}

function surplusInside(sheet: Sheet, section: Section): Splice[] {
  if (section.content.unseen.length > 0) return [];
  return surplus(sheet, { start: section.start + 1, end: section.end }).filter(({ start }) => {
    const last = nodeBefore(sheet.nodes, start);
    return last && !sheet.pinned.has(last) && !valueAt(last, start);
  });
}

function missing(sheet: Sheet, gap: Span, above: Section, below: Section | undefined): Splice[] {
  const { document, body, holdsStates } = sheet;
  const { source } = document;
  const lineBreak = (at: number): Splice[] => [insertAt(at, fitted("\n", 0, source, at))];
  if (!below) return body.scope || source.endsWith("\n") ? [] : lineBreak(source.length);
  const text = document.textOf(gap);
  const areOneLiners = [above, below].every((section) => !document.textOf(section).includes("\n"));
  const areAlternatives = spansOver(document.template.tags, gap).some(({ name }) =>
    /^el(?:se|if)$/.test(name),
  );
  if (!holdsStates || areOneLiners || areAlternatives || /\n\s*\n/.test(text)) return [];
  const closing = CLOSING_LINES.exec(text)?.[0];
  return closing && isOwnText(sheet, gap.start + closing.length) ? lineBreak(gap.start + closing.length) : [];
}
