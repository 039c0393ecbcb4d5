import { memoized } from "../../base/maps.ts";
import { methodCall } from "../../jinja/access.ts";
import type { Expression } from "../../jinja/ast.ts";
import { Bindings } from "../../jinja/scopes.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import type { Frame } from "../render/frame.ts";
import type { Variant } from "../render/render.ts";
import type { FileSummary } from "../tree/summary.ts";
import { type PillarLookup, type Shape, textsOf, type Value } from "../values/value.ts";
import { type MapExport, type PillarOrigin, pathsTowards, type RoutedKey, withReplaced } from "./origins.ts";

interface Observed {
  readonly shapes: Set<Shape>;
  readonly origins: Set<PillarOrigin>;
  /** For a call, what the variable that it may change holds afterwards. */
  readonly stored: Set<PillarOrigin>;
  /** Some evaluation gives what may be a mapping, and has nothing to do with the key. */
  isShared: boolean;
}

const MAY_BE_MAPPING = new Set<Shape["kind"]>(["map", "pillar", "grains", "opts", "unknown"]);

/** What some renders show of one pillar key: the values of each expression, over all of its evaluations. */
export class Observations {
  readonly key: readonly string[];
  readonly files = new Set<FileSummary>();
  /** The exports that some file imports by name, or uses. */
  readonly maps = new Set<MapExport>();
  readonly #pillar: PillarLookup;
  readonly #observed = new Map<Expression, Observed>();
  readonly #origins = new Map<Shape, PillarOrigin>();
  readonly #exports = new Map<string, MapExport>();
  readonly #bindings = memoized((path: string) => {
    const file = [...this.files].find((each) => each.path === path);
    return file && { bindings: new Bindings(file.template), end: file.template.source.length };
  });

  constructor(key: readonly string[], pillar: PillarLookup) {
    this.key = key;
    this.#pillar = pillar;
  }

  /** Render with this to add to the observations. */
  readonly variant: Variant = {
    observe: (node, value, frame) => this.#observe(node, value, frame),
    imported: (path, name, value, isNamed) => this.#routed(path, name, value, isNamed),
  };

  #observe(node: Expression, value: Value, { file, variables }: Frame): void {
    this.files.add(file);
    if (node.type === "Literal") return;
    let observed = this.#observed.get(node);
    if (!observed) {
      observed = { shapes: new Set(), origins: new Set(), stored: new Set(), isShared: false };
      this.#observed.set(node, observed);
    }
    const origins = this.#originsIn(value, node);
    for (const shape of value) observed.shapes.add(shape);
    for (const origin of origins) observed.origins.add(origin);
    observed.isShared ||= origins.length === 0 && value.some(({ kind }) => MAY_BE_MAPPING.has(kind));
    const changed = variables.get(receiverOf(node) ?? "");
    for (const origin of changed ? this.#originsIn(changed, node) : []) observed.stored.add(origin);
  }

  #originsIn(value: Value, source: Expression): PillarOrigin[] {
    return pathsTowards(this.key, value).map((shape) => {
      const origin = this.#origins.get(shape) ?? { depth: shape.path.length, via: shape.via, source };
      this.#origins.set(shape, origin);
      if (origin.via) this.maps.add(origin.via);
      return origin;
    });
  }

  /** Marks the mappings above the key with the export that they come through. */
  #routed(path: string, name: string, value: Value, isNamed: boolean): Value {
    const routed = new Map<Shape, RoutedKey>();
    for (const shape of pathsTowards(this.key, value)) {
      const depth = shape.path.length;
      if (shape.via || depth === 0 || depth === this.key.length) continue;
      const via = this.#exportOf(path, name, depth);
      routed.set(shape, { ...shape, via });
      if (isNamed) this.maps.add(via);
    }
    return routed.size > 0 ? withReplaced(value, routed) : value;
  }

  #exportOf(path: string, name: string, depth: number): MapExport {
    const identity = `${depth} ${name} ${path}`;
    const file = this.#bindings(path);
    const map = this.#exports.get(identity) ?? {
      path,
      name,
      rest: this.key.slice(depth),
      isCertain: file?.bindings.at(name, file.end).isCertain ?? false,
    };
    this.#exports.set(identity, map);
    return map;
  }

  originsOf(node: Expression): PillarOrigin[] {
    return [...(this.#observed.get(node)?.origins ?? [])];
  }

  /** Whether an origin is still there after an expression: in its value, or in the variable that it changes. */
  keeps(node: Expression, origin: PillarOrigin): boolean {
    const observed = this.#observed.get(node);
    return !!observed && (observed.origins.has(origin) || observed.stored.has(origin));
  }

  /** Whether a macro or a loop also runs an expression for something other than the key. */
  isShared(node: Expression): boolean {
    return this.#observed.get(node)?.isShared ?? false;
  }

  shapesOf(node: Expression): Value {
    return [...(this.#observed.get(node)?.shapes ?? [])];
  }

  /** Each text that an expression may print, with `GAP` for what is not known. */
  textsOf(node: Expression): string[] {
    if (node.type === "Literal") return [String(node.value)];
    return [...new Set(textsOf(this.shapesOf(node), this.#pillar).map(({ text }) => text))];
  }

  /** The execution function that a call runs, through any variable. */
  functionOf(node: Expression): string | undefined {
    if (node.type !== "Call") return undefined;
    return (
      saltFunctionOf(node) ?? this.shapesOf(node.callee).find((shape) => shape.kind === "function")?.name
    );
  }

  /** Whether a call runs a macro whose body was observed with these arguments. */
  runsMacro(node: Expression): boolean {
    if (node.type !== "Call") return false;
    const { callee } = node;
    const targets =
      callee.type === "Attribute"
        ? this.shapesOf(callee.object).flatMap((shape) =>
            shape.kind === "map" ? (shape.entries.get(callee.name)?.value ?? []) : shape,
          )
        : this.shapesOf(callee);
    const isPastLimits = (shape: Shape): boolean =>
      shape.kind === "unknown" && shape.operation.startsWith("macro ");
    return (
      targets.length > 0 &&
      targets.every(({ kind }) => kind === "macro") &&
      !this.shapesOf(node).some(isPastLimits)
    );
  }
}

/** `a` in `a.update(b)`. Salt's merging functions return what they change, so their value shows it. */
function receiverOf(node: Expression): string | undefined {
  const method = methodCall(node);
  const object = method?.name === "update" ? ungrouped(method.object) : undefined;
  return object?.type === "Name" ? object.name : undefined;
}
