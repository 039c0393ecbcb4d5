import { methodCall } from "../../jinja/access.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { saltFunctionOf } from "../salt-function.ts";

/** A look-up of `key` in `object`, or in the pillar itself where there is none. */
export interface Step {
  readonly object: Expression | undefined;
  readonly key: Expression | string;
  /** Whether colons in the key separate levels. */
  readonly isPath: boolean;
}

const READERS = /^(?:pillar\.(?:get|fetch)|config\.get)$/;
const MERGERS = /^(?:slsutil\.(?:merge|merge_all|update)|defaults\.(?:merge|deepcopy))$/;
const IN_PLACE_MERGERS = /^(?:slsutil\.update|defaults\.merge)$/;
const PASSING_FILTERS = /^(?:d|default|json|tojson|yaml|load_json|load_yaml|indent|safe)$/;

const functionOf = (node: Expression): string => saltFunctionOf(node) ?? "";

/** A method call, other than one to Salt such as `salt.pillar.get(…)`. */
const methodOf = (node: Expression): ReturnType<typeof methodCall> =>
  functionOf(node) ? undefined : methodCall(node);

function argument(args: readonly CallArgument[], position: number, keyword: string): Expression[] {
  const found = args.find((each, index) => (each.keyword ? each.keyword === keyword : index === position));
  return found ? [found.value] : [];
}

export function isWholePillar(node: Expression): boolean {
  return /^pillar\.(?:items|raw|data)$/.test(functionOf(node));
}

export function stepOf(node: Expression): Step | undefined {
  if (node.type === "Attribute") return { object: node.object, key: node.name, isPath: false };
  if (node.type === "Item") return { object: node.object, key: node.key, isPath: false };
  if (node.type !== "Call" && node.type !== "Filter") return undefined;
  const [key] = argument(node.args, 0, "key");
  const isOtherDelimiter = ({ keyword, value }: CallArgument): boolean =>
    keyword === "delimiter" && !(value.type === "Literal" && value.value === ":");
  if (!key || node.args.some(isOtherDelimiter)) return undefined;
  if (node.type === "Filter")
    return node.name === "traverse" && node.operand ? { object: node.operand, key, isPath: true } : undefined;
  if (READERS.test(functionOf(node))) return { object: undefined, key, isPath: true };
  const method = methodOf(node);
  return method?.name === "get" ? { object: method.object, key, isPath: false } : undefined;
}

/** The operands whose value an expression may hand on, whole or merged with others. */
export function carriedBy(node: Expression): Expression[] {
  if (node.type === "Group") return [node.expression];
  if (node.type === "Conditional")
    return node.alternate ? [node.consequent, node.alternate] : [node.consequent];
  if (node.type === "Binary")
    return node.operator === "or" || node.operator === "and" ? [node.left, node.right] : [];
  if (node.type !== "Call" && node.type !== "Filter") return [];
  const values = node.args.map(({ value }) => value);
  if (stepOf(node)) return argument(node.args, 1, "default");
  if (node.type === "Filter")
    return node.operand && PASSING_FILTERS.test(node.name) ? [node.operand, ...values] : [];
  const called = functionOf(node);
  if (called.endsWith(".filter_by")) return argument(node.args, 2, "merge");
  if (MERGERS.test(called)) return values.flatMap((value) => (value.type === "List" ? value.items : value));
  const method = methodOf(node);
  return method?.name === "copy" ? [method.object] : [];
}

/** The variable that a call merges a value into, as `a.update(b)` does. */
export function mergeInto(node: Expression): { name: string; value: Expression } | undefined {
  if (node.type !== "Call") return undefined;
  const method = methodOf(node);
  const values = node.args.map(({ value }) => value);
  const [target, value] =
    method?.name === "update"
      ? [method.object, ...values]
      : IN_PLACE_MERGERS.test(functionOf(node))
        ? values
        : [];
  const variable = target && ungrouped(target);
  return variable?.type === "Name" && value ? { name: variable.name, value } : undefined;
}

/** Whether a call is told to join the lists that it merges. */
export function joinsLists(node: Expression, isList: boolean): boolean {
  const isOn = ({ keyword, value }: CallArgument): boolean =>
    (/^merge_(?:nested_)?lists$/.test(keyword ?? "") || (isList && keyword === "merge" && !!stepOf(node))) &&
    !(value.type === "Literal" && !value.value);
  return node.type === "Call" && node.args.some(isOn);
}
