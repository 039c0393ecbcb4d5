import type { Chunk } from "../document/chunks.ts";
import { FILLER_START } from "../document/filler.ts";
import { nodeId } from "../document/node.ts";
import { render } from "../document/section.ts";
import type { ScalarSyntax, Syntax } from "../document/syntax.ts";
import { YamlTemplate } from "../document/template.ts";
import { View } from "../document/view.ts";
import type { Span } from "../jinja/ast.ts";
import { type Effect, OLD_VALUE, ROOT } from "./operation.ts";
import { readsAsString } from "./quote.ts";

/** What a node loads to, without its layout. `source` is where an expected node was, to blame edits by. */
export interface Data {
  readonly head: string;
  readonly value: string;
  readonly children: readonly Data[];
  readonly source?: Span;
}

/** Quotes matter only where the text would otherwise not be a string, or Jinja prints some of it. */
function scalarData({ style, text }: Omit<ScalarSyntax, keyof Span>): string {
  const isString = !text.includes(FILLER_START) && (style !== "plain" || readsAsString(text));
  return `${isString && style !== "alias" ? "string" : style}=${text}`;
}

function headOf({ kind, anchor, tag }: Syntax, key: string): string {
  return anchor || tag ? `${kind} ${key} &${anchor} !${tag}` : `${kind} ${key}`;
}

const bracketsOf = (opener: string): string => (opener === "[" ? "[]" : "{}");

export function dataOf(syntax: Syntax): Data {
  const { key, scalar, flow, children } = syntax;
  const value = scalar ? scalarData(scalar) : flow && children.length === 0 ? bracketsOf(flow.opener) : "";
  return { head: headOf(syntax, key ? scalarData(key) : ""), value, children: children.map(dataOf) };
}

/** The source spans of the innermost expected nodes that `actual` does not match. */
export function differences(expected: readonly Data[], actual: readonly Data[], around: Span): Span[] {
  if (expected.length !== actual.length) return [around];
  return expected.flatMap((wanted, index) => {
    const found = actual[index] as Data;
    const source = wanted.source ?? around;
    if (wanted.head !== found.head || wanted.value !== found.value) return [source];
    return differences(wanted.children, found.children, source);
  });
}

/** Applies effects to the data of old chunks, to say what the new ones must load to. */
export class Expectation {
  readonly #file: YamlTemplate;
  /** Which arm the forks that the edits write take. */
  readonly #newForksTaken: boolean;
  readonly #byNode = new Map<number, Effect[]>();
  readonly #byScalar = new Map<number, (Effect & { kind: "text" })[]>();
  readonly #vanished: Span[] = [];
  readonly #snippets = new Map<string, Data[]>();

  constructor(file: YamlTemplate, effects: readonly Effect[], newForksTaken: boolean) {
    this.#file = file;
    this.#newForksTaken = newForksTaken;
    for (const effect of effects) {
      if (effect.kind === "text")
        this.#byScalar.set(effect.scalar, [...(this.#byScalar.get(effect.scalar) ?? []), effect]);
      else if (effect.kind === "guard" && !newForksTaken) this.#vanished.push(effect.span);
      else if ("node" in effect || "parent" in effect) {
        const id = "node" in effect ? effect.node : effect.parent;
        this.#byNode.set(id, [...(this.#byNode.get(id) ?? []), effect]);
      }
    }
  }

  of(root: Syntax, chunk: Chunk): Data[] {
    return this.#children(root, chunk, ROOT);
  }

  #children(syntax: Syntax, chunk: Chunk, id: number): Data[] {
    const children = syntax.children.flatMap((child) => this.#node(child, chunk));
    const shows = (node: Syntax, anchor: number, depth: number): boolean =>
      (node.kind !== "root" && nodeId(node, chunk) === anchor) ||
      (depth < 2 && node.children.some((child) => shows(child, anchor, depth + 1)));
    for (const effect of this.#byNode.get(id) ?? []) {
      if (effect.kind !== "insert" || !shows(syntax, effect.anchor, 0)) continue;
      const source = { start: effect.at - 0.5, end: effect.at };
      const next = children.findIndex((child) => child.source && child.source.start > source.start);
      children.splice(
        next < 0 ? children.length : next,
        0,
        ...this.#snippet(effect.yaml).map((data) => ({ ...data, source })),
      );
    }
    return children;
  }

  #node(syntax: Syntax, chunk: Chunk): Data[] {
    const { view, from } = chunk;
    const id = nodeId(syntax, chunk);
    const source = { start: view.sourceStart(from + syntax.start), end: view.sourceEnd(from + syntax.end) };
    if (this.#vanished.some(({ start, end }) => start <= source.start && source.start < end)) return [];
    const children = this.#children(syntax, chunk, id);
    const head = headOf(syntax, syntax.key ? this.#scalar(syntax.key, chunk) : "");
    let value = syntax.scalar ? this.#scalar(syntax.scalar, chunk) : "";
    const opener =
      syntax.flow?.opener ?? (syntax.children[0] && (syntax.children[0].kind === "entry" ? "{" : "["));
    if (opener && children.length === 0) value = bracketsOf(opener);

    let data: Data = { head, value, children, source };
    for (const effect of this.#byNode.get(id) ?? []) {
      if (effect.kind === "remove") return [];
      if (effect.kind === "replace") return this.#snippet(effect.yaml).map((each) => ({ ...each, source }));
      if (effect.kind === "empty" && children.length === 0 && !value)
        data = { ...data, value: effect.brackets };
      if (effect.kind !== "value") continue;
      if (
        effect.scalar === undefined ||
        (syntax.scalar && view.sourceStart(from + syntax.scalar.start) === effect.scalar)
      ) {
        const [written = data] = this.#snippet(effect.yaml);
        data = { ...withOldValue(written, data), head, source };
      }
    }
    return [data];
  }

  #scalar(scalar: ScalarSyntax, { view, from }: Chunk): string {
    const effects = this.#byScalar.size > 0 && this.#byScalar.get(view.sourceStart(from + scalar.start));
    if (!effects) return scalarData(scalar);
    const text = effects.reduce(
      (result, effect) => result.replace(effect.from, () => effect.to),
      scalar.text,
    );
    return scalarData({ text, style: text.includes(FILLER_START) ? scalar.style : "single" });
  }

  #snippet(yaml: string): Data[] {
    let data = this.#snippets.get(yaml);
    if (!data) {
      const file = new YamlTemplate("", `${yaml}\n`, this.#file.templating, this.#file);
      const view = new View(file, file.main, (fork) => (this.#newForksTaken ? 0 : fork.arms.length - 1));
      const unmatchable: Data = { head: "invalid", value: "", children: [] };
      data = render(view).chunks.flatMap(
        (chunk) => file.parse(chunk).root?.children.map(dataOf) ?? unmatchable,
      );
      this.#snippets.set(yaml, data);
    }
    return data;
  }
}

function withOldValue(written: Data, old: Data): Data {
  if (written.value === `string=${OLD_VALUE}`) return { ...old, head: written.head };
  return { ...written, children: written.children.map((child) => withOldValue(child, old)) };
}
