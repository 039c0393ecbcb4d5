import type { CallArgument, Expression } from "./ast.ts";
import { ungrouped } from "./walk.ts";

type Call = Extract<Expression, { type: "Call" }>;

/** `["a", "b", "c"]` for `a.b['c']`. */
export function namePath(expression: Expression): string[] | undefined {
  const node = ungrouped(expression);
  if (node.type === "Name") return [node.name];
  if (node.type !== "Attribute" && node.type !== "Item") return undefined;
  const name = node.type === "Attribute" ? node.name : node.key.type === "Literal" && node.key.value;
  const head = typeof name === "string" && namePath(node.object);
  return head ? [...head, name] : undefined;
}

/** The object and the method's name, for a call such as `a.b()`. */
export function methodCall(node: Expression): (Call & { object: Expression; name: string }) | undefined {
  if (node.type !== "Call" || node.callee.type !== "Attribute") return undefined;
  return { ...node, object: node.callee.object, name: node.callee.name };
}

/** What a call is given for a parameter, by its keyword or at its position. */
export const argumentAt = (
  args: readonly CallArgument[],
  position: number,
  keyword: string,
): Expression | undefined =>
  args.find((each, index) => (each.keyword ? each.keyword === keyword : index === position))?.value;

/** `a.items` is a method of Python's, whatever keys `a` has. */
export const DICT_METHODS = new Set(
  "clear copy fromkeys get items keys pop popitem setdefault update values".split(" "),
);
