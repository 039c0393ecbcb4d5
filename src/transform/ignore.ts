import type { Span } from "../jinja/ast.ts";

interface Ignored extends Span {
  /** The transforms that it is for. None means all. */
  readonly names: readonly string[];
}

const COMMENT =
  /(\{#[-+]?|#)[ \t]*salt-codemod:[ \t]*ignore(-file)?(?![\w-])[ \t]*\[?((?:[\w][\w-]*(?:[, \t]+|(?=[^\w-]|$)))*)/g;
/** Lines that neither begin nor end what a comment covers. */
const NEUTRAL_LINE = /^\s*(?:#|\{#|\{%|$)/;

/** Tells whether an ignore comment in `source` covers an offset, for any of these transforms. */
export function ignoreComments(source: string): (offset: number, transforms: readonly string[]) => boolean {
  const ranges: Ignored[] = source.includes("salt-codemod:")
    ? [...source.matchAll(COMMENT)].map(({ index, 2: wholeFile, 3: names = "" }) => ({
        ...(wholeFile ? { start: 0, end: Infinity } : coveredBy(source, index)),
        names: names.split(/[, \t]+/).filter(Boolean),
      }))
    : [];
  return (offset, transforms) =>
    ranges.some(
      ({ start, end, names }) =>
        start <= offset &&
        offset < end &&
        (names.length === 0 || names.some((name) => transforms.includes(name))),
    );
}

/** The comment's line or, if it is alone there, the next one; and all that is indented under that. */
function coveredBy(source: string, comment: number): Span {
  const start = source.lastIndexOf("\n", comment) + 1;
  const lines = /.*(?:\r?\n|$)/gy;
  lines.lastIndex = start;
  const next = (): string => lines.exec(source)?.[0] ?? "";
  let head = next();
  if (!source.slice(start, comment).trim()) {
    do head = next();
    while (head && /^\s*(?:#|\{#|$)/.test(head));
  }
  let end = lines.lastIndex;
  if (NEUTRAL_LINE.test(head)) return { start, end };
  const column = head.search(/\S/);
  const isKey = !/^\s*- /.test(head);
  for (let line = next(); line; line = next()) {
    if (NEUTRAL_LINE.test(line)) continue;
    const indent = line.search(/\S/);
    if (indent < column || (indent === column && !(isKey && /^\s*- /.test(line)))) break;
    end = lines.lastIndex;
  }
  return { start, end };
}
