import type { Macro } from "../render/frame.ts";
import type { DataNode } from "./node.ts";
import { gapFor, knownText, type PartialString, type Site } from "./text.ts";

/** What an expression may be: one shape for each way that a render can go. */
export type Value = readonly Shape[];

export type Shape =
  | PartialString
  | { readonly kind: "constant"; readonly value: number | boolean | null }
  | { readonly kind: "undefined" }
  | ListShape
  | MapShape
  | KeyShape
  | Macro
  /** `salt`, and what is looked up in it: `salt['pillar.get']` has the name `pillar.get`. */
  | { readonly kind: "function"; readonly name: string }
  /** The YAML that a macro or a block prints. `indent` is what a filter adds, to the first line only if `indentsFirst`. */
  | {
      readonly kind: "yaml";
      readonly roots: readonly DataNode[];
      readonly startsMidLine: boolean;
      readonly indent: number;
      readonly indentsFirst: boolean;
      /** Whether a filter took off the whitespace before its first line. */
      readonly isTrimmed?: boolean;
      /** The macro or block that printed it. */
      readonly body?: Site;
    }
  /** The result of an operation that is not evaluated. The same one on the same operands gives the same result. */
  | { readonly kind: "unknown"; readonly operation: string; readonly operands: readonly Value[] };

/** Jinja can change lists and mappings in place, so these two are mutable. */
export interface ListShape {
  readonly kind: "list";
  readonly items: Value[];
  /** Further lists whose items it may have. */
  readonly merged: Value[];
  /** Whether it has exactly `items`, in that order. */
  isExact: boolean;
}

export interface MapShape {
  readonly kind: "map";
  readonly entries: Map<string, MapEntry>;
  /** The mappings that were merged into it. */
  readonly merged: Value[];
}

export interface MapEntry {
  readonly key: Value;
  readonly value: Value;
  /** An entry of the same name that is written before it, as in another Jinja branch. */
  readonly earlier?: MapEntry;
}

/** What pillar, the grains or the settings hold under a path. A part is `undefined` where Jinja computes it. */
export interface KeyShape {
  readonly kind: "pillar" | "grains" | "opts";
  readonly path: readonly (string | undefined)[];
  /** The computed parts. */
  readonly computed: readonly Value[];
}

/** The values that the tree's own pillar has under a path. There are none if it has no such key. */
export type PillarLookup = (path: KeyShape["path"]) => Value;

/** Past this many ways, a value counts as unknown. */
const MOST_SHAPES = 64;

export const UNDEFINED: Value = [{ kind: "undefined" }];
export const constant = (value: number | boolean | null): Value => [{ kind: "constant", value }];
export const textValue = (text: string): Value => [knownText(text)];
export const unknown = (operation: string, ...operands: readonly Value[]): Value => [
  { kind: "unknown", operation, operands },
];
export const listOf = (items: Value[], isExact = true): ListShape => ({
  kind: "list",
  items,
  merged: [],
  isExact,
});
export const keyRoot = (kind: KeyShape["kind"]): Value => [{ kind, path: [], computed: [] }];

/** The top-level nodes of the YAML that a value may be. */
export const rootsOf = (value: Value): DataNode[] =>
  value.flatMap((shape) => (shape.kind === "yaml" ? shape.roots : []));

export function mapOf(entries: readonly MapEntry[], merged: Value[] = []): MapShape {
  const map: MapShape = { kind: "map", entries: new Map(), merged };
  let computed = 0;
  for (const entry of entries) {
    const name = onlyText(entry.key) ?? `\0${computed++}`;
    const earlier = map.entries.get(name);
    map.entries.set(
      name,
      earlier ? { key: entry.key, value: union(earlier.value, entry.value), earlier } : entry,
    );
  }
  return map;
}

export const union = (...values: readonly Value[]): Value => unionOf(values);

export function unionOf(values: readonly Value[]): Value {
  let shapes: Value = [];
  let distinct: Set<Shape> | undefined;
  for (const value of values) {
    if (shapes.length === 0) shapes = value;
    else if (value.length > 0 && value !== shapes) {
      distinct ??= new Set(shapes);
      for (const shape of value) distinct.add(shape);
    }
  }
  if (!distinct) return shapes;
  shapes = [...distinct];
  if (shapes.length <= MOST_SHAPES) return shapes;
  return [
    ...shapes.filter(({ kind }) => kind === "pillar").slice(0, MOST_SHAPES / 2),
    ...unknown("any", shapes),
  ];
}

function printedConstant(value: number | boolean | null): string {
  return value === null ? "None" : value === true ? "True" : value === false ? "False" : String(value);
}

/** The text of a value that has just one, all of it known. */
export function onlyText(value: Value): string | undefined {
  if (value.length === 1 && value[0]?.kind === "text")
    return value[0].text.includes("\0") ? undefined : value[0].text;
  const texts = value.map((shape) =>
    shape.kind === "text" ? shape.text : shape.kind === "constant" ? printedConstant(shape.value) : "\0",
  );
  const [text] = texts;
  return text?.includes("\0") || texts.some((other) => other !== text) ? undefined : text;
}

/** A value with the tree's own pillar in the place of each key that it sets. */
export function withPillar(value: Value, pillar: PillarLookup): Value {
  if (!value.some(({ kind }) => kind === "pillar")) return value;
  return union(
    ...value.map((shape) => {
      const known = shape.kind === "pillar" && shape.path.length > 0 ? pillar(shape.path) : [];
      return known.length > 0 ? known : [shape];
    }),
  );
}

/** Each text that a value may print as. */
export function textsOf(value: Value, pillar: PillarLookup): PartialString[] {
  if (value.length === 1 && value[0]?.kind === "text") return [value[0]];
  const texts = withPillar(value, pillar).flatMap((shape) => {
    if (shape.kind === "text") return shape;
    if (shape.kind === "constant") return knownText(printedConstant(shape.value));
    // Printing what is undefined fails, so that way prints nothing.
    return shape.kind === "undefined" ? [] : gapFor(shape);
  });
  return texts.length > 0 ? texts : [gapFor(unknown("undefined")[0] as Shape)];
}

/** Applies an operation to each way of picking one of each list. Past the limit, a list counts as one gap. */
export function combine<T>(
  choices: readonly (readonly PartialString[])[],
  operation: (pick: PartialString[]) => T,
): T[] {
  let picks: PartialString[][] = [[]];
  for (const texts of choices) {
    const options =
      picks.length * texts.length > MOST_SHAPES ? [gapFor(unknown("any", texts)[0] as Shape)] : texts;
    if (options.length === 1) for (const pick of picks) pick.push(options[0] as PartialString);
    else picks = picks.flatMap((pick) => options.map((text) => [...pick, text]));
  }
  return picks.map(operation);
}

/** Whether a value is true, where every way agrees. */
export function truthOf(value: Value): boolean | undefined {
  const truths = new Set(
    value.map((shape) => {
      if (shape.kind === "undefined") return false;
      if (shape.kind === "constant") return Boolean(shape.value);
      if (shape.kind === "list") return shape.isExact ? shape.items.length > 0 : undefined;
      if (shape.kind === "map") return shape.entries.size > 0 || (shape.merged.length > 0 && undefined);
      // YAML's numbers are kept as text, so `0` may be either.
      if (shape.kind === "text") return /^[\0\d.]+$/.test(shape.text) ? undefined : shape.text !== "";
      return shape.kind === "macro" || undefined;
    }),
  );
  return truths.size === 1 ? [...truths][0] : undefined;
}
