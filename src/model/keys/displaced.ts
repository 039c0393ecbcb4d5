// Where a key that moves to another parent changes which of several sources gives that parent.
import { memoized } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import type { Value } from "../values/value.ts";
import type { LookUp } from "./accesses.ts";
import { keyFlow } from "./flow.ts";
import { below, fit, type Holder, holdersOf, isPath, keysOf, type Store } from "./holders.ts";
import type { Layers } from "./layers.ts";
import { spellingKey, spellingOf, stepsOf } from "./path-segments.ts";
import { pillarEntries } from "./pillar-entries.ts";
import type { KeyReference } from "./references.ts";

/** `a:b:c` to `a:d` keeps `a`, and has `b:c` and `d`. */
export interface KeyMove {
  readonly store: Store;
  readonly kept: readonly string[];
  readonly from: readonly string[];
  readonly to: readonly string[];
}

/** A source already lists what was merged into it. */
const holdersIn = (source: Value): Holder[] =>
  source.flatMap((shape) => (shape.kind === "map" ? shape : holdersOf([shape])));

const isFilled = (holder: Holder): boolean =>
  holder.kind === "map" ? holder.entries.size > 0 : holder.kind !== "list";

const startsWith = (parts: readonly string[], first: readonly string[]): boolean =>
  first.every((part, at) => part === parts[at]);

class Displacement {
  readonly #tree: SaltTree;
  readonly #store: Store;
  readonly #depth: number;
  readonly #from: readonly string[];
  readonly #to: readonly string[];
  readonly #spellings: ReadonlySet<string>;
  readonly #hasDefault: boolean;

  constructor(tree: SaltTree, { store, kept, from, to }: KeyMove, references: readonly KeyReference[]) {
    this.#tree = tree;
    this.#store = store;
    this.#depth = kept.length;
    this.#from = [...kept, ...from];
    this.#to = [...kept, ...to];
    this.#spellings = new Set(references.flatMap(({ spelling }) => (spelling ? spellingKey(spelling) : [])));
    this.#hasDefault = references.some(({ via }) => via === "default");
  }

