import { methodCall, namePath } from "./access.ts";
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

/** Whether an expression joins the parts of a path: by `join` with a slash or nothing, `path_join`, or Salt's `file.join`. */
export function joinsPath(node: Expression): boolean {
  const isSlash = (separator: Expression | undefined): boolean =>
    !separator || (separator.type === "Literal" && (separator.value === "/" || separator.value === ""));
  if (node.type === "Filter")
    return node.name === "path_join" || (node.name === "join" && isSlash(node.args[0]?.value));
  if (node.type !== "Call") return false;
  const method = methodCall(node);
  return (
    namePath(node.callee)?.join(".") === "salt.file.join" ||
    (method?.name === "join" && isSlash(ungrouped(method.object)))
  );
}
