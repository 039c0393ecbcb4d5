import { derivedText, isKnown, type PartialString } from "./text.ts";
import {
  type ListShape,
  listOf,
  type MapEntry,
  type MapShape,
  type PillarLookup,
  type Shape,
  UNDEFINED,
  union,
  unionOf,
  unknown,
  type Value,
  withPillar,
} from "./value.ts";

/** `object[key]`, or `object.key`. */
export function lookUp(object: Value, key: PartialString): Value {
  const name = isKnown(key) ? key.text : undefined;
  const [only, other] = object;
  if (only?.kind === "map" && !other && only.merged.length === 0 && name !== undefined) {
    const entry = only.entries.get(name);
    if (entry) return entry.value;
  }
  const found: Value[] = [];
  const seen = new Set<Shape>();
  // Where a mapping surely has the key, those merged into it cannot leave it undefined.
  const visit = (shapes: Value, isDefined: boolean): void => {
    for (const shape of shapes) {
      if (shape.kind !== "map") {
        const value = itemOf(shape, key, name);
        found.push(isDefined ? value.filter(({ kind }) => kind !== "undefined") : value);
        continue;
      }
      const isSure = name !== undefined && shape.entries.has(name);
      if (!seen.has(shape)) {
        for (const { value } of name === undefined ? shape.entries.values() : entriesNamed(shape, name))
          found.push(isDefined ? value.filter(({ kind }) => kind !== "undefined") : value);
        if (shape.merged.length > 0) seen.add(shape);
        for (const merged of shape.merged) visit(merged, isDefined || isSure);
      }
      if (!isSure && !isDefined && found.at(-1) !== UNDEFINED) found.push(UNDEFINED);
    }
  };
  visit(object, false);
  return unionOf(found);
}

function itemOf(shape: Shape, key: PartialString, name: string | undefined): Value {
  switch (shape.kind) {
    case "list": {
      const item = shape.isExact && /^-?\d+$/.test(key.text) ? shape.items.at(Number(key.text)) : undefined;
      return item ?? unionOf([...shape.items, shape.isExact ? UNDEFINED : unknown("item", [shape], [key])]);
    }
    case "pillar":
    case "grains":
    case "opts": {
      if (shape.kind === "opts" && shape.path.length === 0 && (name === "pillar" || name === "grains"))
        return [{ ...shape, kind: name }];
      const computed = name === undefined ? [...shape.computed, [key]] : shape.computed;
      return [{ ...shape, path: [...shape.path, name], computed }];
    }
    case "function":
      return [{ kind: "function", name: shape.name ? `${shape.name}.${key.text}` : key.text }];
    case "undefined":
    case "constant":
      return UNDEFINED;
    default:
      return unknown("item", [shape], [key]);
  }
}

/** The entry with a name, or else those whose keys Jinja computes. */
function entriesNamed({ entries }: MapShape, name: string): MapEntry[] {
  const entry = entries.get(name);
  if (entry) return [entry];
  const found: MapEntry[] = [];
  for (let next = entries.get("\u00000"); next; next = entries.get(`\0${found.length}`)) found.push(next);
  return found;
}

/** One turn of a loop. It is sure if every render takes it. */
export interface Turn {
  readonly value: Value;
  readonly isSure: boolean;
}

/** What a loop over a value gives, turn by turn. `part` is the method that a mapping is looped over by. */
export function turnsOver(
  value: Value,
  pillar: PillarLookup,
  part: "keys" | "values" | "items" = "keys",
): Turn[] {
  const all = new Set(withPillar(value, pillar));
  const isOne = all.size === 1 && !value.some(({ kind }) => kind === "pillar");
  const turns: Turn[] = [];
  const entries = new Map<string, MapEntry & { isSure: boolean }>();
  const project = ({ key: written, value: held }: MapEntry): Value => {
    // A key's literal is not for editing: look-ups such as `a.b` read it, and leave no trace.
    const key = written.map((shape) =>
      shape.kind === "text" && isKnown(shape) ? derivedText(shape, shape.text) : shape,
    );
    return part === "keys" ? key : part === "values" ? held : [listOf([key, held])];
  };
  for (const shape of all) {
    const isSure = isOne && value.includes(shape);
    if (shape.kind === "list" || shape.kind === "map")
      for (const other of withPillar(shape.merged.flat(), pillar)) all.add(other);
    if (shape.kind === "list")
      turns.push(...shape.items.map((item) => ({ value: item, isSure: isSure && shape.isExact })));
    else if (shape.kind === "map") {
      for (const [name, entry] of shape.entries) {
        const earlier = entries.get(name);
        entries.set(
          name,
          earlier ? { ...earlier, value: union(earlier.value, entry.value) } : { ...entry, isSure },
        );
      }
    } else if (
      shape.kind !== "undefined" &&
      shape.kind !== "constant" &&
      !(shape.kind === "text" && !shape.text)
    ) {
      const key = unknown("key", [shape]);
      turns.push({ value: project({ key, value: unknown("value", [shape]) }), isSure: false });
    }
  }
  return [
    ...[...entries.values()].map((entry) => ({ value: project(entry), isSure: entry.isSure })),
    ...turns,
  ];
}

export function listFrom(turns: readonly Turn[]): ListShape {
  return listOf(
    turns.map(({ value }) => value),
    turns.every(({ isSure }) => isSure),
  );
}

/** `target.update(source)`. What the target held stays possible, since the update may be in a branch. */
export function mergeInto(target: Value, source: Value): void {
  for (const shape of target) {
    if (shape.kind === "list") shape.isExact = false;
    if (shape.kind === "map" || shape.kind === "list") shape.merged.push(source);
  }
}
