import { addTo } from "../base/maps.ts";
import type { Chunk } from "../document/chunks.ts";
import { FILLER_START } from "../document/filler.ts";
import { nodeId, offsetOfId } from "../document/node.ts";
import { render } from "../document/section.ts";
import { type ScalarSyntax, type Syntax, syntax } from "../document/syntax.ts";
import { YamlTemplate } from "../document/template.ts";
import { View } from "../document/view.ts";
import type { Span } from "../jinja/ast.ts";
import { firstEndingAfter, firstIndex } from "../jinja/source.ts";
import type { Data } from "./data.ts";
import { type Effect, OLD_VALUE, ROOT } from "./operation.ts";
import { sorted } from "./splice.ts";

const NONE: readonly Effect[] = [];
/** No child of any node is a root, so this matches nothing. */
const UNMATCHABLE: Data = syntax("root", 0, 0, 0, false);

/** Applies effects to the data of old chunks, to say what the new ones must load to. */
export class Expectation {
  readonly #file: YamlTemplate;
  /** Which arm the forks that the edits write take. */
  readonly #newForksTaken: boolean;
  readonly #byNode = new Map<number, Effect[]>();
  readonly #byScalar = new Map<number, Effect[]>();
  readonly #vanished: Span[];
  /** The sorted offsets that effects aim at. A node that spans none is expected as it was. */
  readonly #targets: number[];
  readonly #snippets = new Map<string, readonly Data[]>();

  constructor(file: YamlTemplate, effects: readonly Effect[], newForksTaken: boolean) {
    this.#file = file;
    this.#newForksTaken = newForksTaken;
    const vanished: Span[] = [];
    for (const effect of effects) {
      if (effect.kind === "text" || effect.kind === "spelling") addTo(this.#byScalar, effect.scalar, effect);
      else if (effect.kind === "insert") addTo(this.#byNode, effect.parent, effect);
      else if (effect.kind === "guard" && !newForksTaken) vanished.push(effect.span);
      else if ("node" in effect) addTo(this.#byNode, effect.node, effect);
    }
    this.#vanished = sorted(vanished);
    this.#targets = [...this.#byScalar.keys(), ...[...this.#byNode.keys()].map(offsetOfId)].sort(
      (a, b) => a - b,
    );
  }

  of(root: Syntax, chunk: Chunk): Data[] {
    return this.#children(root, chunk, ROOT);
  }

  #children(parent: Syntax, chunk: Chunk, id: number): Data[] {
    const children: Data[] = [];
    const insertions = (this.#byNode.get(id) ?? NONE)
      .filter((effect) => effect.kind === "insert")
      .filter(({ anchor }) => shows(parent, chunk, anchor, 2));
    const insertUpTo = (offset: number): void => {
      for (let next = insertions[0]; next && next.at <= offset; next = insertions[0]) {
        const source = { start: next.at, end: next.at };
        for (const data of this.#snippet(next.yaml)) children.push({ ...data, source });
        insertions.shift();
      }
    };
    if (insertions.length > 1) insertions.sort((a, b) => a.at - b.at);
    for (const child of parent.children) {
      const start = chunk.view.sourceStart(chunk.from + child.start);
      const end = chunk.view.sourceEnd(chunk.from + child.end);
      insertUpTo(start);
      const target = this.#targets[firstIndex(this.#targets, (offset) => offset >= start)] ?? Infinity;
      const vanished = this.#vanished[firstEndingAfter(this.#vanished, start)]?.start ?? Infinity;
      // A node that runs on into a loop's second turn may end, in the source, before it starts.
      const isUntouched = target > end && vanished > end && chunk.view.window.repeated === undefined;
      if (isUntouched) children.push(child);
      else if (vanished > start) children.push(...this.#node(child, chunk, { start, end }));
    }
    insertUpTo(Infinity);
    return children;
  }

  #node(old: Syntax, chunk: Chunk, source: Span): readonly Data[] {
    const id = nodeId(old, chunk);
    const { kind, anchor, tag } = old;
    const first = old.children[0];
    let data: Data = {
      kind,
      anchor,
      tag,
      key: old.key && this.#scalar(old.key, chunk),
      scalar: old.scalar && this.#scalar(old.scalar, chunk),
      // A collection that loses all its children must be left empty, and not null.
      flow: old.flow ?? (first && { opener: first.kind === "entry" ? "{" : "[" }),
      children: this.#children(old, chunk, id),
      source,
    };
    for (const effect of this.#byNode.get(id) ?? NONE) {
      if (effect.kind === "remove") return [];
      if (effect.kind === "replace") return this.#snippet(effect.yaml).map((each) => ({ ...each, source }));
      if (effect.kind === "empty" && !data.scalar)
        data = { ...data, flow: { opener: effect.brackets.charAt(0) } };
      if (effect.kind === "open") data = { ...data, flow: old.flow };
      if (effect.kind !== "value") continue;
      if (
        effect.scalar === undefined ||
        (old.scalar && chunk.view.sourceStart(chunk.from + old.scalar.start) === effect.scalar)
      ) {
        const written = withOldValue(this.#snippet(effect.yaml)[0] ?? UNMATCHABLE, data);
        data = { ...written, kind, key: data.key, source };
      }
    }
    return [data];
  }

  #scalar(scalar: ScalarSyntax, { view, from }: Chunk): Data["scalar"] {
    const effects = this.#byScalar.size > 0 && this.#byScalar.get(view.sourceStart(from + scalar.start));
    if (!effects) return scalar;
    let { text } = scalar;
    const spelling = effects.find((effect) => effect.kind === "spelling");
    if (spelling) {
      const written = this.#file.fillers.restore(text);
      const pieces = spelling.texts.find(([from]) => from === written)?.[1] ?? [text];
      return {
        text: pieces.map((piece) => (typeof piece === "string" ? piece : this.#fillerOf(piece.tag))).join(""),
        style: spelling.style,
      };
    }
    for (const effect of effects)
      if (effect.kind === "text") text = text.replace(effect.from, () => effect.to);
    return { text, style: text.includes(FILLER_START) ? scalar.style : "single" };
  }

  #fillerOf(tag: string): string {
    const alone = new YamlTemplate("", tag, this.#file.templating, this.#file);
    return new View(alone, alone.main, () => 0).text.trim();
  }

  #snippet(yaml: string): readonly Data[] {
    let data = this.#snippets.get(yaml);
    if (!data) {
      const file = new YamlTemplate("", `${yaml}\n`, this.#file.templating, this.#file);
      const view = new View(file, file.main, (fork) => (this.#newForksTaken ? 0 : fork.arms.length - 1));
      data = render(view).chunks.flatMap(
        (chunk): readonly Data[] => file.parse(chunk).root?.children ?? [UNMATCHABLE],
      );
      this.#snippets.set(yaml, data);
    }
    return data;
  }
}

function shows(node: Syntax, chunk: Chunk, id: number, depth: number): boolean {
  if (node.kind !== "root" && nodeId(node, chunk) === id) return true;
  return depth > 0 && node.children.some((child) => shows(child, chunk, id, depth - 1));
}

function withOldValue(written: Data, old: Data): Data {
  if (written.scalar?.text === OLD_VALUE) return { ...old, kind: written.kind, key: written.key };
  return { ...written, children: written.children.map((child) => withOldValue(child, old)) };
}
