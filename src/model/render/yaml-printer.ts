import { appended } from "../../base/maps.ts";
import { covers } from "../../document/logic.ts";
import type { Span, Text } from "../../jinja/ast.ts";
import { firstIndex } from "../../jinja/source.ts";
import { GAP } from "../../salt/globs.ts";
import type { NodeSummary, ScalarSummary, YamlOutline } from "../tree/summary.ts";
import { NameValue } from "../values/name-value.ts";
import { DataNode } from "../values/node.ts";
import { type PillarLookup, union, type Value } from "../values/value.ts";
import { Continuations, holds } from "./continuations.ts";
import type { Frame } from "./frame.ts";
import type { Printer } from "./printer.ts";

/** Builds the nodes that one body prints, and puts in those of the macros and fragments that it prints. */
export class YamlPrinter implements Printer {
  readonly isYaml = true;
  readonly roots: DataNode[] = [];
  readonly #outline: YamlOutline;
  readonly #pillar: PillarLookup;
  readonly #anchors: Map<string, DataNode>;
  /** The latest copy of each node. A loop prints several. */
  readonly #copies = new Map<NodeSummary, DataNode>();
  /** By the start of each tag in a scalar: the latest copy of the scalar's values, and its node if it is a key. */
  readonly #pending = new Map<number, { values: Map<number, Value>; keyOf: NodeSummary | undefined }>();
  readonly #continuations = new Continuations();
  #last: DataNode | undefined;
  #startsMidLine = true;

  /** All the printers of a render share `anchors`, as they print one document. */
  constructor(outline: YamlOutline, anchors: Map<string, DataNode>, pillar: PillarLookup) {
    this.#outline = outline;
    this.#anchors = anchors;
    this.#pillar = pillar;
  }

  get result(): Value {
    return [
      { kind: "yaml", roots: this.roots, startsMidLine: this.#startsMidLine, indent: 0, indentsFirst: false },
    ];
  }

  text(node: Text, frame: Frame): void {
    if (!this.#last) {
      const printed = frame.file.template.source.slice(node.printed.start, node.printed.end);
      this.#startsMidLine &&= !/^[^\S\n]*(?:#.*)?\n/.test(printed);
    }
    this.#continuations.text(node.printed, frame);
    this.open(node, frame);
  }

  open({ start, end }: Span, frame: Frame): boolean {
    const { printables, inScalars } = this.#outline;
    if (inScalars.has(start)) this.#continuations.text({ start, end }, frame);
    for (
      let index = firstIndex(printables, (each) => each.start >= start);
      (printables[index]?.start ?? end) < end;
      index++
    ) {
      const { node, value } = printables[index] as YamlOutline["printables"][number];
      if (value) this.#addValue(node, value, frame);
      else this.#addNode(node, frame);
    }
    return inScalars.has(start);
  }

  #addNode(summary: NodeSummary, frame: Frame): void {
    const node = new DataNode(
      summary.kind,
      { path: frame.file.path, start: summary.start, end: summary.end },
      frame,
      this.#pillar,
    );
    node.column = summary.column;
    node.summary = summary;
    node.key = summary.key && this.#scalar(summary.key, frame, summary);
    this.#copies.set(summary, node);
    if (summary.anchor) this.#anchors.set(summary.anchor, node);
    const parents = this.#parentsOf(node, summary);
    if (parents.length === 0) this.#attach(node);
    for (const parent of parents) parent.nested = appended(parent.nested, node);
    node.parent ??= parents.at(-1);
    this.#last = node;
  }

  #parentsOf(node: DataNode, summary: NodeSummary): DataNode[] {
    const written = summary.parents
      .map((parent) => this.#copies.get(parent))
      .filter((copy) => copy !== undefined);
    // Below a macro call, a line belongs to what the macro printed, if it is indented under that.
    const holder = this.#holderOf(node);
    const printed = holder ? this.#continuations.continuedLike(holder) : [];
    if (printed.length === 0) return written;
    const isTaken = covers(
      printed.map(({ context }) => context),
      node.context,
    );
    return [...new Set([...(isTaken ? [] : written), ...printed.toReversed()])];
  }

  #addValue(summary: NodeSummary, scalar: ScalarSummary, frame: Frame): void {
    const node = this.#copies.get(summary);
    if (!node) return;
    if (scalar.style === "alias") {
      node.alias = this.#anchors.get(scalar.source.replace(/^\*/, ""));
      if (!node.alias) node.danglingAlias = scalar;
    } else node.written = appended(node.written, this.#scalar(scalar, frame, undefined));
  }

  #scalar(scalar: ScalarSummary, { file }: Frame, keyOf: NodeSummary | undefined): NameValue {
    const { literal, spellings } = scalar;
    const values = literal && !literal.text.includes(GAP) ? undefined : new Map<number, Value>();
    if (values)
      for (const parts of spellings)
        for (const part of parts) if ("start" in part) this.#pending.set(part.start, { values, keyOf });
    return NameValue.ofScalar(file.path, scalar, values ?? NO_TAGS, this.#pillar);
  }

