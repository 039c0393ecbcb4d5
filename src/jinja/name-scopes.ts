import { addTo } from "../base/maps.ts";
import type { Span, TemplateNode } from "./ast.ts";
import { BEYOND, firstIndex } from "./source.ts";

/** A part of a template with variables of its own: the top level, a loop, a macro or a block. An `if` is none. */
export class NameScope {
  readonly parent: NameScope | undefined;
  readonly node: TemplateNode | undefined;
  readonly end: number;
  /** For each name, where this scope has given it a value in every branch. */
  readonly #settled = new Map<string, Span[]>();
  /** The names that are settled up to each offset. */
  readonly #byEnd = new Map<number, string[]>();

  constructor(parent: NameScope | undefined, node: TemplateNode | undefined, end: number) {
    this.parent = parent;
    this.node = node;
    this.end = end;
  }

  get tag(): string | undefined {
    return this.node?.type === "Scope" ? this.node.tag.name : undefined;
  }

  settle(name: string, span: Span): void {
    addTo(this.#settled, name, span);
    addTo(this.#byEnd, span.end, name);
  }

  /** What every arm of an `if` sets is settled `after` it. */
  joinArms(arms: readonly (Span & { tag: unknown })[], after: Span): void {
    if (!arms.at(-1)?.tag) return;
    const [first = [], ...others] = arms.map(({ end }) => new Set(this.#byEnd.get(end)));
    for (const name of first) if (others.every((names) => names.has(name))) this.settle(name, after);
  }

  isSettled(name: string, offset: number): boolean {
    return this.#settled.get(name)?.some(({ start, end }) => start <= offset && offset < end) ?? false;
  }
}

/** The scope at each offset of a template. */
export class ScopeMap {
  readonly top = new NameScope(undefined, undefined, BEYOND);
  readonly #changes = [{ start: 0, scope: this.top }];

  /** Offsets must come in order. */
  enter(start: number, scope: NameScope): NameScope {
    this.#changes.push({ start, scope });
    return scope;
  }

  at(offset: number): NameScope {
    return this.#changes[firstIndex(this.#changes, ({ start }) => start > offset) - 1]?.scope ?? this.top;
  }

  /** Whether a `block` stands between an offset and a scope. Unless it is `scoped`, that sees only the top level. */
  mayHide(outer: NameScope, offset: number): boolean {
    if (outer === this.top) return false;
    for (let scope: NameScope | undefined = this.at(offset); scope && scope !== outer; scope = scope.parent)
      if (scope.tag === "block") return true;
    return false;
  }

  /**
   * The scopes that a name is looked for in, from the inside out, and whether one of them must have it. A macro or a
   * `block` runs later than it is written, so it sees all that the scopes around it set.
   */
  searchedFor(name: string, offset: number): { scopes: NameScope[]; isSettled: boolean; isLate: boolean } {
    const scopes: NameScope[] = [];
    let [isLate, isInBlock] = [false, false];
    for (let scope: NameScope | undefined = this.at(offset); scope; scope = scope.parent) {
      scopes.push(scope);
      const isSettled = scope.isSettled(name, offset) || (isLate && scope.isSettled(name, scope.end - 1));
      // A `block` shares its variables with the templates that extend it, or that it extends.
      if (isSettled && !isInBlock) return { scopes, isSettled, isLate };
      isInBlock ||= scope.tag === "block";
      isLate ||= scope.tag === "macro" || isInBlock;
    }
    return { scopes, isSettled: false, isLate };
  }
}
