import type { Span } from "../jinja/ast.ts";
import { BEYOND, firstIndex } from "../jinja/source.ts";

interface Ignored extends Span {
  /** The transforms that it is for. None means all. */
  readonly names: readonly string[];
}

const COMMENT = /(?:\{#[-+]?\s*|#[ \t]*)salt-codemod:[ \t]*ignore(-file)?(?!\w|-\w)[ \t]*\[?([\w, \t-]*)/g;
/** A reason may follow the names: after a dash, or from the first two plain words in a row. */
const REASON = /(?<![\w-])(?:-|[a-z]+[ \t]+[a-z]+(?![\w-])).*/i;
/** A line, which takes in the whole of each Jinja tag or comment that starts on it. */
const LINE = /(?:[^\n{]+|\{%.*?%\}|\{#.*?#\}|\{\{.*?\}\}|\{)*\n?/sy;
const JINJA = /\{%.*?%\}|\{#.*?#\}|\{\{.*?\}\}/gs;
const EMPTY_LINE = /^\s*(?:\{#.*?#\}\s*)?(?:#|---|$)/s;
const BLOCK_START = /^\s*\{%[-+]?\s*(if|for|macro|call|filter|with|block)\b/;

/** Tells whether an ignore comment in `source` covers an offset, for any of these transforms. */
export function ignoreComments(source: string): (offset: number, transforms: readonly string[]) => boolean {
  if (!source.includes("salt-codemod:")) return () => false;
  const text = source.replace(/\r(?!\n)/g, "\n");
  const ranges: Ignored[] = [...text.matchAll(COMMENT)].map(({ index, 1: wholeFile, 2: words = "" }) => ({
    ...(wholeFile ? { start: 0, end: BEYOND } : coveredBy(text, index)),
    names: words.replace(REASON, "").match(/[\w-]+/g) ?? [],
  }));
  // For each name, its ranges in order, each stretched to the furthest end so far.
  const reaches = new Map<string, Span[]>();
  for (const { start, end, names } of ranges.sort((a, b) => a.start - b.start)) {
    for (const name of names.length > 0 ? names : [""]) {
      const spans = reaches.get(name) ?? [];
      reaches.set(name, spans);
      spans.push({ start, end: Math.max(end, spans.at(-1)?.end ?? 0) });
    }
  }
  return (offset, transforms) =>
    ["", ...transforms].some((name) => {
      const spans = reaches.get(name) ?? [];
      return offset < (spans[firstIndex(spans, ({ start }) => start > offset) - 1]?.end ?? 0);
    });
}

/** The comment's line or, if it is alone there, the next one; and the Jinja block or indented lines that this opens. */
function coveredBy(source: string, comment: number): Span {
  const start = source.lastIndexOf("\n", comment) + 1;
  let at = start;
  const next = (): string => {
    LINE.lastIndex = at;
    const line = LINE.exec(source)?.[0] ?? "";
    at += line.length;
    return line.replace(/^\ufeff/, "");
  };
  let head = next();
  while (head && EMPTY_LINE.test(head)) head = next();
  const block = BLOCK_START.exec(head)?.[1];
  if (block) return { start, end: Math.max(at, blockEnd(source, block, at - head.length)) };
  let end = at;
  if (!holdsYaml(head)) return { start, end };
  const column = head.search(/\S/);
  const isKey = !/^\s*- /.test(head);
  for (let line = next(); line; line = next()) {
    const indent = line.search(/\S/);
    const isUnder = indent > column || (indent === column && isKey && /^\s*- /.test(line));
    if (isUnder) end = at;
    else if (holdsYaml(line)) break;
  }
  return { start, end };
}

/** Lines of nothing but Jinja and comments stand at any column, so they do not end what a comment covers. */
function holdsYaml(line: string): boolean {
  return !/^\s*(?:#|$)/.test(line.replace(JINJA, ""));
}

function blockEnd(source: string, name: string, from: number): number {
  const tags = new RegExp(String.raw`\{#.*?#\}|\{%[-+]?\s*((?:end)?${name})\b`, "gs");
  tags.lastIndex = from;
  let depth = 0;
  for (const { index, 0: text, 1: tag } of source.matchAll(tags)) {
    if (tag) depth += tag === name ? 1 : -1;
    if (depth === 0) return index + text.length;
  }
  return source.length;
}
