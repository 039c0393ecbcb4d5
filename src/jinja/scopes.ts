import { addTo } from "../base/maps.ts";
import type { Expression, Span, Template, TemplateNode } from "./ast.ts";
import { BEYOND, firstIndex } from "./source.ts";
import { walkExpression } from "./walk.ts";

/** One place where a Jinja variable gets a value. */
export interface Binding {
  /** The tag that gives it, and where that starts. */
  readonly node: TemplateNode;
  readonly start: number;
  /** Absent where the value cannot be seen: a parameter, an import, a `set` block, or a list or mapping that is changed in place. */
  readonly value: Expression | undefined;
  /** The variable takes each item of `value` in turn. */
  readonly isLoop: boolean;
  /** Where it may hold. */
  readonly visible: Span;
  /** Up to this offset it does hold, unless a later one replaces it. */
  readonly certainUntil: number;
}

type Reach = Pick<Binding, "node" | "visible" | "certainUntil">;
type Name = Extract<Expression, { type: "Name" }>;

/** The methods that change a list or a mapping in place. */
export const MUTATORS: ReadonlySet<string> = new Set(
  "append clear extend insert pop popitem remove reverse setdefault sort update".split(" "),
);

/** What Jinja itself binds inside a loop, a macro and a `call` block. */
const IMPLICIT = { loop: ["loop"], macro: ["caller", "varargs", "kwargs"] };

/** Where each Jinja name of a template is bound, by Jinja's rules of scope. */
export class Bindings {
  readonly #byName = new Map<string, Binding[]>();
  readonly #targets = new Set<Expression>();
  /** The names that are read, in source order. */
  readonly #reads = new Map<string, Name[]>();
  /** The calls that change a variable in place. */
  readonly #mutations = new Map<string, Expression[]>();

  constructor({ body, tags }: Template) {
    // What the top level binds still holds at the very end, where an import sees it.
    this.#visit(body, BEYOND, BEYOND);
    for (const bindings of this.#byName.values()) bindings.sort((a, b) => a.visible.start - b.visible.start);
    for (const root of tags.flatMap((tag) => tag.expressions)) {
      walkExpression(root, (part) => {
        if (part.type === "Name" && !this.#targets.has(part)) addTo(this.#reads, part.name, part);
        const method = part.type === "Call" && part.callee.type === "Attribute" ? part.callee : undefined;
        if (method?.object.type === "Name" && MUTATORS.has(method.name))
          addTo(this.#mutations, method.object.name, part);
      });
    }
  }

  #visit(nodes: readonly TemplateNode[], scopeEnd: number, armEnd: number): void {
    for (const node of nodes) {
      const after = { node, visible: { start: node.end, end: scopeEnd }, certainUntil: armEnd };
      if (node.type === "Set") this.#assign(node.target, node.value, false, after);
      else if (node.type === "Import") for (const { local } of node.bindings) this.#bind(local, after);
      else if (node.type === "If") {
        for (const arm of node.arms) this.#visit(arm.body, scopeEnd, arm.end);
      } else if (node.type === "For") {
        for (const arm of node.arms) {
          // The loop's own `if` sees its variables.
          const inside = {
            node,
            visible: { start: arm.test?.end ?? arm.start, end: arm.end },
            certainUntil: arm.end,
          };
          if (arm.target) this.#assign(arm.target, arm.test, true, inside);
          for (const name of arm.target ? IMPLICIT.loop : []) this.#bind(name, { ...inside, visible: arm });
          this.#visit(arm.body, arm.end, arm.end);
        }
      } else if (node.type === "Scope") {
        const { name: tag, expressions, end: start } = node.tag;
        const inside = { node, visible: { start, end: node.end }, certainUntil: node.end };
        const isMacro = tag === "macro" || tag === "call";
        for (const name of [...node.parameters, ...(isMacro ? IMPLICIT.macro : [])]) this.#bind(name, inside);
        const targets =
          tag === "with"
            ? expressions.filter((_, index) => index % 2 === 0)
            : /^(?:set|load_)/.test(tag)
              ? expressions.slice(0, 1)
              : [];
        for (const target of targets) walkExpression(target, (part) => void this.#targets.add(part));
        this.#visit(node.body, node.end, node.end);
        // A macro can call itself.
        if (node.name && tag !== "block")
          this.#bind(node.name, tag === "macro" ? { ...after, visible: { start, end: scopeEnd } } : after);
      }
    }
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
      this.#bind(part.name, reach, part === target ? value : undefined, isLoop && part === target);
    });
  }

  #bind(name: string, { node, visible, certainUntil }: Reach, value?: Expression, isLoop = false): void {
    addTo(this.#byName, name, { node, start: node.start, visible, certainUntil, value, isLoop });
  }

  /** Every binding of a name, anywhere in the template. */
  of(name: string): readonly Binding[] {
    return this.#byName.get(name) ?? [];
  }

  /** Whether an expression is a name that is being given a value. */
  isTarget(expression: Expression): boolean {
    return this.#targets.has(expression);
  }

  readsOf(name: string): readonly Name[] {
    return this.#reads.get(name) ?? [];
  }

  /** Whether the template does more with a variable than set it. */
  isRead(name: string): boolean {
    return this.#reads.has(name);
  }

  /** The calls and assignments that change a variable's list or mapping in place. */
  mutationsOf(name: string): readonly Expression[] {
    return this.#mutations.get(name) ?? [];
  }

  /** The names that may be read before the template binds them, and so come from Salt or from a loader. */
  get freeNames(): string[] {
    return [...this.#reads].flatMap(([name, reads]) =>
      reads.some(({ start }) => !this.at(name, start).isCertain) ? name : [],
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
      if (offset < binding.certainUntil) return { bindings, isCertain: true };
    }
    return { bindings, isCertain: false };
  }
}
