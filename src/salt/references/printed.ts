import type { YamlNode } from "../../document/node.ts";
import { tagsIn } from "../../edit/replace.ts";
import type { Expression } from "../../jinja/ast.ts";
import type { Bindings } from "../../jinja/scopes.ts";
import { ungrouped } from "../../jinja/walk.ts";

const SERIALIZERS = new Set(["yaml", "json", "tojson", "indent", "unique", "sort", "list"]);

/** The items that a hole prints into a list, as in `{{ names | yaml }}`. If they cannot be seen, all that it prints. */
export function itemsPrintedBy(hole: YamlNode, bindings: Bindings): Expression[] {
  const printed = tagsIn(hole, hole).flatMap((tag) => (tag.kind === "output" ? tag.expressions : []));
  return printed.flatMap((expression) => itemsOf(expression, bindings) ?? expression);
}

/** The expressions that become the items of a list, be they written in it or appended to it. */
export function itemsOf(list: Expression, bindings: Bindings): readonly Expression[] | undefined {
  const node = ungrouped(list);
  if (node.type === "List") return node.items;
  if (node.type === "Filter")
    return node.operand && SERIALIZERS.has(node.name) ? itemsOf(node.operand, bindings) : undefined;
  return node.type === "Name" ? bindings.itemsOf(node.name) : undefined;
}
