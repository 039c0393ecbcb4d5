// What a value may hold keys in: a path of pillar or the grains, or a mapping that the tree writes out.
import { NONE } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import { isKnown, type PartialString, patternOf, saysSomething } from "../values/text.ts";
import {
  type KeyShape,
  type ListShape,
  listOf,
  type MapEntry,
  type MapShape,
  mapOf,
  type Shape,
  textValue,
  unknown,
  type Value,
} from "../values/value.ts";
import { REGROUPS } from "./operations.ts";

export type Store = "pillar" | "grains";

export interface KeyPath {
  readonly kind: Store;
  /** With `GAP` for what Jinja computes. */
  readonly parts: readonly string[];
  /** A plain loop gave the last part, so this is an item if it ran over a list, and otherwise only a key's name. */
  readonly isTurn?: boolean;
}

/** What the model does not follow, such as the result of a custom function. */
const OPAQUE = { kind: "opaque" } as const;

export type Holder = KeyPath | MapShape | ListShape | typeof OPAQUE;

export const isPath = (holder: Holder): holder is KeyPath => "parts" in holder;

const textOf = (value: Value | undefined): string =>
  value?.length === 1 && value[0]?.kind === "text" ? value[0].text : GAP;

function partsOf({ path, computed }: KeyShape): string[] {
  let next = 0;
  return path.map((part) => part ?? textOf(computed[next++]));
}

/** All that a value may be, with all that is merged into it. */
export function holdersOf(value: Value): Holder[] {
  const found: Holder[] = [];
  const shapes = new Set(value);
  for (const shape of shapes) {
    let more: readonly Value[] = NONE;
    if (shape.kind === "map" || shape.kind === "list") {
      found.push(shape);
      more = shape.merged;
    } else if (shape.kind === "pillar" || shape.kind === "grains")
      found.push({ kind: shape.kind, parts: partsOf(shape) });
    else if (shape.kind === "unknown" && shape.operation === "any") more = shape.operands;
    else if (shape.kind === "unknown") for (const each of resultOf(shape)) found.push(each);
    for (const each of more) for (const other of each) shapes.add(other);
  }
  return found;
}

const results = new WeakMap<Shape, readonly Holder[]>();

/** The interpreter leaves a loop over unknown pillar, and what is looked up in its items, as operations. */
function resultOf(shape: Extract<Shape, { kind: "unknown" }>): readonly Holder[] {
  const known = results.get(shape);
  if (known) return known;
  // A mapping may be updated with a part of itself.
  results.set(shape, NONE);
  const { operation, operands } = shape;
  const subject = (): Holder[] => holdersOf(operands[0] ?? []);
  let result: readonly Holder[] = [OPAQUE];
  if (operation === "item") result = below(subject(), textOf(operands[1]));
  else if (operation === "value") result = below(subject(), GAP);
  else if (operation === "key") result = itemsOf(subject());
  else if (operation === ".pop")
    result = [...below(subject(), textOf(operands[1])), ...holdersOf(operands[2] ?? [])];
  else if (operation === "slice") result = subject();
  else if (REGROUPS.test(operation)) result = regrouped(operation, operands[0] ?? []);
  else if (GIVES_NO_KEYS.test(operation)) result = NONE;
  results.set(shape, result);
  return result;
}

function regrouped(operation: string, subject: Value): Holder[] {
  const group = [listOf([unknown("key", subject)], false)];
  if (!operation.startsWith("|groupby")) return [listOf([group], false)];
  // Each is a pair of a value and a group, which also go by the names `grouper` and `list`.
  const pair = mapOf(["1", "-1", "list"].map((name) => ({ key: textValue(name), value: group })));
  return [listOf([[pair]], false)];
}

const GIVES_NO_KEYS = /^(?:not$|is |[=!<>~%*/-]|(?:not )?in$|\|(?:int|float|bool|to_bool|length|count)\b)/;

/** What a plain loop over some holders gives, other than the names of keys. */
function itemsOf(holders: readonly Holder[]): Holder[] {
  const lists = holders.filter(({ kind }) => kind === "list" || kind === "opaque");
  const turns = below(holders.filter(isPath), GAP).map((each) => ({ ...each, isTurn: true }));
  return [...below(lists, GAP), ...turns];
}

/** Whether two parts of a path, either of which may have gaps, could be one key. */
export const couldBe = (part: string, name: string): boolean =>
  part === name || name.includes(GAP) || (part.includes(GAP) && couldPrint(patternOf({ text: part }), name));

/** Each way that an entry's key is written. */
export function keysOf(entry: MapEntry): PartialString[] {
  const keys: PartialString[] = [];
  for (let each: MapEntry | undefined = entry; each; each = each.earlier)
    for (const shape of each.key) if (shape.kind === "text") keys.push(shape);
  return keys;
}

export const nameOf = (name: string, { key }: MapEntry): string =>
  name.startsWith(GAP) ? textOf(key) : name;

/** The entries of a mapping that a name may find. */
export function entriesOf({ entries }: MapShape, name: string): MapEntry[] {
  const exact = entries.get(name);
  if (exact) return [exact];
  if (isKnown({ text: name }) && !entries.has(`${GAP}0`)) return [];
  return [...entries].flatMap(([own, entry]) =>
    couldBe(name, nameOf(own, entry)) || couldBe(nameOf(own, entry), name) ? entry : [],
  );
}

/** What some holders have under a key or a position. */
export function below(holders: readonly Holder[], name: string): Holder[] {
  const found = new Map<unknown, Holder>();
  const values: Shape[] = [];
  const paths: Holder[] = [];
  for (const holder of holders) {
    if (isPath(holder)) paths.push({ kind: holder.kind, parts: [...holder.parts, name] });
    else if (holder.kind === "opaque") paths.push(holder);
    else if (holder.kind === "map") values.push(...entriesOf(holder, name).flatMap(({ value }) => value));
    else if (holder.isExact && /^-?\d+$/.test(name)) values.push(...(holder.items.at(Number(name)) ?? []));
    else for (const item of holder.items) values.push(...item);
  }
  for (const each of [...paths, ...holdersOf(values)])
    found.set(isPath(each) ? [each.kind, ...each.parts].join("\n") : each, each);
  return [...found.values()];
}

/** Some holders, and all that is written out in them at any depth. */
export function within(holders: readonly Holder[]): Holder[] {
  const found = new Set(holders);
  for (const holder of found)
    if (holder.kind === "map" || holder.kind === "list")
      for (const each of below([holder], GAP)) found.add(each);
  return [...found];
}

/**
 * Whether a path is the first levels of a key, in which `*` stands for any level.
 * `maybe` where some of its words fit and Jinja computes the rest, and `unknown` where it computes them all.
 */
export function fit(parts: readonly string[], key: readonly string[]): "yes" | "maybe" | "unknown" | "no" {
  if (parts.length > key.length) return "no";
  let isSure = true;
  for (const [at, part] of parts.entries()) {
    if (key[at] === "*" || key[at] === part) continue;
    if (!couldBe(part, key[at] as string)) return "no";
    isSure = false;
  }
  return isSure
    ? "yes"
    : parts.some((text, at) => key[at] !== "*" && saysSomething({ text }))
      ? "maybe"
      : "unknown";
}
