import { Composer, type CST, isAlias, isMap, isScalar, isSeq, type ParsedNode, Parser } from "yaml";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, MAX_DEPTH } from "../jinja/source.ts";
import { type Chunk, tooDeep } from "./chunks.ts";

export type ScalarStyle = "plain" | "single" | "double" | "block" | "alias";

/** Offsets here count from the start of a chunk, so that chunks with equal text share one tree. */
export interface ScalarSyntax extends Span {
  readonly style: ScalarStyle;
  readonly text: string;
}

/** A mapping entry or list item with its value, a hole, or the root of a chunk. */
export interface Syntax {
  readonly kind: "root" | "entry" | "item" | "hole";
  readonly start: number;
  end: number;
  readonly column: number;
  /** Just after the colon or dash. */
  readonly indicatorEnd: number;
  readonly inFlow: boolean;
  key: ScalarSyntax | undefined;
  scalar: ScalarSyntax | undefined;
  /** The brackets and all between, where the value is a flow collection. */
  flow: (Span & { readonly opener: string }) | undefined;
  anchor: string | undefined;
  tag: string | undefined;
  readonly children: Syntax[];
}

export type ChunkSyntax =
  | { readonly root: Syntax; readonly error?: undefined }
  | { readonly root?: undefined; readonly error: { readonly message: string; readonly offset: number } };

// Salt reads YAML 1.1 with twists of its own, so scalars stay text. Two arms may give one key twice.
const OPTIONS = { schema: "failsafe", uniqueKeys: false, keepSourceTokens: true, strict: false } as const;

const STYLES: Record<string, ScalarStyle> = {
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "block",
  BLOCK_FOLDED: "block",
};

export function parseChunk(chunk: Chunk): ChunkSyntax {
  const text = masked(chunk);
  const [document, second] = new Composer(OPTIONS).compose(new Parser().parse(text), true, text.length);
  const error = document?.errors[0];
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep(chunk.view.sourceStart(chunk.from + error.pos[0]));
  if (error) return { error: { message: error.message, offset: error.pos[0] } };
  if (second) return { error: { message: "A second YAML document", offset: second.range[0] } };

  const root = syntax("root", 0, -1, 0, false);
  new Builder(chunk, text).fill(root, document?.contents ?? null, 0);
  for (const { start, end, column } of chunk.holes) {
    const hole = syntax("hole", start - chunk.from, column, start - chunk.from, false);
    hole.end = end - chunk.from;
    hole.scalar = {
      start: hole.start,
      end: hole.end,
      style: "plain",
      text: chunk.view.text.slice(start, end),
    };
    adopt(root, hole);
  }
  return { root };
}

function masked({ view, from, to, masks }: Chunk): string {
  let text = "";
  let at = from;
  for (const { start, end, fill } of masks.toSorted((a, b) => a.start - b.start)) {
    text += view.text.slice(at, start) + fill.repeat(end - start);
    at = end;
  }
  return text + view.text.slice(at, to);
}

function syntax(
  kind: Syntax["kind"],
  start: number,
  column: number,
  indicatorEnd: number,
  inFlow: boolean,
): Syntax {
  return {
    kind,
    start,
    end: indicatorEnd,
    column,
    indicatorEnd,
    inFlow,
    key: undefined,
    scalar: undefined,
    flow: undefined,
    anchor: undefined,
    tag: undefined,
    children: [],
  };
}

/** Gives a hole to the deepest node above it that it is indented under. */
function adopt(parent: Syntax, hole: Syntax): void {
  const position = firstIndex(parent.children, (child) => child.start > hole.start);
  let above = position - 1;
  while (parent.children[above]?.kind === "hole") above--;
  const node = parent.children[above];
  if (node && !node.inFlow && holds(node, hole.column)) adopt(node, hole);
  else parent.children.splice(position, 0, hole);
  parent.end = Math.max(parent.end, hole.end);
}

function holds(node: Syntax, column: number): boolean {
  if (column !== node.column || node.kind !== "entry") return column > node.column;
  // A list may stand in its key's own column.
  const first = node.children[0];
  return first ? first.kind !== "entry" && first.column === column : !node.scalar && !node.flow;
}

class Builder {
  readonly #chunk: Chunk;
  readonly #text: string;

  constructor(chunk: Chunk, text: string) {
    this.#chunk = chunk;
    this.#text = text;
  }

  fill(node: Syntax, value: ParsedNode | null, depth: number): void {
    if (!value) return;
    if (depth > 2 * MAX_DEPTH || (depth > MAX_DEPTH && node.kind === "entry")) {
      throw tooDeep(this.#chunk.view.sourceStart(this.#chunk.from + node.start));
    }
    node.anchor ??= value.anchor;
    node.tag = value.tag;
    if (isScalar(value) || isAlias(value)) {
      node.scalar = this.#scalar(value);
      node.end = node.scalar?.end ?? node.end;
      return;
    }
    const [start, end] = value.range;
    const inFlow = Boolean(value.flow);
    if (value.srcToken?.type === "flow-collection") {
      node.flow = { start, end, opener: value.srcToken.start.source };
    }
    if (isSeq(value)) {
      const dashes = dashesOf(value.srcToken);
      value.items.forEach((item, index) => {
        const at = dashes[index] ?? item.range[0];
        const child = syntax("item", at, this.#column(at, inFlow), inFlow ? at : at + 1, inFlow);
        this.fill(child, item, depth + 1);
        node.children.push(child);
      });
    } else if (isMap(value)) {
      for (const pair of value.items) {
        const key = pair.key && this.#scalar(pair.key);
        const colon = pair.srcToken?.sep?.find((token) => token.type === "map-value-ind")?.offset;
        const at = key?.start ?? colon ?? start;
        const indicatorEnd = colon === undefined ? (key?.end ?? at) : colon + 1;
        const child = syntax("entry", at, this.#column(at, inFlow), indicatorEnd, inFlow);
        child.key = key ?? undefined;
        child.anchor = pair.key?.anchor;
        this.fill(child, pair.value, depth + 1);
        node.children.push(child);
      }
    }
    node.end = node.flow?.end ?? node.children.at(-1)?.end ?? node.end;
  }

  #column(offset: number, inFlow: boolean): number {
    return inFlow || offset === 0 ? 0 : offset - this.#text.lastIndexOf("\n", offset - 1) - 1;
  }

  #scalar(node: ParsedNode): ScalarSyntax | undefined {
    const [start, end] = node.range;
    if (isAlias(node)) return { start, end, style: "alias", text: node.source };
    if (!isScalar(node)) return { start, end, style: "plain", text: this.#text.slice(start, end) };
    if (start === end) return undefined;
    const style = STYLES[node.type ?? ""] ?? "plain";
    if (style !== "block") return { start, end, style, text: node.source };
    const written = this.#text.slice(start, end);
    const content = written.trimEnd();
    // `yaml` supplies a final line break that the file lacks. Salt's loader does not.
    const lacksBreak = !written.includes("\n", content.length);
    return {
      start,
      end: start + content.length,
      style,
      text: lacksBreak ? node.source.replace(/\n$/, "") : node.source,
    };
  }
}

function dashesOf(token: CST.Token | undefined): number[] {
  if (token?.type !== "block-seq") return [];
  return token.items.flatMap((item) => item.start.find(({ type }) => type === "seq-item-ind")?.offset ?? []);
}
