import type { CallArgument, Expression, Tag, TemplateNode } from "./ast.ts";

/** Returning `false` skips what is inside. */
type Visitor<Args extends unknown[]> = (...args: Args) => unknown;

/** The lists of nodes directly inside `node`: one for each arm, or a scope's body. */
export function bodiesOf(node: TemplateNode): readonly (readonly TemplateNode[])[] {
  if (node.type === "If" || node.type === "For") return node.arms.map((arm) => arm.body);
  return node.type === "Scope" ? [node.body] : [];
}

/** Visits every node in source order. Where `visit` returns `false`, the node's children are skipped. */
export function walkNodes(body: readonly TemplateNode[], visit: Visitor<[node: TemplateNode]>): void {
  for (const node of body) {
    if (visit(node) !== false) for (const inner of bodiesOf(node)) walkNodes(inner, visit);
  }
}

/** The expressions directly inside `node`, in source order. */
export function childrenOf(node: Expression): Expression[] {
  switch (node.type) {
    case "Literal":
    case "Name":
      return [];
    case "Group":
      return [node.expression];
    case "List":
    case "Tuple":
      return [...node.items];
    case "Dict":
      return node.pairs.flatMap(({ key, value }) => [key, value]);
    case "Attribute":
      return [node.object];
    case "Item":
      return [node.object, node.key];
    case "Slice":
      return node.bounds.filter((bound) => bound !== undefined);
    case "Call":
      return [node.callee, ...valuesOf(node.args)];
    case "Filter":
    case "Test":
      return node.operand ? [node.operand, ...valuesOf(node.args)] : valuesOf(node.args);
    case "Unary":
      return [node.operand];
    case "Binary":
      return [node.left, node.right];
    case "Compare":
      return [node.left, ...node.comparisons.map(({ right }) => right)];
    case "Conditional":
      return node.alternate ? [node.consequent, node.test, node.alternate] : [node.consequent, node.test];
  }
}

function valuesOf(args: readonly CallArgument[]): Expression[] {
  return args.map(({ value }) => value);
}

/**
 * Visits every expression, parents first, in source order. Where `visit` returns `false`, the children are
 * skipped. It does not recurse, since a chain such as `a ~ b ~ c` is as deep as it is long.
 */
export function walkExpression(
  root: Expression,
  visit: Visitor<[expression: Expression, parent: Expression | undefined]>,
): void {
  const pending = [root];
  const parents: (Expression | undefined)[] = [undefined];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node, parents.pop()) === false || node.type === "Name" || node.type === "Literal") continue;
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) {
      pending.push(children[index] as Expression);
      parents.push(node);
    }
  }
}

/** `node` without the brackets around it. */
export function ungrouped(node: Expression): Expression {
  return node.type === "Group" ? ungrouped(node.expression) : node;
}

export function namesIn(expression: Expression): string[] {
  if (expression.type === "Name") return [expression.name];
  const names: string[] = [];
  walkExpression(expression, (part) => void (part.type === "Name" && names.push(part.name)));
  return names;
}

/** A node's tags in order. A body stands between each two. */
export function tagsOf(node: TemplateNode): Tag[] {
  if (node.type === "Text") return [];
  if ("arms" in node) return [...node.arms.flatMap(({ tag }) => tag ?? []), node.endTag];
  return node.type === "Scope" ? [node.tag, node.endTag] : [node.tag];
}
