import type { Expression } from "../../jinja/ast.ts";
import { childrenOf } from "../../jinja/walk.ts";

/** The operands whose text becomes part of an expression's own, by concatenation or a format. */
export function piecesOf(node: Expression): Expression[] {
  switch (node.type) {
    case "Group":
      return [node.expression];
    case "Binary":
      if (node.operator === "%")
        return [node.left, ...(node.right.type === "Tuple" ? node.right.items : [node.right])];
      return node.operator === "~" || node.operator === "+" ? [node.left, node.right] : [];
    case "Filter":
      return node.name === "format" ? childrenOf(node) : [];
    case "Call":
      return node.callee.type === "Attribute" && node.callee.name === "format"
        ? [node.callee.object, ...childrenOf(node).slice(1)]
        : [];
    default:
      return [];
  }
}
