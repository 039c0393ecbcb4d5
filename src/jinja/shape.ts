import { DICT_METHODS } from "./access.ts";
import type { CallArgument, Expression } from "./ast.ts";
import { childrenOf, ungrouped, walkExpression } from "./walk.ts";

/**
 * A text that two expressions share exactly when they have the same tree, whatever their spacing, quotes
 * and brackets. `substitute` swaps a subtree for another, in which nothing is swapped again.
 */
export function shapeOf(
  expression: Expression,
  substitute?: (expression: Expression) => Expression | undefined,
): string {
  const labels: string[] = [];
  walkExpression(expression, (node) => {
    const replacement = substitute?.(node);
    if (replacement) labels.push(shapeOf(replacement));
    else if (node.type !== "Group") labels.push(labelOf(node));
    return !replacement;
  });
  return labels.join(" ");
}

/** Of a mapping that has such a key, `a.items` is the method and `a['items']` the entry. */
const isMethod = (name: string): boolean => DICT_METHODS.has(name) || /^(?:_.*|move_to_end)$/.test(name);

/** As `shapeOf`, but also shared by `a.b` and `a['b']`, and by `salt.a.b` and `salt['a.b']`, which give the same. */
export function senseOf(expression: Expression): string {
  const labels: string[] = [];
  walkExpression(expression, (node) => {
    const key = node.type === "Item" ? ungrouped(node.key) : undefined;
    if (node.type !== "Item" || key?.type !== "Literal" || typeof key.value !== "string") {
      if (node.type !== "Group") labels.push(labelOf(node));
      return true;
    }
    const isFunction = node.object.type === "Name" && node.object.name === "salt";
    const names = isFunction ? key.value.split(".") : [key.value];
    const isName = isFunction || (/^\w+$/.test(key.value) && !isMethod(key.value));
    const label = isName ? names.map((name) => `.${name}`).reverse() : [`[${JSON.stringify(key.value)}]`];
    labels.push(...label, senseOf(node.object));
    return false;
  });
  return labels.join(" ");
}

/** Shapes are in prefix notation: each label fixes how many operands follow it. */
function labelOf(node: Exclude<Expression, { type: "Group" }>): string {
  switch (node.type) {
    case "Literal":
      return node.exact ?? JSON.stringify(node.value);
    case "Name":
      return `$${node.name}`;
    case "List":
    case "Tuple":
    case "Dict":
    case "Item":
    case "Conditional":
      return `${node.type}/${childrenOf(node).length}`;
    case "Attribute":
      return `.${node.name}`;
    case "Slice":
      return `Slice(${node.bounds.map((bound) => (bound ? "_" : ""))})`;
    case "Call":
      return `Call${argumentsLabel(node.args)}`;
    case "Filter":
      return `${node.operand ? "_" : ""}|${node.name}${argumentsLabel(node.args)}`;
    case "Test":
      // `x is not y` is `not x is y`.
      return `${node.negated ? "not/1 " : ""}is:${node.name}${argumentsLabel(node.args)}`;
    case "Unary":
      return `${node.operator}/1`;
    case "Binary":
      return `${node.operator}/2`;
    case "Compare":
      return `Compare(${node.comparisons.map(({ operator }) => operator)})`;
  }
}

function argumentsLabel(args: readonly CallArgument[]): string {
  return `(${args.map(({ keyword, spread }) => (keyword ? `${keyword}=` : spread || "_"))})`;
}
