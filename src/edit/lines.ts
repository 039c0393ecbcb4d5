import type { Context } from "../document/context.ts";
import type { YamlNode } from "../document/node.ts";
import type { Span, TemplateNode } from "../jinja/ast.ts";
import { firstEndingAfter, firstIndex } from "../jinja/source.ts";

const isSpace = (character: string | undefined): boolean => character === " " || character === "\t";

export function skipSpaces(source: string, offset: number): number {
  let at = offset;
  while (isSpace(source[at])) at++;
  return at;
}

export function skipSpacesBack(source: string, offset: number): number {
  let at = offset;
  while (isSpace(source[at - 1])) at--;
  return at;
}

export function isLineStart(source: string, offset: number): boolean {
  return offset === 0 || source[offset - 1] === "\n" || (offset === 1 && source[0] === "\ufeff");
}

export function isLineEnd(source: string, offset: number): boolean {
  return offset === source.length || source[offset] === "\n" || source[offset] === "\r";
}

/** The offset after the line break at `offset`. */
function afterBreak(source: string, offset: number): number {
  return Math.min(source.length, offset + (source.startsWith("\r\n", offset) ? 2 : 1));
}

/** The whole lines that a span has to itself, if it does. */
export function ownLines(source: string, span: Span): Span | undefined {
  const start = skipSpacesBack(source, span.start);
  const end = skipSpaces(source, span.end);
  return isLineStart(source, start) && isLineEnd(source, end)
    ? { start, end: afterBreak(source, end) }
    : undefined;
}

/** `text` with every line but the first indented, and with the line ends in use at `offset`. */
export function fitted(text: string, column: number, source: string, offset: number): string {
  const next = source.indexOf("\n", offset);
  const nearest = next < 0 ? source.lastIndexOf("\n") : next;
  const lineBreak =
    source[nearest - 1] === "\r" ? "\r\n" : nearest < 0 && source.includes("\r") ? "\r" : "\n";
  return indented(text, column).replaceAll("\n", lineBreak);
}

export function indented(text: string, column: number): string {
  return text.replace(/\n(?=[^\n])/g, `\n${" ".repeat(column)}`);
}

/**
 * The first line end from `offset` on that belongs to `context` itself, past any nested block.
 * Text put there is printed exactly when the context is, and the next tag trims what it did before.
 */
export function lineEndIn(context: Context, offset: number, source: string): number | undefined {
  return lineEndAmong(context.nodes, offset, source);
}

function lineEndAmong(nodes: readonly TemplateNode[], offset: number, source: string): number | undefined {
  const last = nodes.at(-1);
  if (!last || offset > last.end || offset < (nodes[0]?.start ?? 0)) return undefined;
  for (let index = firstEndingAfter(nodes, offset); index < nodes.length; index++) {
    const node = nodes[index] as TemplateNode;
    if (
      node.type === "Scope" &&
      node.tag.name !== "raw" &&
      offset <= node.endTag.start &&
      offset >= node.tag.end
    ) {
      return lineEndAmong(node.body, offset, source);
    }
    if (node.type !== "Text") continue;
    for (let at = Math.max(offset, node.start); at < node.end; at++) if (isLineEnd(source, at)) return at;
  }
  return last.end === source.length ? last.end : Math.max(offset, skipSpacesBack(source, last.end));
}

/** A node's span, widened to the end of any block that opens inside it. */
export function extentOf(node: YamlNode): Span {
  const { nodes } = node.context;
  const last = nodes[firstIndex(nodes, (each) => each.end >= node.end)];
  const opensInside = last && last.type !== "Text" && last.start > node.start;
  return { start: node.start, end: opensInside ? last.end : node.end };
}
