import { addTo } from "../base/maps.ts";
import { methodCall } from "./access.ts";
import type { Expression, Scope, Span, Template, TemplateNode } from "./ast.ts";
import { MUTATORS } from "./mutators.ts";
import { NameScope, ScopeMap } from "./name-scopes.ts";
import { BEYOND, firstIndex } from "./source.ts";
import { namesIn, walkExpression } from "./walk.ts";

/** One place where a Jinja variable gets a value. */
export interface Binding {
  readonly name: string;
  /** The tag that gives it, and where that starts. */
  readonly node: TemplateNode;
  readonly start: number;
  /** Where the name is written. Absent for one that Jinja binds, such as `loop`. */
  readonly nameStart: number | undefined;
  readonly scope: NameScope;
  /** Absent where the value cannot be seen: a parameter, an import, a `set` block, or a list or mapping that is changed in place. */
  readonly value: Expression | undefined;
  /** The variable takes each item of `value` in turn. */
  readonly isLoop: boolean;
  /** Where it may hold. */
  readonly visible: Span;
  /** Up to this offset it does hold, unless a later one replaces it. */
  readonly certainUntil: number;
}

type Reach = Pick<Binding, "node" | "scope" | "visible" | "certainUntil">;
type Name = Extract<Expression, { type: "Name" }>;

/** What Jinja itself binds inside a loop, a macro and a `call` block. */
export const IMPLICIT = { loop: ["loop"], macro: ["caller", "varargs", "kwargs"] };

/** Where each Jinja name of a template is bound, by Jinja's rules of scope. */
export class Bindings {
  /** @internal */
  readonly scopes = new ScopeMap();
  readonly #byName = new Map<string, Binding[]>();
  /** In the order of their tags. */
  readonly #all: readonly Binding[];
  readonly #targets = new Set<Expression>();
  /** Each name where it is written in an expression, in source order. */
  readonly #occurrences = new Map<string, Name[]>();
  /** The calls that change a variable in place. */
  readonly #mutations = new Map<string, Expression[]>();
  /** The tags that name a variable to give it, or an attribute of it, a value. */
  readonly #binders = new Map<string, TemplateNode[]>();
  /** The `do` and `set` tags that call a method which may change something that a variable holds. */
  readonly #changers = new Map<string, TemplateNode[]>();

