// Turns a match of YAML into edits. What the pattern and the template share is left as it is written, with its comments and Jinja.
import type { Scalar, YamlNode } from "../../document/node.ts";
import type { ScalarStyle } from "../../document/syntax.ts";
import { extentOf } from "../../edit/lines.ts";
import { ROOT } from "../../edit/operation.ts";
import { portableYaml } from "../../edit/relocate.ts";
import { substitute } from "../../edit/scalar-text.ts";
import { entrySnippet, itemSnippet } from "../../edit/snippet.ts";
import { styleOf } from "../../edit/style.ts";
import { type Piece, sourceOf, styleFor, withBracesEscaped, writeScalar } from "../../edit/write-scalar.ts";
import type { Span } from "../../jinja/ast.ts";
import type { CallParts } from "../call.ts";
import { type Edit, edit, editAt, insertion } from "../edit.ts";
import type { Found } from "./captures.ts";
import { Filler } from "./fill.ts";
import { isState, restIn } from "./match-yaml.ts";
import { asVariable, CannotRewrite, partsOf, SIGIL } from "./source.ts";

const textOf = (scalar: Scalar | undefined): string | undefined =>
  scalar?.text.replace(/\{\{.*?\}\}/gs, (tag) => tag.replace(/\s/g, ""));

/** What a child is known by among its siblings: its key, its argument's name, or its text. */
const nameOf = (node: YamlNode): string | undefined =>
  textOf(node.key ?? node.entries[0]?.key ?? node.scalar);

export class YamlRewriter {
  readonly edits: Edit[] = [];
  /** The spans whose old text does not stay in place. */
  readonly taken: Span[] = [];
  readonly #match: YamlNode;
  readonly #found: Found;
  readonly #filler: Filler;

  constructor(match: YamlNode, template: string, found: Found) {
    this.#match = match;
    this.#found = found;
    this.#filler = new Filler(template, found, (span) => match.file.textOf(span));
  }

  rewrite(pattern: YamlNode, [first, ...more]: readonly YamlNode[]): this {
    const node = this.#match;
    const [item] = node.parents;
    // In `id: cmd.run`, the function has no node of its own.
    if (this.#callFor(pattern)?.form === "short") {
      if (first) this.#setShort(node, [first, ...more].map((each) => this.#yaml(each, false)).join("\n"));
      else this.#remove(node);
      return this;
    }
    // The other functions under the same ID are no part of the match.
    const hasOthers =
      isState(pattern) && !pattern.children.some(restIn) && node.children.length > pattern.children.length;
    if (first && hasOthers && textOf(first.key) !== textOf(pattern.key))
      throw new CannotRewrite("its ID has other functions too, which the new ID would take along");
    if (first) this.#align(pattern, first);
    else if (hasOthers)
      for (const part of pattern.children) this.#remove(this.#found.placeOf(part) as YamlNode);
    else this.#remove(item?.kind === "item" && item.children.length === 1 ? item : node);
    if (more.length === 0) return this;
    const yaml = more.map((each) => this.#yaml(each, node.parents[0]?.kind === "item")).join("\n");
    this.edits.push(
      editAt(
        node,
        () => ({ kind: "insert", parent: node.parents[0]?.id ?? ROOT, anchor: node.id, first: false, yaml }),
        undefined,
        node.parents,
      ),
    );
    return this;
  }

  #remove(node: YamlNode): void {
    if (node.kind === "hole") throw new CannotRewrite("Jinja prints some of what would be removed");
    this.edits.push(edit.remove(node));
    this.taken.push(extentOf(node));
  }

  #align(old: YamlNode, now: YamlNode): void {
    const node = this.#found.placeOf(old) as YamlNode;
    const call = this.#callFor(old);
    if (call) {
      this.#alignSplit(old, now, call);
      return;
    }
    if (node.key && now.key && textOf(old.key) !== textOf(now.key))
      this.#respell(node, node.key, this.#pieces(now.key).pieces);
    if (old.children.some((child) => this.#callFor(child)?.form === "short")) {
      this.#setShort(node, this.#value(now));
      return;
    }
    const isSameKind = old.children.length > 0 && old.children[0]?.kind === now.children[0]?.kind;
    if (isSameKind) this.#alignChildren(old, now, node);
    else if (
      old.children.length + now.children.length > 0 ||
      textOf(old.scalar) !== textOf(now.scalar) ||
      Boolean(old.flow) !== Boolean(now.flow) ||
      this.#isRetyped(old, now)
    )
      this.#setValue(node, this.#value(now, node.scalar?.style));
  }

