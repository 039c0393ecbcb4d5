import { isInline, printsUnknownText } from "../document/context.ts";
import type { YamlNode } from "../document/node.ts";
import type { Span, TemplateNode } from "../jinja/ast.ts";
import { MUTATORS } from "../jinja/mutators.ts";
import { BEYOND, firstEndingAfter, firstIndex, spanAt } from "../jinja/source.ts";
import { bodiesOf, walkExpression } from "../jinja/walk.ts";
import { sorted } from "./splice.ts";

/** Joins spans that overlap, or that have only text that `bridges` between them. */
export function joined(
  spans: readonly Span[],
  bridges: (from: number, to: number) => boolean = () => false,
): Span[] {
  const result: Span[] = [];
  for (const span of sorted(spans)) {
    const last = result.at(-1);
    if (last && (span.start <= last.end || bridges(last.end, span.start))) {
      result[result.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
    } else result.push(span);
  }
  return result;
}

/** The source that prints a node in any view, with the comment on its last line and without outer whitespace. */
export function printedBy(node: YamlNode): Span[] {
  const { source } = node.file;
  const spans = node.occurrences.flatMap(({ syntax, chunk: { view, from } }) => {
    const comment = /[ \t]+#.*/y;
    comment.lastIndex = from + syntax.end;
    return view.sourceSpans(
      from + syntax.start,
      comment.test(view.text) ? comment.lastIndex : from + syntax.end,
    );
  });
  return joined(spans).flatMap(({ start, end }) => {
    const text = source.slice(start, end);
    return text.trim() ? [{ start: end - text.trimStart().length, end: start + text.trimEnd().length }] : [];
  });
}

/** The Jinja blocks and comments that serve no purpose once the `doomed` source, inside `hulls`, is gone. */
export function emptiedBlocks(
  nodes: readonly TemplateNode[],
  doomed: readonly Span[],
  hulls: readonly Span[],
  source: string,
): Span[] {
  const isDoomed = (offset: number): boolean => spanAt(doomed, offset) !== undefined;
  const hullFrom = (offset: number): Span =>
    hulls[firstEndingAfter(hulls, offset)] ?? { start: BEYOND, end: BEYOND };
  const isInHull = ({ start, end }: Span): boolean =>
    start >= hullFrom(start).start && end <= hullFrom(start).end;

  function isEmptied(node: TemplateNode, inEmptiedLoop: boolean): boolean {
    if (node.type === "Text") {
      for (let at = node.start; at < node.end; at++)
        if (!isDoomed(at) && source.charAt(at).trim()) return false;
      return true;
    }
    if (node.type === "Comment") return isInHull(node);
    if (printsUnknownText(node)) return isDoomed(node.start);
    // What a loop sets does not outlive it.
    if (node.type === "Set") return inEmptiedLoop && node.target.type !== "Attribute" && !mutates(node);
    if (node.type === "LoopControl") return inEmptiedLoop;
    // A template that extends this one may fill a block, and an empty one still hides that of the template it extends.
    if (node.type === "Scope" && node.tag.name === "block") return false;
    if (node.type !== "If" && node.type !== "For" && !(node.type === "Scope" && isInline(node))) return false;
    return bodiesOf(node).every((body) =>
      body.every((inner) => isEmptied(inner, inEmptiedLoop || node.type === "For")),
    );
  }

  const emptied: Span[] = [];
  function collect(body: readonly TemplateNode[]): void {
    for (let at = firstIndex(body, ({ end }) => end > (hulls[0]?.start ?? 0)); at < body.length; at++) {
      const node = body[at] as TemplateNode;
      if (hullFrom(node.start).start === BEYOND) break;
      if (hullFrom(node.start).start >= node.end) continue;
      if (node.type !== "Text" && isEmptied(node, false)) emptied.push({ start: node.start, end: node.end });
      else bodiesOf(node).forEach(collect);
    }
  }
  collect(nodes);
  return emptied;
}

/** Whether a tag changes a list or mapping as a side effect, so that later tags depend on it. */
function mutates(node: TemplateNode): boolean {
  let found = false;
  for (const expression of "tag" in node ? node.tag.expressions : []) {
    walkExpression(expression, (part) => {
      found ||= part.type === "Call" && part.callee.type === "Attribute" && MUTATORS.has(part.callee.name);
    });
  }
  return found;
}

/** Whether printing a node has a side effect. */
export function printingMutates(node: YamlNode): boolean {
  return node.occurrences.some(({ syntax, chunk: { view, from } }) =>
    view.segments
      .slice(view.segmentIndexAt(from + syntax.start), view.segmentIndexAt(from + syntax.end - 1) + 1)
      .some(({ filler }) => filler && mutates(filler)),
  );
}
