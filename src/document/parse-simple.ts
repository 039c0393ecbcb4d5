import { CST } from "yaml";
import { MAX_DEPTH } from "../jinja/source.ts";
import { skipIndent } from "./chunks.ts";
import { blockScalar, type ChunkSyntax, type ScalarSyntax, type Syntax, syntax } from "./syntax.ts";

const SCALAR =
  /(?:[^\s,[\]{}#&*!|>'"%@`?:-]|-(?=\S))(?:[^ :\n]|:(?=[^ \n])| +(?=[^ #:\n]))*|'[^'\n]*(?:''[^'\n]*)*'|"[^"\\\n]*(?:\\["\\nt][^"\\\n]*)*"/y;
const FLOW_WORD = /'[^'\n,]*'|"[^"\\\n,]*"|[^\s,[\]{}#&*!|>'"%@`?:-][^\s,[\]{}#:?'"]*/g;
const FLOW = new RegExp(
  String.raw`\{\}|\[(?: *(?:${FLOW_WORD.source})(?:, *(?:${FLOW_WORD.source}))* *)?\]`,
  "y",
);
const LINE_END = /(?: +#.*| *)(?:\n|$)/y;
const BLOCK_HEADER = /[|>][-+]?(?=\n+( +)\S)/y;
const BLANK_LINES = /(?: *(?:#.*)?(?:\n|$))*/y;

function matchAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/**
 * Parses block mappings and lists of one-line and block scalars, which is most states, many times faster
 * than `yaml`. It gives the same tree, or gives up at the first thing that is unusual or wrong.
 */
export function parseSimple(text: string): ChunkSyntax | undefined {
  if (/[\t\u2028\u2029]/.test(text)) return undefined;
  const root = syntax("root", 0, -1, 0, false);
  const open = [root];
  let top = root;
  const close = (): void => {
    const { end } = open.pop() as Syntax;
    top = open[open.length - 1] as Syntax;
    top.end = end;
  };
  const push = (kind: "entry" | "item", start: number, column: number, indicatorEnd: number): boolean => {
    const sibling = top.children[0];
    if (top.scalar || top.flow || (sibling && (sibling.kind !== kind || sibling.column !== column)))
      return false;
    const node = syntax(kind, start, column, indicatorEnd, false);
    top.children.push(node);
    top = node;
    return open.push(node) < MAX_DEPTH;
  };

  for (let lineStart = matchAt(BLANK_LINES, text, 0); lineStart < text.length; ) {
    let at = skipIndent(text, lineStart);
    const column = at - lineStart;
    while (column < top.column || (column === top.column && !(top.kind === "entry" && isDash(text, at))))
      close();
    for (; isDash(text, at); at = skipIndent(text, at + 1))
      if (!push("item", at, at - lineStart, at + 1)) return undefined;

    let scalar = scalarAt(text, at);
    const colon = scalar ? skipIndent(text, scalar.end) : at;
    if (scalar && text[colon] === ":") {
      if (!isBlank(text, colon + 1) || colon - at > 1000 || !push("entry", at, at - lineStart, colon + 1))
        return undefined;
      top.key = scalar;
      at = skipIndent(text, colon + 1);
      scalar = scalarAt(text, at);
    }

    let next = matchAt(LINE_END, text, text[at] === "#" ? at - 1 : at);
    if (next < 0) {
      if (top === root || top.scalar || top.flow || top.children.length > 0) return undefined;
      if (scalar) {
        top.scalar = scalar;
        top.end = scalar.end;
      } else if (matchAt(FLOW, text, at) > 0) readFlow(text, at, top);
      else next = readBlock(text, at, top);
      if (next < 0 && (top.scalar || top.flow)) next = matchAt(LINE_END, text, top.end);
      if (next < 0) return undefined;
    }
    lineStart = matchAt(BLANK_LINES, text, next);
  }
  while (top !== root) close();
  return { root };
}

const isBlank = (text: string, at: number): boolean =>
  at === text.length || text[at] === " " || text[at] === "\n";
const isDash = (text: string, at: number): boolean => text[at] === "-" && isBlank(text, at + 1);

function scalarAt(text: string, start: number): ScalarSyntax | undefined {
  const end = matchAt(SCALAR, text, start);
  if (end < 0 || text.startsWith("---", start) || text.startsWith("...", start)) return undefined;
  const source = text.slice(start, end);
  const style = styleOf(source);
  if (style === "plain") return { start, end, style, text: source };
  if (!/\\|''/.test(source)) return { start, end, style, text: source.slice(1, -1) };
  const token = { type: `${style}-quoted-scalar`, offset: start, indent: 0, source } as const;
  return { start, end, style, text: CST.resolveAsScalar(token).value };
}

/** Gives `node` the `{}`, or the list of words on one line, at `start`. */
function readFlow(text: string, start: number, node: Syntax): void {
  node.end = matchAt(FLOW, text, start);
  node.flow = { start, end: node.end, opener: text.charAt(start) };
  for (const { 0: word, index } of text.slice(start, node.end).matchAll(FLOW_WORD)) {
    const item = syntax("item", start + index, 0, start + index, true);
    const style = styleOf(word);
    item.end = item.start + word.length;
    item.scalar = {
      start: item.start,
      end: item.end,
      style,
      text: style === "plain" ? word : word.slice(1, -1),
    };
    node.children.push(item);
  }
}

const styleOf = (source: string): "single" | "double" | "plain" =>
  source[0] === "'" ? "single" : source[0] === '"' ? "double" : "plain";

/** Gives `node` the block scalar at `start`, and returns the offset of the line after it, or else -1. */
function readBlock(text: string, start: number, node: Syntax): number {
  BLOCK_HEADER.lastIndex = start;
  const [header, margin = ""] = BLOCK_HEADER.exec(text) ?? [];
  if (!header || margin.length <= node.column) return -1;
  const bodyStart = start + header.length + 1;
  let end = bodyStart;
  let endsInSpaces = false;
  for (; end < text.length; end = text.indexOf("\n", end) + 1 || text.length) {
    const first = skipIndent(text, end);
    if (isBlank(text, first)) endsInSpaces ||= first - end > (header.endsWith("+") ? 0 : margin.length);
    else if (first - end < margin.length) break;
    else endsInSpaces = false;
  }
  // Last lines of spaces alone are content or not by rules that are left to `yaml`.
  if (endsInSpaces) return -1;
  const token: CST.BlockScalar = {
    type: "block-scalar",
    offset: start,
    indent: node.column,
    props: [{ type: "block-scalar-header", offset: start, indent: node.column, source: header }],
    source: text.slice(bodyStart, end),
  };
  node.scalar = blockScalar(text, start, end, CST.resolveAsScalar(token).value);
  node.end = node.scalar.end;
  return end;
}
