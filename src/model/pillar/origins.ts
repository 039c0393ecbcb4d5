import type { Expression } from "../../jinja/ast.ts";
import type { KeyShape, MapShape, Shape, Value } from "../values/value.ts";

/** A variable that other files import, and that holds a mapping above the key. */
export interface MapExport {
  readonly path: string;
  readonly name: string;
  /** The keys that lead from the variable to the value. */
  readonly rest: readonly string[];
  /** Whether every render of the file sets it. */
  readonly isCertain: boolean;
}

/** What an expression may hold: the pillar under the first `depth` parts of the key. */
export interface PillarOrigin {
  readonly depth: number;
  /** The first export that it came through. */
  readonly via: MapExport | undefined;
  /** The first expression that gave it. */
  readonly source: Expression;
}

/** A look-up copies the shape that it starts from, so all that is looked up in this one has its `via`. */
export type RoutedKey = KeyShape & { readonly via?: MapExport };

/** The pillar paths in a value, or merged into it, that are the key or lie above it. */
export function pathsTowards(key: readonly string[], value: Value): RoutedKey[] {
  const found: RoutedKey[] = [];
  const shapes = new Set(value);
  for (const shape of shapes) {
    if (shape.kind === "pillar" && shape.path.every((part, at) => at < key.length && part === key[at]))
      found.push(shape);
    for (const part of partsOf(shape)) for (const inner of part) shapes.add(inner);
  }
  return found;
}

function partsOf(shape: Shape): readonly Value[] {
  if (shape.kind === "map") return shape.merged;
  // A value with too many shapes still may be any of them.
  return shape.kind === "unknown" && shape.operation === "any" ? shape.operands : [];
}

/** A copy of a value, with other shapes in the place of some that it has or that are merged into it. */
export function withReplaced(value: Value, replacements: ReadonlyMap<Shape, Shape>): Value {
  const copies = new Map(replacements);
  const copy = (shape: Shape): Shape => {
    const known = copies.get(shape);
    if (known || shape.kind !== "map") return known ?? shape;
    const map: MapShape = { kind: "map", entries: shape.entries, merged: [] };
    copies.set(shape, map);
    for (const merged of shape.merged) map.merged.push(merged.map(copy));
    return map;
  };
  return value.map(copy);
}
