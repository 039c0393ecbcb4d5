import {
  closure,
  type Expression,
  partsOf,
  type Shape,
  type TreeIndex,
  type Value,
} from "salt-codemod/internal";

/** These answer alike for 644 and '0644'. */
const BLIND_TESTS = new Set(["defined", "undefined", "none", "mapping"]);
/** These hand their operand on, print it, or read both as the same number. */
const BLIND_FILTERS = new Set(
  "int json tojson yaml yaml_encode yaml_dquote yaml_squote string safe".split(" "),
);

/**
 * Of the integers that start at `starts` in a file, those that reach an operation which would fail on text, or
 * answer otherwise. Where the model loses sight of a mapping, a look-up of a key that fits `key` may give any of them.
 */
export function integersUsedAsNumbers(
  path: string,
  starts: ReadonlySet<number>,
  key: RegExp,
  index: TreeIndex,
): Set<number> {
  // A literal's shape stays the same object wherever its value goes.
  const origins = new Map<Shape, number>();
  const operands: Shape[] = [];
  for (const render of index.rendersWith(path)) {
    const latest = new Map<Expression, Value>();
    index.rerender(render, {
      observe(expression, value, { file }) {
        latest.set(expression, value);
        if (file.path === path && expression.type === "Literal" && starts.has(expression.start))
          for (const shape of value) origins.set(shape, expression.start);
        for (const shape of typedOperands(expression, (part) => latest.get(part) ?? [])) operands.push(shape);
      },
    });
  }
  const hidesOne = (shape: Shape): boolean =>
    shape.kind === "unknown" &&
    (shape.operation === "any" ||
      (["item", ".get"].includes(shape.operation) &&
        shape.operands[1]?.some((name) => name.kind === "text" && key.test(name.text)) === true));
  const hidden = closure(operands.filter(hidesOne), (shape) => partsOf(shape).flat());
  return new Set([...operands, ...hidden].flatMap((shape) => origins.get(shape) ?? []));
}

/** The values for which it matters to an expression whether they are numbers or text. */
function typedOperands(node: Expression, rendered: (part: Expression) => Value): Value {
  const all = (parts: readonly (Expression | undefined)[]): Value =>
    parts.flatMap((part) => (part ? rendered(part) : []));
  const withItems = (value: Value): Value =>
    value.flatMap((shape) => (shape.kind === "list" ? shape.items.flat() : shape));
  const args = "args" in node ? node.args.map(({ value }) => value) : [];
  switch (node.type) {
    case "Compare": {
      const sides = [node.left, ...node.comparisons.map(({ right }) => right)].map((side) =>
        withItems(rendered(side)),
      );
      const isOrdered = node.comparisons.some(({ operator }) => /[<>]/.test(operator));
      return !isOrdered && sides.length === 2 && sides.some((side) => side.every(equalsNeither))
        ? []
        : sides.flat();
    }
    case "Binary":
      if (node.operator === "%") return withItems(all([node.left, node.right]));
      return ["and", "or", "~"].includes(node.operator) ? [] : all([node.left, node.right]);
    case "Unary":
      return node.operator === "not" ? [] : all([node.operand]);
    case "Test":
      return BLIND_TESTS.has(node.name) ? [] : withItems(all([node.operand, ...args]));
    case "Filter": {
      const isBlind = BLIND_FILTERS.has(node.name) && (node.name !== "int" || args.length === 0);
      return isBlind || ["default", "d", "traverse"].includes(node.name) ? [] : all([node.operand, ...args]);
    }
    case "Item":
      return all([node.key]);
    case "Call":
      return node.callee.type === "Attribute" && node.callee.name === "format" ? all(args) : [];
    default:
      return [];
  }
}

/** Whether a value is unequal both to a number and to its digits, as `'keep'` and `none` are. */
function equalsNeither(shape: Shape): boolean {
  return shape.kind === "text"
    ? /[^\d\0]|^$/.test(shape.text)
    : shape.kind === "constant" && typeof shape.value !== "number";
}