  changes({ by, sources }: Layers): boolean {
    const layers = sources.map(holdersIn);
    if (by === "keys")
      return layers.some((upper, at) => layers.slice(0, at).some((lower) => this.#hides(upper, lower)));
    const [fallback = [], own = []] = layers;
    const changesParent = (key: readonly string[]): boolean =>
      this.#levels(key).some(
        (level) =>
          own.some((each) => this.#isAt(each, key, level + 1)) &&
          (by === "empty" || !this.#isSettled(key, level)),
      );
    return fallback.some(isFilled) && [this.#from, this.#to].some(changesParent);
  }

  /** Whether a look-up in written mappings alone would find a parent that the move makes, or take the key away with it. */
  findsParent(lookUp: LookUp): boolean {
    const [name = "", next] = this.#to.slice(this.#depth);
    const fallback = lookUp.node?.type === "Call" ? lookUp.node.args[1]?.value : undefined;
    const isPop = lookUp.via === "pop";
    if (next === undefined || (!isPop && fallback?.type === "Dict" && fallback.pairs.length === 0))
      return false;
    return stepsOf(lookUp, (part) => part === name).some(
      ({ holders }) =>
        !holders.some(isPath) &&
        holders.some((each) => this.#writesKey(each, this.#depth)) &&
        (isPop || !holders.some((each) => each.kind === "map" && each.entries.has(name))),
    );
  }

  /** The positions in a key of its parents that change. */
  #levels(key: readonly string[]): number[] {
    return [...key.keys()].slice(this.#depth, -1);
  }

  #isAt(holder: Holder, key: readonly string[], length: number): boolean {
    return (
      isPath(holder) &&
      holder.kind === this.#store &&
      holder.parts.length === length &&
      /yes|maybe/.test(fit(holder.parts, key))
    );
  }

  /** Whether one source's parent hides the key in the other, or the key brings or takes a parent that hides the other's. */
  #hides(upper: readonly Holder[], lower: readonly Holder[]): boolean {
    return [this.#from, this.#to].some((key) =>
      this.#levels(key).some((level) => {
        const parentsIn = (layer: readonly Holder[]): Holder[] =>
          below(layer, key[level] ?? "").filter((each) => !isPath(each) || this.#isKnown(each.parts));
        return (
          (this.#holdsKey(lower, key, level) && parentsIn(upper).some(({ kind }) => kind !== "opaque")) ||
          (this.#changesParent(upper, key, level) &&
            parentsIn(lower).some((each) => each.kind !== "opaque" && isFilled(each)))
        );
      }),
    );
  }

  /** Whether a source stands at a level of the old or the new key, and has the key below it before or after the move. */
  #holdsKey(layer: readonly Holder[], key: readonly string[], level: number): boolean {
    if (layer.some((each) => this.#isAt(each, key, level))) return true;
    if (key === this.#from || level === this.#depth)
      return layer.some((each) => this.#writesKey(each, level));
    return pillarEntries(this.#tree).entries.some(
      ({ map, parts }) =>
        this.#store === "pillar" &&
        parts.length === level + 1 &&
        layer.includes(map) &&
        fit(parts.slice(0, -1), key) === "yes",
    );
  }

  /** Whether the key may bring a parent to a source, or take one from it. */
  #changesParent(layer: readonly Holder[], key: readonly string[], level: number): boolean {
    // A written mapping may lack a parent that pillar has, once it is merged with others.
    const gains = (each: Holder): boolean =>
      each.kind === "map" && !each.entries.has(key[level] ?? "") && this.#writesKey(each, level);
    if (key === this.#to && level === this.#depth && layer.some(gains)) return true;
    return this.#holdsKey(layer, key, level) && !this.#isSettled(key, level);
  }

  /** Whether a written mapping stands at a level of the old key, and has the key below it. */
  #writesKey(holder: Holder, level: number): boolean {
    return this.#from
      .slice(level, -1)
      .reduce(below, [holder])
      .flatMap((each) => (each.kind === "map" && each.entries.get(this.#from.at(-1) ?? "")) || [])
      .flatMap(keysOf)
      .flatMap((name) => spellingOf(name) ?? [])
      .some((spelling) => this.#spellings.has(spellingKey(spelling)));
  }

  /** Whether the tree defines or reads a path. */
  #isKnown(parts: readonly string[]): boolean {
    const key = parts.map((part) => (part === GAP ? "*" : part));
    return this.#pathsEndingIn(parts.at(-1) ?? "").some(
      (each) => each.length === key.length && /yes|maybe/.test(fit(each, key)),
    );
  }

  readonly #pathsEndingIn = memoized((name: string): (readonly string[])[] => [
    ...pillarEntries(this.#tree).entries.flatMap(({ parts }) => (parts.at(-1) === name ? [parts] : [])),
    ...keyFlow(this.#tree)
      .accesses.flatMap((each) => (each.kind === "look-up" ? stepsOf(each, (part) => part === name) : []))
      .flatMap(({ holders }) => holders.filter(isPath).map(({ parts }) => [...parts, name])),
  ]);

  /** Whether a parent is there, before and after, wherever the key is. The tree keeps an old one as `{}`, and pillar from outside may not. */
  #isSettled(key: readonly string[], level: number): boolean {
    const { entries } = pillarEntries(this.#tree);
    const definitions = entries.filter(
      ({ parts }) => parts.length === this.#from.length && fit(parts, this.#from) === "yes",
    );
    if (this.#store !== "pillar" || definitions.length === 0) return false;
    if (key === this.#from) return true;
    return (
      !this.#hasDefault &&
      definitions.every(({ source, parts }) => {
        const parent = [...parts.slice(0, this.#depth), ...key.slice(this.#depth, level + 1)];
        return entries.some((other) => other.source === source && startsWith(other.parts, parent));
      })
    );
  }
}

/** The defaults and shallow merges that may give another mapping for a parent of the key once it has moved. */
export function displacedDefaults(
  tree: SaltTree,
  move: KeyMove,
  references: readonly KeyReference[],
): Site[] {
  const displacement = new Displacement(tree, move, references);
  return keyFlow(tree).accesses.flatMap((access) =>
    (access.kind === "layers" && displacement.changes(access)) ||
    (access.kind === "look-up" && displacement.findsParent(access))
      ? access.at
      : [],
  );
}
