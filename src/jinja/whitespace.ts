import type { JinjaOptions, Span, Tag } from "./ast.ts";

/** Python's `\s`, for use in a pattern. Unlike JavaScript's, it leaves out the byte-order mark. */
export const SPACE =
  "[\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]";

const ONE_SPACE = new RegExp(SPACE);
const LF = 10;
const CR = 13;

function isSpace(code: number): boolean {
  if (code <= 32) return code >= 28 || (code >= 9 && code <= CR);
  return code >= 0x85 && ONE_SPACE.test(String.fromCharCode(code));
}

function isLineBreak(code: number): boolean {
  return code === LF || code === CR;
}

/** The first offset from `start` on that holds no whitespace. */
export function skipSpace(source: string, start: number): number {
  let at = start;
  while (at < source.length && isSpace(source.charCodeAt(at))) at++;
  return at;
}

/** What Jinja prints of the text between two tags. A tag is absent at either end of the file. */
export function printedSpan(
  source: string,
  before: Tag | undefined,
  after: Tag | undefined,
  options: JinjaOptions,
): Span {
  const start = before ? printedStart(source, before, options) : 0;
  return { start, end: after ? printedEnd(source, start, after, options) : source.length };
}

function printedStart(source: string, tag: Tag, { trimBlocks }: JinjaOptions): number {
  if (tag.close === "-") return skipSpace(source, tag.end);
  if (!trimBlocks || tag.close === "+" || tag.kind === "output" || tag.name === "raw") return tag.end;
  if (source.startsWith("\r\n", tag.end)) return tag.end + 2;
  return isLineBreak(source.charCodeAt(tag.end)) ? tag.end + 1 : tag.end;
}

function printedEnd(source: string, start: number, tag: Tag, { lstripBlocks }: JinjaOptions): number {
  let end = tag.start;
  if (tag.open === "-") {
    while (end > start && isSpace(source.charCodeAt(end - 1))) end--;
    return end;
  }
  if (!lstripBlocks || tag.open === "+" || tag.kind === "output") return end;
  while (end > start && isSpace(source.charCodeAt(end - 1)) && !isLineBreak(source.charCodeAt(end - 1)))
    end--;
  return end === 0 || isLineBreak(source.charCodeAt(end - 1)) ? end : tag.start;
}
