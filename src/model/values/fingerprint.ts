import { closure } from "../../base/maps.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { Literal, PartialString } from "./text.ts";
import { type PillarLookup, type Shape, type Value, withPillar } from "./value.ts";

/** The values directly inside a shape. */
export function partsOf(shape: Shape): readonly Value[] {
  switch (shape.kind) {
    case "text":
      return shape.pieces.flatMap(({ unknown }) => (unknown ? [[unknown]] : []));
    case "list":
      return [...shape.items, ...shape.merged];
    case "map":
      return [...[...shape.entries.values()].flatMap(({ key, value }) => [key, value]), ...shape.merged];
    case "unknown":
      return shape.operands;
    default:
      return "computed" in shape ? shape.computed : [];
  }
}

function labelOf(shape: Shape): string {
  if (shape.kind === "text") return shape.text;
  if (shape.kind === "constant") return String(shape.value);
  if (shape.kind === "unknown") return shape.operation;
  if (shape.kind === "function" || shape.kind === "macro") return shape.name;
  return "path" in shape ? shape.path.join(":") : "";
}

/** FNV-1a twice over, for 53 bits. */
function hash(text: string): string {
  let [low, high] = [0x811c9dc5, 0x1000193];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x1000193);
    high = Math.imul(high ^ text.charCodeAt(index), 0x5bd1e995) ^ (high >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

const known = new WeakMap<Shape, string>();
/** Past this depth, two values count as alike. */
const MOST_DEPTH = 200;

/** Equal for two values that are worked out in the same way from the same things. Ask only once a render is over. */
export function fingerprint(value: Value, depth = 0): string {
  return value
    .map((shape) => {
      const earlier = known.get(shape);
      if (earlier !== undefined || depth > MOST_DEPTH) return earlier;
      // Set first, since a mapping can be merged into itself.
      known.set(shape, "");
      const parts = partsOf(shape).map((part) => fingerprint(part, depth + 1));
      const result = hash(`${shape.kind} ${labelOf(shape)} ${parts.join()}`);
      known.set(shape, result);
      return result;
    })
    .join("|");
}

/** These tell only what kind of thing their operand is, or how large. */
export const BLIND =
  /^(?:is (?:(?:un)?defined|none|mapping|string|iterable|sequence|number)|not|loop|\|length|\|count)$/;

/** Makes a test of whether a value depends on a literal, however deep that lies in it. */
export function dependsOn(literal: Literal, pillar: PillarLookup): (value: Value) => boolean {
  return holdsShape(
    (shape) =>
      shape.kind === "text" &&
      shape.pieces.some(
        (piece) => piece.literal?.start === literal.start && piece.literal.path === literal.path,
      ),
    pillar,
  );
}

/** Makes a test of whether a value depends on a shape that `accept` takes. */
export function holdsShape(
  accept: (shape: Shape) => boolean,
  pillar: PillarLookup,
): (value: Value) => boolean {
  const clean = new Set<Shape>();
  const cleanKeys = new Set<string>();
  return (value) => {
    const shapes = new Set(value);
    const keys = new Set<string>();
    for (const shape of shapes) {
      if (clean.has(shape) || (shape.kind === "unknown" && BLIND.test(shape.operation))) continue;
      if (accept(shape)) return true;
      const key = shape.kind === "pillar" ? labelOf(shape) : undefined;
      const held =
        key === undefined || cleanKeys.has(key) || keys.has(key) ? [] : withPillar([shape], pillar);
      if (key !== undefined) keys.add(key);
      for (const part of [...partsOf(shape), held]) for (const inner of part) shapes.add(inner);
    }
    for (const shape of shapes) clean.add(shape);
    for (const key of keys) cleanKeys.add(key);
    return false;
  };
}

/** Whether an unknown part of a text is made from known text that has `word`, as by a filter that is not evaluated. */
export function isMadeFrom(text: PartialString, word: string): boolean {
  const inputsOf = (shape: Shape): Value => {
    if (shape.kind !== "unknown")
      return shape.kind === "text" || shape.kind === "list" ? partsOf(shape).flat() : [];
    return /^(?:[|.]|(?:key|value|item|slice|any)$)/.test(shape.operation) ? (shape.operands[0] ?? []) : [];
  };
  const hasWord = prefilter.word(word);
  return [...closure(inputsOf(text), inputsOf)].some(
    (shape) => shape.kind === "text" && hasWord.test(shape.text),
  );
}
