import type { Scalar, YamlNode } from "../../document/node.ts";
import type { ScalarStyle } from "../../document/syntax.ts";
import { type Piece, sourceOf } from "../../edit/write-scalar.ts";
import type { Expression, Span } from "../../jinja/ast.ts";
import { shapeOf } from "../../jinja/shape.ts";
import type { Variable } from "./source.ts";

/** What a variable stands for in one match. `text` is as it is written. */
export type Capture = { readonly text: string } & (
  | { readonly kind: "expression"; readonly node: Expression }
  /** Arguments, items, the words of a tag, or a part of a block's body. */
  | { readonly kind: "code" | "body"; readonly span: Span }
  /** A name, or a part of a string. `style` is that of the YAML scalar that it is from. */
  | {
      readonly kind: "text";
      readonly pieces: readonly Piece[];
      readonly style?: ScalarStyle | undefined;
      readonly whole?: Scalar | undefined;
      readonly isName?: boolean;
    }
  /** A YAML list or mapping, as the value of `node`. It leaves out `without`, the item that names a state's function. */
  | { readonly kind: "value"; readonly node: YamlNode; readonly without?: YamlNode }
  | { readonly kind: "nodes"; readonly nodes: readonly YamlNode[] }
);

export const textCapture = (text: string, isName: boolean): Capture => ({
  kind: "text",
  text,
  pieces: [text],
  isName,
});

export type Constraints = Readonly<Record<string, Pick<RegExp, "test">>>;

/** Equal for two captures that are the same, whatever their spacing and quotes. */
function identityOf(capture: Capture): string {
  if (capture.kind === "text")
    return sourceOf(
      capture.pieces.map((piece) => (typeof piece === "string" ? piece : piece.tag.replace(/\s/g, ""))),
    );
  if (capture.kind !== "expression")
    return capture.text
      .replace(/(["'])((?:\\.|.)*?)\1|\s+/g, (_, quote, inside) =>
        quote ? `'${inside}'` : capture.kind === "code" ? "" : " ",
      )
      .trim();
  const { node } = capture;
  return node.type === "Name" ? node.name : shapeOf(node);
}

/** What a match has found so far. Adding gives a new one, so that a matcher can go back. */
export class Found {
  readonly #constraints: Constraints;
  readonly #key: unknown;
  readonly #value: unknown;
  readonly #earlier: Found | undefined;

  constructor(constraints: Constraints, key?: unknown, value?: unknown, earlier?: Found) {
    this.#constraints = constraints;
    this.#key = key;
    this.#value = value;
    this.#earlier = earlier;
  }

  #get(key: unknown): unknown {
    for (let at: Found | undefined = this; at; at = at.#earlier) if (at.#key === key) return at.#value;
    return undefined;
  }

  capture(name: string | undefined): Capture | undefined {
    return name === undefined ? undefined : (this.#get(name) as Capture | undefined);
  }

  /** Nothing, if the variable already stands for something else, or its constraint rules this out. */
  *bind({ name }: Variable, capture: Capture): Generator<Found> {
    const earlier = this.capture(name);
    if (name === undefined || (earlier && identityOf(earlier) === identityOf(capture))) yield this;
    else if (!earlier && (this.#constraints[name]?.test(capture.text) ?? true))
      yield new Found(this.#constraints, name, capture, this);
  }

  /** Notes what a part of the pattern matched. */
  placing<Part extends object>(pattern: Part, source: Part): Found {
    return new Found(this.#constraints, pattern, source, this);
  }

  /** Notes what a sequence of YAML took, whether or not it has a name. */
  resting(part: YamlNode, capture: Capture): Found {
    return new Found(this.#constraints, part, capture, this);
  }

  restOf(part: YamlNode): Capture | undefined {
    return this.#get(part) as Capture | undefined;
  }

  placeOf<Part extends object>(pattern: Part): Part | undefined {
    return this.#get(pattern) as Part | undefined;
  }
}

/** The ways to go on from what has been found. */
export type Step = (found: Found) => Iterable<Found>;

/** Each way of taking all the steps. */
export function* inTurn(steps: readonly Step[], found: Found, index = 0): Generator<Found> {
  const step = steps[index];
  if (!step) yield found;
  else for (const next of step(found)) yield* inTurn(steps, next, index + 1);
}

export interface SequenceRules<Part, Item> {
  /** The variable, if this part of the pattern takes any number of items. */
  sequenceOf(part: Part): Variable | undefined;
  one(part: Part, item: Item, found: Found): Iterable<Found>;
  /** The capture for the items from one index up to another. */
  some(from: number, to: number): Capture;
  /** Notes that capture, be it without a name. */
  note?(part: Part, capture: Capture, found: Found): Found;
}

/** Each way that parts match items in order. A sequence takes as few as it can first. */
export function* matchInOrder<Part, Item>(
  parts: readonly Part[],
  items: readonly Item[],
  rules: SequenceRules<Part, Item>,
  found: Found,
  [index, at]: readonly [number, number] = [0, 0],
): Generator<Found> {
  const part = parts[index];
  if (part === undefined) {
    if (at === items.length) yield found;
    return;
  }
  const sequence = rules.sequenceOf(part);
  if (!sequence) {
    for (const next of at < items.length ? rules.one(part, items[at] as Item, found) : [])
      yield* matchInOrder(parts, items, rules, next, [index + 1, at + 1]);
    return;
  }
  // The rest is matched first, since making a capture takes time in proportion to its length.
  for (let to = index === parts.length - 1 ? items.length : at; to <= items.length; to++)
    for (const rest of matchInOrder(parts, items, rules, found, [index + 1, to])) {
      const capture = rules.some(at, to);
      yield* (rules.note?.(part, capture, rest) ?? rest).bind(sequence, capture);
    }
}

/** Each way that literal parts and variables match a whole text. `$X` takes at least one character. */
export function* matchText(
  parts: readonly (string | Variable | Step[])[],
  text: string,
  captureOf: (from: number, to: number) => Capture,
  found: Found,
  [index, at]: readonly [number, number] = [0, 0],
): Generator<Found> {
  const [part, next] = [parts[index], parts[index + 1]];
  const goOn = (from: Found, to: number): Generator<Found> =>
    matchText(parts, text, captureOf, from, [index + 1, to]);
  if (part === undefined) {
    if (at === text.length) yield found;
  } else if (typeof part === "string") {
    if (text.startsWith(part, at)) yield* goOn(found, at + part.length);
  } else if (Array.isArray(part)) {
    for (const after of part[at]?.(found) ?? []) yield* goOn(after, at + 1);
  } else {
    for (
      let to = Math.max(at + Number(!part.isSequence), next === undefined ? text.length : 0);
      to <= text.length;
      to++
    ) {
      if (typeof next === "string") to = text.indexOf(next, to);
      if (to < 0) return;
      for (const rest of goOn(found, to)) yield* rest.bind(part, captureOf(at, to));
    }
  }
}

export function first<T>(ways: Iterable<T>): T | undefined {
  for (const way of ways) return way;
  return undefined;
}