  /** `mode: $M` to `mode: '$M'` asks for a string. */
  #isRetyped({ scalar: old }: YamlNode, { scalar: now }: YamlNode): boolean {
    return old?.style === "plain" && now !== undefined && now.style !== "plain";
  }

  /** The call that an entry such as `cmd.run:` matched, if the file writes that in another way. */
  #callFor({ key }: YamlNode): CallParts | undefined {
    return key && (this.#found.placeOf<object>(key) as CallParts | undefined);
  }

  /** Gives `id: cmd.run` other functions. It stays on one line if that is one without arguments. */
  #setShort(node: YamlNode, functions: string): void {
    const word = /^([\w-]+\.\w+): \[\]$/.exec(functions)?.[1];
    if (word === undefined || !node.scalar)
      this.#setValue(node, /^(\S+\.\S+): \[\]$/.exec(functions)?.[1] ?? functions);
    else if (word !== node.scalar.literal) this.#respell(node, node.scalar, [word]);
  }

  #setValue(node: YamlNode, value: string): void {
    this.edits.push(edit.setValue(node, value));
    this.taken.push({ start: node.indicatorEnd, end: extentOf(node).end });
  }

  /** `cmd:` over `- run` keeps that form, unless its list is written anew. */
  #alignSplit(old: YamlNode, now: YamlNode, { node, name, holder }: CallParts): void {
    const key = node.key as Scalar;
    const pieces = now.key ? this.#pieces(now.key).pieces : [];
    const [, module, word] = /^([\w-]+)\.(\w+)$/.exec(sourceOf(pieces)) ?? [];
    const isSameValue = old.scalar ? textOf(old.scalar) === textOf(now.scalar) : this.#isEmptyList(now);
    const isArguments =
      now.items.length > 0 && now.items.every((item) => restIn(item) || item.entries.length > 0);
    if (module === undefined || word === undefined || !(isSameValue || (isArguments && !old.scalar))) {
      if (sourceOf(pieces) !== key.literal) this.#respell(node, key, pieces);
      this.#setValue(node, this.#value(now));
      return;
    }
    if (module !== key.literal) this.#respell(node, key, [module]);
    if (word !== name.literal) this.#respell(holder, name, [word]);
    if (!old.scalar) this.#alignChildren(old, now, node, node.children[0] === holder ? holder : undefined);
  }

  #isEmptyList({ flow, children, file }: YamlNode): boolean {
    return children.length === 0 && flow !== undefined && file.source.charAt(flow.start) === "[";
  }

  #respell(node: YamlNode, scalar: Scalar, pieces: readonly Piece[]): void {
    const { operation } = substitute(scalar, node.inFlow, (text) => [{ start: 0, end: text.length, pieces }]);
    this.edits.push(editAt(node, () => operation, undefined, node.parents));
  }

  /** What goes first goes after `lead`. */
  #alignChildren(old: YamlNode, now: YamlNode, node: YamlNode, lead?: YamlNode): void {
    const pairs = new Map<YamlNode, YamlNode>();
    const pair = (fits: (a: YamlNode, b: YamlNode) => boolean): void => {
      for (const wanted of now.children) {
        const part = pairs.has(wanted)
          ? undefined
          : old.children.find((each) => ![...pairs.values()].includes(each) && fits(each, wanted));
        if (part) pairs.set(wanted, part);
      }
    };
    pair((a, b) => nameOf(a) === nameOf(b));
    pair((a, b) => !restIn(a) && !restIn(b));
    const order = now.children.flatMap((wanted) => old.children.indexOf(pairs.get(wanted) as YamlNode));
    const isList = now.children.some(
      ({ kind, entries }, index) =>
        kind === "item" && entries.length === 0 && !restIn(now.children[index] as YamlNode),
    );
    const kept = order.filter((index) => index >= 0);
    const isAddedInside = order.some(
      (index, at) =>
        index < 0 &&
        order.slice(0, at).some((each) => each >= 0) &&
        order.slice(at).some((each) => each >= 0),
    );
    // In a plain list the order counts, so one that changes is written anew.
    if (isList && (isAddedInside || kept.some((index, at) => index < (kept[at - 1] ?? 0)))) {
      this.#setValue(node, this.#value(now));
      return;
    }
    for (const part of old.children.filter((each) => ![...pairs.values()].includes(each)))
      for (const gone of this.#nodesAt(part)) this.#remove(gone);
    for (const [index, wanted] of now.children.entries()) {
      const part = pairs.get(wanted);
      const yaml = part ? "" : this.#yaml(wanted, node.kind === "item");
      if (part && !restIn(part)) this.#align(part, wanted);
      else if (yaml) {
        const first = kept.length > 0 && order.slice(0, index).every((each) => each < 0);
        const place = { kind: "insert", parent: node.id, anchor: node.id, first: false, yaml } as const;
        this.edits.push(
          first && lead
            ? editAt(node, () => ({ ...place, next: { side: "after", to: lead.id } }))
            : insertion(node, () => yaml, "x", { first }),
        );
      }
    }
  }

  #nodesAt(part: YamlNode): readonly YamlNode[] {
    const rest = restIn(part);
    if (!rest) return [this.#found.placeOf(part) as YamlNode];
    const capture = this.#found.restOf(part);
    return capture?.kind === "nodes" ? capture.nodes : [];
  }

  #moved(node: YamlNode): string {
    const isWhole = node.kind !== "hole" && node.parents.every(({ context }) => context === node.context);
    const yaml =
      isWhole && !node.inFlow
        ? portableYaml(node)
        : isWhole
          ? node.kind === "item"
            ? itemSnippet(node.source)
            : node.source
          : undefined;
    if (yaml === undefined)
      throw new CannotRewrite("what it would move has a comment or Jinja that cannot move with it");
    return yaml;
  }

  /** An entry or item of the template, at column 0. */
  #yaml(node: YamlNode, afterDash: boolean): string {
    const rest = restIn(node);
    if (rest) {
      const capture = this.#filler.capture(rest);
      if (capture.kind !== "nodes" || capture.nodes.some(({ kind }) => kind !== node.kind && kind !== "hole"))
        throw new CannotRewrite(
          `\`$$$${rest.name}\` does not hold ${node.kind === "item" ? "items" : "entries"}`,
        );
      return capture.nodes.map((each) => this.#moved(each)).join("\n");
    }
    const value = this.#value(node);
    return node.key
      ? entrySnippet(this.#scalar(node.key), value, styleOf(this.#match.file), afterDash)
      : itemSnippet(value);
  }

  /** `style` is that of the value that it replaces. */
  #value(node: YamlNode, style?: ScalarStyle): string {
    const variable = node.scalar?.style === "plain" ? asVariable(node.scalar.literal) : undefined;
    const capture = variable && this.#filler.capture(variable);
    if (capture?.kind === "value") {
      const { children, flow } = capture.node;
      if (capture.without) {
        const others = children.filter((child) => child !== capture.without);
        return others.map((child) => this.#moved(child)).join("\n") || "[]";
      }
      if (capture.node.scalars.length > 0 && children.length === 0 && !capture.node.scalar)
        throw new CannotRewrite("Jinja picks the value that it would move");
      return flow || children.length === 0
        ? capture.text
        : children.map((child) => this.#moved(child)).join("\n");
    }
    if (node.scalar) return this.#scalar(node.scalar, style);
    const lines = node.children.map((child) => this.#yaml(child, node.kind === "item")).filter(Boolean);
    return lines.length > 0
      ? lines.join("\n")
      : node.items.length > 0
        ? "[]"
        : node.entries.length > 0
          ? "{}"
          : node.flow
            ? node.file.textOf(node.flow)
            : "";
  }

  #pieces(scalar: Scalar): { pieces: Piece[]; styles: ScalarStyle[] } {
    const styles: ScalarStyle[] = [];
    const escaped = (text: string): Piece[] =>
      this.#match.file.templating ? withBracesEscaped(text) : [text];
    const pieces = (scalar.spellings[0] ?? []).flatMap((part): Piece[] => {
      if (typeof part !== "string") return "tag" in part ? [{ tag: this.#filler.tag(part.tag) }] : [];
      return partsOf(part).flatMap((each): Piece[] => {
        if (typeof each === "string") return escaped(each);
        const capture = this.#filler.capture(each);
        if (capture.kind === "expression") return [{ tag: `{{ ${capture.text} }}` }];
        if (capture.kind !== "text")
          throw new CannotRewrite(
            `\`$${each.name}\` is a list or a mapping, and the template has it in a string`,
          );
        const hasTags = capture.pieces.some((piece) => typeof piece !== "string");
        if (hasTags && capture.style) styles.push(capture.style);
        return hasTags ? [...capture.pieces] : escaped(capture.text);
      });
    });
    return { pieces, styles };
  }

  #scalar(scalar: Scalar, old?: ScalarStyle): string {
    if (!scalar.source.includes(SIGIL) && scalar.style !== "block") return scalar.source;
    const capture =
      scalar.style === "plain" ? this.#found.capture(asVariable(scalar.literal)?.name) : undefined;
    // A whole scalar keeps its spelling, and so its type, unless that is laid out for its old place.
    const whole = capture?.kind === "text" ? capture.whole : undefined;
    if (whole && whole.style !== "block" && !whole.source.includes("\n")) return whole.source;
    const { pieces, styles } = this.#pieces(scalar);
    // What Jinja prints is read by the rules of the quotes around it.
    const [needed, other] = new Set(styles);
    const isQuotedHere = scalar.style !== "plain" && asVariable(scalar.literal) !== undefined;
    const style = styleFor(
      pieces,
      needed ?? (isQuotedHere || scalar.source.includes("{{") ? scalar.style : (old ?? "plain")),
      false,
    );
    if (other || (needed && needed !== style && !(needed === "plain" && isQuotedHere)))
      throw new CannotRewrite("what Jinja prints in it would stand in other quotes");
    return writeScalar(pieces, isQuotedHere && style === "plain" ? scalar.style : style);
  }
}
