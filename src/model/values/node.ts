import { closure, NONE } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import type { NodeSummary, ScalarSummary } from "../tree/summary.ts";
import { turnsOver } from "./collections.ts";
import type { NameValue } from "./name-value.ts";
import { type Site, siteKey } from "./text.ts";
import {
  constant,
  listOf,
  type MapShape,
  mapOf,
  type PillarLookup,
  rootsOf,
  union,
  unknown,
  type Value,
  withPillar,
} from "./value.ts";

/** Under which conditions something is printed. */
export interface Condition {
  /** The arms that lead to it, through every macro and include. `canCoexist` and `covers` take it. */
  readonly context: Context;
  /** No render takes those arms, as the tree stands. Its references still count. */
  readonly isDead: boolean;
}

const isMerge = ({ key }: DataNode): boolean => key?.source === "<<";
const isLiteral = ({ printed }: NameValue): boolean => printed === undefined;

/** Past this depth, a list or mapping that an expression prints is not taken apart. */
const MOST_DEPTH = 12;

/**
 * An entry or item of the YAML that a render prints, wherever it is written. A hole is a place where Jinja
 * prints structure that cannot be seen.
 */
export class DataNode implements Site, Condition {
  /** @internal */
  readonly kind: "entry" | "item" | "hole";
  readonly path: string;
  readonly start: number;
  readonly end: number;
  readonly context: Context;
  readonly isDead: boolean;
  /** @internal */
  key: NameValue | undefined;
  /** @internal The column that it is printed at. */
  column = 0;
  /** @internal For a hole, whether its text starts with a dash. */
  printsItems = false;
  /** @internal */
  parent: DataNode | undefined;
  /** @internal The node that has the anchor, where its value is an alias. */
  alias: DataNode | undefined;
  /** @internal An alias that no anchor before it defines. */
  danglingAlias: ScalarSummary | undefined;
  /** @internal Absent for what an expression prints. */
  summary: NodeSummary | undefined;
  /** @internal */
  written: readonly NameValue[] = NONE;
  /** @internal */
  nested: readonly DataNode[] = NONE;
  /** @internal The tags whose output has it at its top level. */
  printedBy: readonly Site[] = NONE;
  /** @internal The tags that print into it, and the lines that go on with it after the macro or fragment that opens it. */
  continuedAt: readonly Site[] = NONE;
  /** @internal */
  readonly #pillar: PillarLookup;
  #depth = 0;
  #children: readonly DataNode[] | undefined;

  /** @internal */
  constructor(
    kind: DataNode["kind"],
    { path, start, end }: Site,
    { context, isDead }: Condition,
    pillar: PillarLookup,
  ) {
    this.kind = kind;
    this.path = path;
    this.start = start;
    this.end = end;
    this.context = context;
    this.isDead = isDead;
    this.#pillar = pillar;
  }

  /** The key, where it is known. */
  get name(): string | undefined {
    return this.key?.known;
  }

  /** Its scalar value in each branch that gives it one. */
  get scalars(): NameValue[] {
    const isStructure = ({ printed }: NameValue): boolean =>
      printed !== undefined &&
      withPillar(printed, this.#pillar).every(({ kind }) =>
        ["list", "map", "yaml", "undefined"].includes(kind),
      );
    return [...this.written.filter((each) => !isStructure(each)), ...(this.alias?.scalars ?? [])];
  }