  constructor({ body, tags }: Template) {
    // What the top level binds still holds at the very end, where an import sees it.
    this.#visit(body, this.scopes.top, BEYOND);
    for (const bindings of this.#byName.values()) bindings.sort((a, b) => a.visible.start - b.visible.start);
    this.#all = [...this.#byName.values()].flat().sort((a, b) => a.start - b.start);
    for (const root of tags.flatMap((tag) => tag.expressions)) {
      walkExpression(root, (part) => {
        if (part.type === "Name") addTo(this.#occurrences, part.name, part);
        const method = part.type === "Call" && part.callee.type === "Attribute" ? part.callee : undefined;
        if (method?.object.type === "Name" && MUTATORS.has(method.name))
          addTo(this.#mutations, method.object.name, part);
      });
    }
  }

  #visit(nodes: readonly TemplateNode[], scope: NameScope, armEnd: number): void {
    for (const node of nodes) {
      const after = { node, scope, visible: { start: node.end, end: scope.end }, certainUntil: armEnd };
      for (const name of namesBoundBy(node)) addTo(this.#binders, name, node);
      for (const name of namesChangedBy(node)) addTo(this.#changers, name, node);
      if (node.type === "Set") this.#assign(node.target, node.value, false, after);
      else if (node.type === "Import")
        for (const { local, localStart } of node.bindings) this.#bind(local, localStart, after);
      else if (node.type === "If") {
        for (const arm of node.arms) this.#visit(arm.body, scope, arm.end);
        scope.joinArms(node.arms, { start: node.end, end: armEnd });
      } else if (node.type === "For") {
        for (const arm of node.arms) {
          // The loop's own `if` sees its variables.
          const inside = {
            node,
            scope: this.scopes.enter(arm.test?.end ?? arm.start, new NameScope(scope, node, arm.end)),
            visible: { start: arm.test?.end ?? arm.start, end: arm.end },
            certainUntil: arm.end,
          };
          if (arm.target) this.#assign(arm.target, arm.test, true, inside);
          for (const name of arm.target ? IMPLICIT.loop : [])
            this.#bind(name, undefined, { ...inside, visible: arm });
          this.#visit(arm.body, inside.scope, arm.end);
          this.scopes.enter(arm.end, scope);
        }
      } else if (node.type === "Scope") this.#visitScope(node, after);
    }
  }

  #visitScope(node: Scope, after: Reach): void {
    const { name: tag, expressions, end: start } = node.tag;
    const scope = new NameScope(after.scope, node, node.end);
    const inside = { node, scope, visible: { start, end: node.end }, certainUntil: node.end };
    const isMacro = tag === "macro" || tag === "call";
    const starts = node.nameStarts?.slice(Number(tag === "macro")) ?? [];
    for (const [index, name] of (isMacro ? [...node.parameters, ...IMPLICIT.macro] : []).entries())
      this.#bind(name, starts[index], inside);
    // A default sees the parameters. The call that ends a `call` tag does not.
    for (const value of isMacro ? expressions.slice(0, tag === "call" ? -1 : undefined) : []) {
      this.scopes.enter(value.start, scope);
      for (const name of new Set(namesIn(value)))
        if (node.parameters.includes(name)) this.#bind(name, undefined, { ...inside, visible: value });
      this.scopes.enter(value.end, after.scope);
    }
    for (const target of tag === "with" ? expressions.filter((_, index) => index % 2 === 0) : [])
      this.#assign(target, undefined, false, inside);
    this.#visit(node.body, this.scopes.enter(start, scope), node.end);
    this.scopes.enter(node.end, after.scope);
    // A macro can call itself.
    if (tag === "macro" && node.name)
      this.#bind(node.name, node.nameStarts?.[0], { ...after, visible: { start, end: after.visible.end } });
    else if (/^(?:set|load_)/.test(tag) && expressions[0])
      this.#assign(expressions[0], undefined, false, after);
  }

  #assign(target: Expression, value: Expression | undefined, isLoop: boolean, reach: Reach): void {
    // `ns.count = 1` reads `ns`.
    if (target.type === "Attribute") {
      if (target.object.type === "Name") addTo(this.#mutations, target.object.name, target);
      return;
    }
    walkExpression(target, (part) => {
      if (part.type !== "Name") return;
      this.#targets.add(part);
      this.#bind(
        part.name,
        part.start,
        reach,
        part === target ? value : undefined,
        isLoop && part === target,
      );
    });
  }

  #bind(name: string, nameStart: number | undefined, reach: Reach, value?: Expression, isLoop = false): void {
    const { node, scope, visible, certainUntil } = reach;
    const { start } = node;
    addTo(this.#byName, name, { name, node, start, nameStart, scope, visible, certainUntil, value, isLoop });
    scope.settle(name, { start: visible.start, end: certainUntil });
  }

  /** Every name that the template binds. */
  get names(): string[] {
    return [...this.#byName.keys()];
  }

  /** Every binding of a name, anywhere in the template. */
  of(name: string): readonly Binding[] {
    return this.#byName.get(name) ?? [];
  }

  /** Whether an expression is a name that is being given a value. */
  isTarget(expression: Expression): boolean {
    return this.#targets.has(expression);
  }

  /** Where a name is written in an expression, to be read or to be given a value. */
  occurrencesOf(name: string): readonly Name[] {
    return this.#occurrences.get(name) ?? [];
  }

  readsOf(name: string): readonly Name[] {
    return this.occurrencesOf(name).filter((each) => !this.#targets.has(each));
  }

  /** The tags that give a name, or an attribute of it, a value. They are in source order. */
  bindersOf(name: string): readonly TemplateNode[] {
    return this.#binders.get(name) ?? [];
  }

  /** The tags that bind a variable or may change what it holds, anywhere or starting in a span. */
  writersOf(name: string, within: Span = { start: 0, end: BEYOND }): TemplateNode[] {
    return [...new Set([...this.bindersOf(name), ...(this.#changers.get(name) ?? [])])]
      .filter(({ start }) => within.start <= start && start < within.end)
      .sort((a, b) => a.start - b.start);
  }

  /** The bindings that are made in a span and may still hold after it. */
  outliving({ start, end }: Span): Binding[] {
    const from = (offset: number): number => firstIndex(this.#all, (each) => each.start >= offset);
    return this.#all.slice(from(start), from(end)).filter(({ visible }) => visible.end > end);
  }

  /** The calls and assignments that change a variable's list or mapping in place. */
  mutationsOf(name: string): readonly Expression[] {
    return this.#mutations.get(name) ?? [];
  }

  /** The names that may be read before the template binds them, and so come from Salt or from a loader. */
  get freeNames(): string[] {
    return [...this.#occurrences.keys()].filter((name) =>
      this.readsOf(name).some(({ start }) => !this.at(name, start).isCertain),
    );
  }

  /** The bindings that may hold at an offset, latest first, and whether one of them must. */
  at(name: string, offset: number): { bindings: Binding[]; isCertain: boolean } {
    const all = this.of(name);
    const bindings: Binding[] = [];
    for (let index = firstIndex(all, ({ visible }) => visible.start > offset) - 1; index >= 0; index--) {
      const binding = all[index] as Binding;
      if (offset >= binding.visible.end) continue;
      bindings.push(this.#mutations.has(name) ? { ...binding, value: undefined } : binding);
      if (offset < binding.certainUntil && !this.scopes.mayHide(binding.scope, offset))
        return { bindings, isCertain: true };
    }
    return { bindings, isCertain: false };
  }
}

/** The variables that a tag gives a value: by `set` or an import, as a loop's, or as a scope's name and parameters. */
export function namesBoundBy(node: TemplateNode): readonly string[] {
  if (node.type === "Import") return node.bindings.map(({ local }) => local);
  if (node.type === "Scope") return node.name ? [node.name, ...node.parameters] : node.parameters;
  const target = node.type === "Set" ? node.target : node.type === "For" ? node.arms[0]?.target : undefined;
  return target ? namesIn(target) : [];
}

/** `a` for `do a.b.anything()` and `set _ = a.b.update()`. A `do` has no purpose but its side effect. */
function namesChangedBy(node: TemplateNode): string[] {
  const call =
    node.type === "Do" ? methodCall(node.expression) : node.type === "Set" && methodCall(node.value);
  return call && (node.type === "Do" || MUTATORS.has(call.name)) ? namesIn(call.object) : [];
}

const knownBindings = new WeakMap<Template, Bindings>();

/** Worked out once for each template. */
export function bindingsIn(template: Template): Bindings {
  const bindings = knownBindings.get(template) ?? new Bindings(template);
  knownBindings.set(template, bindings);
  return bindings;
}
