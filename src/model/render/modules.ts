import type { Dependency } from "../../base/dependencies.ts";
import { addTo } from "../../base/maps.ts";
import type { FileSummary } from "../tree/summary.ts";
import type { PartialString } from "../values/text.ts";
import {
  type ListShape,
  type MapEntry,
  type MapShape,
  onlyText,
  type Shape,
  type Value,
} from "../values/value.ts";
import type { Variables } from "./frame.ts";
import type { Trace } from "./render.ts";

export interface Guess {
  readonly name: PartialString;
  readonly files: readonly string[];
}

/** The result of running an imported file. */
export interface Module {
  /** The variables that it set or, for a data file, its value under the empty name. */
  readonly exports: ReadonlyMap<string, Value>;
  /** The base of relative loads afterwards. */
  readonly bases: readonly string[];
  readonly trace: Trace;
  /** The variables that it took from its importer or from Salt, as `signatureOf` gives them. */
  readonly inputs: ReadonlyMap<string, string | undefined>;
  /** The loads in it whose files were guessed from where its importer stands. */
  readonly guesses: readonly Guess[];
  readonly dependency: Dependency | undefined;
}

/** The variables that an importer gets. Jinja leaves out those that the file only imported itself. */
export function exportsOf(
  variables: ReadonlyMap<string, Value>,
  file: FileSummary | undefined,
): ReadonlyMap<string, Value> {
  const exports = new Map(variables);
  for (const name of file?.importedOnly ?? []) exports.delete(name);
  return exports;
}

/** Absent for a value that cannot be compared cheaply, such as a mapping. */
export function signatureOf(value: Value | undefined): string | undefined {
  if (!value) return "";
  const [only, other] = value;
  if (!only || other) return undefined;
  if (only.kind === "function") return `salt ${only.name}`;
  if (only.kind === "unknown") return only.operands.length === 0 ? `unknown ${only.operation}` : undefined;
  if ("path" in only) return only.path.length === 0 ? only.kind : undefined;
  // A literal's place matters too, since an edit may go there.
  const isDerived = only.kind === "text" && only.pieces.every(({ literal }) => !literal);
  return isDerived && onlyText(value) !== undefined ? `text ${only.text}` : undefined;
}

/** A map file is imported by every SLS of its formula, and nearly always gives the same. Sharing it must change no render. */
export class Modules {
  readonly #known = new Map<string, Module[]>();

  find(key: string, variables: Variables, fits: (module: Module) => boolean): Module | undefined {
    const isGivenSame = ({ inputs }: Module): boolean =>
      [...inputs].every(([name, signature]) => signatureOf(variables.get(name)) === signature);
    return this.#known.get(key)?.find((module) => isGivenSame(module) && fits(module));
  }

  /** Tells whether it can serve other importers. A macro would keep seeing this one's variables. */
  keep(key: string, module: Module): boolean {
    const hasMacros = [...module.exports.values()].some((value) =>
      value.some(({ kind }) => kind === "macro"),
    );
    if (hasMacros || [...module.inputs.values()].includes(undefined)) return false;
    addTo(this.#known, key, module);
    return true;
  }
}

/** Copies values as they are looked into, so that one importer's changes to a mapping do not reach another. */
export class Copier {
  readonly #copies = new Map<Shape, Shape>();

  copy(value: Value): Value {
    return value.some(({ kind }) => kind === "map" || kind === "list")
      ? value.map((shape) => this.#copyShape(shape))
      : value;
  }

  #copyShape(shape: Shape): Shape {
    if (shape.kind !== "map" && shape.kind !== "list") return shape;
    const known = this.#copies.get(shape);
    if (known) return known;
    const copy = shape.kind === "list" ? new ListCopy(shape, this) : new MapCopy(shape, this);
    this.#copies.set(shape, copy);
    return copy;
  }
}

// These are classes, since V8 makes an object literal that has a getter several times larger and slower.
class Copy<Original extends ListShape | MapShape> {
  protected readonly original: Original;
  protected readonly copier: Copier;
  #merged: Value[] | undefined;

  constructor(original: Original, copier: Copier) {
    this.original = original;
    this.copier = copier;
  }

  get merged(): Value[] {
    this.#merged ??= this.original.merged.map((value) => this.copier.copy(value));
    return this.#merged;
  }
}

class ListCopy extends Copy<ListShape> implements ListShape {
  readonly kind = "list";
  isExact = this.original.isExact;
  #items: Value[] | undefined;

  get items(): Value[] {
    this.#items ??= this.original.items.map((value) => this.copier.copy(value));
    return this.#items;
  }
}

class MapCopy extends Copy<MapShape> implements MapShape {
  readonly kind = "map";
  #entries: Map<string, MapEntry> | undefined;

  get entries(): Map<string, MapEntry> {
    this.#entries ??= new Map(
      [...this.original.entries].map(([name, entry]) => [
        name,
        { ...entry, value: this.copier.copy(entry.value) },
      ]),
    );
    return this.#entries;
  }
}
