import { addTo } from "../base/maps.ts";
import type { Expression, Span, Template, TemplateNode } from "./ast.ts";
import { BEYOND, firstIndex } from "./source.ts";
import { namesIn, walkExpression } from "./walk.ts";

/** One place where a Jinja variable gets a value. */
interface Binding {
  /** The tag or block that binds it. */
  readonly node: TemplateNode;
  /** Absent where the value cannot be seen: a parameter, an import, a `set` block. */
  readonly value: Expression | undefined;
  /** The variable takes each item of `value` in turn. */
  readonly isLoop: boolean;
  /** Where it may hold. */
  readonly visible: Span;
  /** Up to this offset it does hold, unless a later one replaces it. */
  readonly certainUntil: number;
}

const MUTATORS = new Set(["append", "extend", "insert", "pop", "remove", "reverse", "sort", "clear"]);

/** The variables of a template, by name. */
export class Bindings {
  readonly #byName = new Map<string, Binding[]>();
  /** The calls that change a list in place: what each appends, or `undefined` if it does anything else. */
  readonly #mutations = new Map<string, (Expression | undefined)[]>();
  /** How often each name is written in a tag. */
  readonly #counts = new Map<string, number>();

  constructor({ body, tags }: Template) {
    // What the top level binds still holds at the very end, where an import sees it.
    this.#visit(body, BEYOND, BEYOND);
    for (const root of tags.flatMap((tag) => tag.expressions)) {
      walkExpression(root, (part) => {
        if (part.type === "Name") this.#counts.set(part.name, (this.#counts.get(part.name) ?? 0) + 1);
        if (part.type !== "Call" || part.callee.type !== "Attribute") return;
        const { object, name } = part.callee;
        if (object.type !== "Name" || !MUTATORS.has(name)) return;
        addTo(this.#mutations, object.name, name === "append" ? part.args[0]?.value : undefined);
      });
    }
  }

  #visit(nodes: readonly TemplateNode[], scopeEnd: number, armEnd: number): void {
    for (const node of nodes) {
      const after = { node, visible: { start: node.end, end: scopeEnd }, certainUntil: armEnd };
      if (node.type === "Set") this.#assign(node.target, node.value, false, after);
      else if (node.type === "Import") for (const { local } of node.bindings) this.#bind(local, after);
      else if (node.type === "If") for (const arm of node.arms) this.#visit(arm.body, scopeEnd, arm.end);
      else if (node.type === "For") {
        for (const arm of node.arms) {
          if (arm.target)
            this.#assign(arm.target, arm.test, true, { node, visible: arm, certainUntil: arm.end });
          this.#visit(arm.body, arm.end, arm.end);
        }
      } else if (node.type === "Scope") {
        const inside = { node, visible: { start: node.tag.end, end: node.end }, certainUntil: node.end };
        for (const name of node.parameters) this.#bind(name, inside);
        this.#visit(node.body, node.end, node.end);
        if (node.name) this.#bind(node.name, after);
      }
    }
  }

  #assign(target: Expression, value: Expression | undefined, isLoop: boolean, reach: Reach): void {
    if (target.type === "Name") this.#bind(target.name, reach, value, isLoop);
    else for (const name of namesIn(target)) this.#bind(name, reach);
  }

  #bind(name: string, reach: Reach, value?: Expression, isLoop = false): void {
    addTo(this.#byName, name, { ...reach, value, isLoop });
  }

  /** Every binding of a name, in any scope. */
  of(name: string): readonly Binding[] {
    return this.#byName.get(name) ?? [];
  }

  /** All that a variable may hold, if it is only ever set to lists that are written out, and appended to. */
  itemsOf(name: string): Expression[] | undefined {
    const written = this.#byName
      .get(name)
      ?.flatMap<Expression | undefined>(({ value, isLoop }) =>
        value?.type === "List" && !isLoop ? value.items : [undefined],
      );
    const items = [...(written ?? [undefined]), ...(this.#mutations.get(name) ?? [])];
    return items.every((item) => item !== undefined) ? items : undefined;
  }

  /** Whether the template does more with a variable than set it. */
  isRead(name: string): boolean {
    return (this.#counts.get(name) ?? 0) > (this.#byName.get(name)?.length ?? 0);
  }

  /** The bindings that may hold at an offset, latest first, and whether one of them must. */
  at(name: string, offset: number): { bindings: Binding[]; isCertain: boolean } {
    const all = this.#byName.get(name) ?? [];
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

type Reach = Pick<Binding, "node" | "visible" | "certainUntil">;
