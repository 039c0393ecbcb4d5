import { Composer, type CST, isAlias, isMap, isScalar, isSeq, type ParsedNode, Parser } from "yaml";
import { MAX_DEPTH } from "../jinja/source.ts";
import { tooDeep } from "./chunks.ts";
import {
  blockScalar,
  type ChunkSyntax,
  type ScalarStyle,
  type ScalarSyntax,
  type Syntax,
  syntax,
} from "./syntax.ts";

// Salt reads YAML 1.1 with twists of its own, so scalars stay text. Two arms may give one key twice.
const OPTIONS = { schema: "failsafe", uniqueKeys: false, keepSourceTokens: true, strict: false } as const;

const STYLES: Record<string, ScalarStyle> = {
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "block",
  BLOCK_FOLDED: "block",
};

/** Parses any YAML. `toSource` places an error about nesting. */
export function parseYaml(text: string, toSource: (offset: number) => number): ChunkSyntax {
  const [document, second] = new Composer(OPTIONS).compose(new Parser().parse(text), true, text.length);
  const error = document?.errors[0];
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep(toSource(error.pos[0]));
  if (error) return { error: { message: error.message, offset: error.pos[0] } };
  if (second) return { error: { message: "A second YAML document", offset: second.range[0] } };
  const root = syntax("root", 0, -1, 0, false);
  new Builder(text, toSource).fill(root, document?.contents ?? null, 0);
  return { root };
}

class Builder {
  readonly #toSource: (offset: number) => number;
  readonly #text: string;

  constructor(text: string, toSource: (offset: number) => number) {
    this.#toSource = toSource;
    this.#text = text;
  }

  fill(node: Syntax, value: ParsedNode | null, depth: number): void {
    if (!value) return;
    if (depth > 2 * MAX_DEPTH || (depth > MAX_DEPTH && node.kind === "entry")) {
      throw tooDeep(this.#toSource(node.start));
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
    return style === "block"
      ? blockScalar(this.#text, start, end, node.source)
      : { start, end, style, text: node.source };
  }
}

function dashesOf(token: CST.Token | undefined): number[] {
  if (token?.type !== "block-seq") return [];
  return token.items.flatMap((item) => item.start.find(({ type }) => type === "seq-item-ind")?.offset ?? []);
}
