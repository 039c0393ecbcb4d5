import type { Expression } from "./ast.ts";
import { childrenOf, ungrouped } from "./walk.ts";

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

/** `a`, `'b'` and `c` for `a ~ 'b' ~ c`. */
export function operandsOf(expression: Expression): Expression[] {
  const operands: Expression[] = [];
  const pending = [expression];
  for (let part = pending.pop(); part; part = pending.pop()) {
    const node = ungrouped(part);
    if (node.type === "Binary" && "~+".includes(node.operator)) pending.push(node.right, node.left);
    else operands.push(part);
  }
  return operands;
}