  /** @internal All that its value holds: what is written under it, what an alias or `<<` brings, and what an expression prints. */
  get children(): readonly DataNode[] {
    if (this.#children) return this.#children;
    if (!this.alias && this.written.every(isLiteral) && !this.nested.some(isMerge)) return this.nested;
    // Set first, since an alias may stand inside its own anchor.
    this.#children = [];
    const printed = this.#depth < MOST_DEPTH ? this.written.flatMap((each) => this.nodesPrintedBy(each)) : [];
    const own = [...this.nested, ...printed, ...(this.alias?.children ?? [])];
    const merged = own
      .filter(isMerge)
      .flatMap((merge) => [merge, ...merge.items].flatMap(({ entries }) => entries));
    const kept = merged.filter(({ name }) => !own.some((other) => other.name === name));
    this.#children = [...kept, ...own.filter((child) => !isMerge(child))];
    return this.#children;
  }

  /** @internal The entries or items of the structure that an expression prints. */
  nodesPrintedBy(at: NameValue): DataNode[] {
    const shapes = withPillar(at.printed ?? [], this.#pillar);
    const make = (kind: "entry" | "item", value: Value, key?: Value): DataNode => {
      const node = new DataNode(kind, at, this, this.#pillar);
      node.key = key && at.withData(key);
      node.parent = this;
      node.#depth = this.#depth + 1;
      node.written = [at.withData(value)];
      return node;
    };
    const lists = shapes.filter(({ kind }) => kind === "list");
    const maps = shapes.filter(({ kind }) => kind === "map");
    return [
      ...rootsOf(shapes),
      ...turnsOver(lists, this.#pillar).map(({ value }) => make("item", value)),
      ...turnsOver(maps, this.#pillar, "items").flatMap(({ value: [pair] }) =>
        pair?.kind === "list" ? make("entry", pair.items[1] ?? [], pair.items[0]) : [],
      ),
    ];
  }

  get entries(): DataNode[] {
    return this.children.filter(({ kind }) => kind === "entry");
  }

  get items(): DataNode[] {
    return this.children.filter(({ kind }) => kind === "item");
  }

  /** @internal */
  get holes(): DataNode[] {
    return this.children.filter(({ kind }) => kind === "hole");
  }

  /** The entries of its value that have this key. */
  get(name: string): DataNode[] {
    return this.children.filter(({ key }) => key?.canBe(name));
  }

  /** @internal A copy of it and of what is written under it, with other keys and scalars. */
  copyWith(change: (at: NameValue) => NameValue, parent?: DataNode): DataNode {
    const copy = new DataNode(this.kind, this, this, this.#pillar);
    const { column, alias, summary, printedBy, continuedAt } = this;
    Object.assign(copy, { column, alias, summary, printedBy, continuedAt, parent });
    copy.key = this.key && change(this.key);
    copy.written = this.written.map(change);
    copy.nested = this.nested.map((node) => node.copyWith(change, copy));
    return copy;
  }

  /** @internal It, and all below it. */
  descendants(): DataNode[] {
    const found = new Set<DataNode>([this]);
    for (const node of found) for (const child of node.children) found.add(child);
    return [...found];
  }

  /** @internal Its value as Jinja would see it. Each call gives new lists and mappings, since Jinja may change them. */
  load(depth = 0): Value {
    if (depth > 10 * MOST_DEPTH) return unknown("nested");
    const values = [
      ...this.written.map(({ loaded }) =>
        loaded.flatMap((shape) => (shape.kind === "yaml" ? loadNodes(shape.roots, depth + 1) : shape)),
      ),
      this.alias?.load(depth + 1) ?? [],
      this.nested.length > 0 ? loadNodes(this.nested, depth + 1) : [],
    ];
    return values.some((value) => value.length > 0) ? union(...values) : constant(null);
  }
}

/** The tags, by `siteKey`, that print a whole value at or under some nodes, so that YAML loads it back. */
export function dataTagsIn(nodes: readonly DataNode[]): string[] {
  return [...closure(nodes, ({ nested }) => nested)]
    .flatMap(({ written }) => written)
    .flatMap(({ path, parts, printed, style }) => {
      const code = printed && style === "plain" ? parts?.[0]?.code : undefined;
      return code ? siteKey({ path, start: code.start }) : [];
    });
}

/** The list or mapping that sibling nodes make. */
export function loadNodes(siblings: readonly DataNode[], depth = 0): Value {
  const nodes = siblings.filter(({ isDead }) => !isDead);
  const holes = nodes.filter(({ kind }) => kind === "hole").map((hole) => hole.load(depth));
  const items = nodes.filter(({ kind }) => kind === "item");
  if (items.length > 0) {
    const isExact =
      holes.length === 0 && items.every(({ context, parent }) => context === (parent?.context ?? context));
    return [
      {
        ...listOf(
          items.map((item) => item.load(depth)),
          isExact,
        ),
        merged: holes,
      },
    ];
  }
  const entries = nodes.filter(({ kind }) => kind === "entry");
  // An entry under a condition may be missing, which a merged mapping stands for.
  const isSure = (entry: DataNode): boolean =>
    entry.context.fork === undefined || entry.context === entry.parent?.context;
  const entriesOf = (some: readonly DataNode[]): MapShape["entries"] =>
    mapOf(some.map((entry) => ({ key: entry.key?.texts ?? [], value: entry.load(depth) }))).entries;
  const [sure, unsure] = [true, false].map((wanted) =>
    entries.filter((entry) => !isMerge(entry) && isSure(entry) === wanted),
  ) as [DataNode[], DataNode[]];
  const merged = [
    ...holes,
    ...entries
      .filter(isMerge)
      .flatMap((merge) => (merge.items.length > 0 ? merge.items : merge))
      .map((source) => source.load(depth)),
    ...(unsure.length > 0 ? [[{ kind: "map", entries: entriesOf(unsure), merged: [] }] satisfies Value] : []),
  ];
  return [new LazyMap(() => entriesOf(sure), merged)];
}

/** Most of a defaults file is never read. */
class LazyMap implements MapShape {
  readonly kind = "map";
  readonly merged: Value[];
  #entries: MapShape["entries"] | (() => MapShape["entries"]);

  constructor(load: () => MapShape["entries"], merged: Value[]) {
    this.#entries = load;
    this.merged = merged;
  }

  get entries(): MapShape["entries"] {
    if (typeof this.#entries === "function") this.#entries = this.#entries();
    return this.#entries;
  }
}