  /** The nearest node above one that it is indented under. */
  #holderOf(node: DataNode): DataNode | undefined {
    let parent = this.#last;
    while (parent && !holds(parent, node)) parent = parent.parent;
    return parent;
  }

  #attach(node: DataNode): void {
    const parent = this.#holderOf(node);
    if (parent) parent.nested = appended(parent.nested, node);
    else this.roots.push(node);
    node.parent = parent;
  }

  print(tag: Span, value: Value, frame: Frame): boolean {
    const pending = this.#pending.get(tag.start);
    if (!pending) return this.#printLines(tag, value, frame);
    const keyed =
      pending.keyOf && value.every(({ kind }) => kind === "yaml") && this.#copies.get(pending.keyOf);
    if (!keyed || !pending.keyOf) {
      pending.values.set(tag.start, union(pending.values.get(tag.start) ?? [], value));
      return true;
    }
    // A macro prints the key, with some of its value. The lines below go on with the last key that it prints.
    if (keyed.parent) keyed.parent.nested = keyed.parent.nested.filter((node) => node !== keyed);
    else this.roots.splice(this.roots.lastIndexOf(keyed), 1);
    this.#last = keyed.parent;
    this.#printLines(tag, value, frame);
    let heir = this.#last;
    while (heir?.parent && heir.parent.column + (heir.parent.kind === "entry" ? 0 : 1) >= keyed.column)
      heir = heir.parent;
    if (heir) this.#copies.set(pending.keyOf, heir);
    return false;
  }

  isInComment({ start }: Span, { file }: Frame): boolean {
    const { source } = file.template;
    const lead = source.slice(source.lastIndexOf("\n", start) + 1, start);
    return !this.#outline.inScalars.has(start) && /(?:^|\s)#(?!\})[^%]*$/.test(lead);
  }

  #printLines(tag: Span, value: Value, frame: Frame): boolean {
    const { source } = frame.file.template;
    const lead = source.slice(source.lastIndexOf("\n", tag.start) + 1, tag.start);
    const margin = source.charAt(tag.start + 2) === "-" ? 0 : lead.length - lead.trimStart().length;
    const block = this.#last?.written.some(({ style }) => style === "block") ? this.#last : undefined;
    const shared =
      this.#outline.sharedHoles.get(tag.start)?.flatMap((parent) => this.#copies.get(parent) ?? []) ?? [];
    const site = { path: frame.file.path, start: tag.start, end: tag.end };
    const place = (node: DataNode, column: number): void => {
      for (const inner of node.nested.length > 0 ? descendantsOf(node) : [])
        inner.column += column - node.column;
      node.column = column;
      this.#attach(node);
      if (shared.includes(node.parent as DataNode))
        for (const other of shared) if (other !== node.parent) other.nested = appended(other.nested, node);
      this.#last = node;
      while (this.#last.nested.length > 0) this.#last = this.#last.nested.at(-1) as DataNode;
    };
    for (const shape of value) {
      if (shape.kind !== "yaml") continue;
      const columns = shape.roots.map(({ column }, index) =>
        index === 0 && shape.startsMidLine
          ? (shape.isTrimmed ? 0 : column) + margin + (shape.indentsFirst ? shape.indent : 0)
          : column + shape.indent,
      );
      if (shape.roots[0])
        this.#continuations.follow(site, { kind: shape.roots[0].kind, column: columns[0] ?? 0 }, frame);
      // Indented under a block scalar, it is more of that scalar's text.
      if (block && (columns[0] ?? 0) > block.column) return true;
      for (const [index, root] of shape.roots.entries()) place(root, columns[index] as number);
      this.#continuations.printed(site, shape.roots, frame);
    }
    const rest = value.filter(
      (shape) => shape.kind !== "yaml" && shape.kind !== "undefined" && !isBlank(shape),
    );
    if (rest.length === 0) return false;
    const written = source.slice(tag.start, tag.end);
    const hole = new DataNode("hole", site, frame, this.#pillar);
    hole.printsItems = rest.every((shape) => shape.kind === "text" && shape.text.startsWith("- "));
    const at = new NameValue(
      { ...site, source: written, style: "data" },
      [{ code: tag, value: rest }],
      this.#pillar,
    );
    // Text that starts with a line break brings its own indentation.
    const [ownMargin] = rest.flatMap((shape) =>
      shape.kind === "text" ? (/^\n( *)\S/.exec(shape.text)?.[1]?.length ?? []) : [],
    );
    const column =
      (ownMargin ?? margin) + Number(/\bindent\(\s*(\d+)\s*,\s*(?:first=)?[Tt]rue/.exec(written)?.[1] ?? 0);
    this.#continuations.follow(site, { kind: "hole", column }, frame);
    if (block && column > block.column) return true;
    const isData = rest.some(({ kind }) => kind === "list" || kind === "map");
    for (const node of isData ? hole.nodesPrintedBy(at) : []) place(node, column);
    hole.written = appended(
      hole.written,
      at.withData(rest.filter(({ kind }) => kind !== "list" && kind !== "map")),
    );
    if (rest.some(({ kind }) => kind !== "list" && kind !== "map")) place(hole, column);
    return false;
  }

  fork(arms: readonly (() => void)[]): void {
    for (const run of arms) run();
  }

  repeat({ start, end }: Span): void {
    const { printables } = this.#outline;
    for (
      let index = firstIndex(printables, (each) => each.start >= start);
      (printables[index]?.start ?? end) < end;
      index++
    ) {
      const { node, value } = printables[index] as YamlOutline["printables"][number];
      if (!value) this.#copies.delete(node);
    }
  }
}

const NO_TAGS: ReadonlyMap<number, Value> = new Map();

const isBlank = (shape: Value[number]): boolean => shape.kind === "text" && shape.text.trim() === "";

function descendantsOf(node: DataNode): Set<DataNode> {
  const found = new Set(node.nested);
  for (const each of found) for (const child of each.nested) found.add(child);
  return found;
}
