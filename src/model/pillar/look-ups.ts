import { argumentAt, methodCall } from "../../jinja/access.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import type { Observations } from "./observations.ts";

/** A look-up in `object`, or in the pillar itself where there is none. */
export interface LookUp {
  readonly object: Expression | undefined;
  /** Each key that it may look up, with `GAP` for what is not known. */
  readonly keys: readonly string[];
  /** Whether colons in a key separate levels. They stand for any other delimiter too. */
  readonly isPath: boolean;
  readonly fallback?: Expression | undefined;
}

export function lookUpAt(node: Expression, seen: Observations): LookUp | undefined {
  if (node.type === "Attribute") return { object: node.object, keys: [node.name], isPath: false };
  if (node.type === "Item") return { object: node.object, keys: seen.textsOf(node.key), isPath: false };
  if (node.type !== "Call" && node.type !== "Filter") return undefined;
  const key = argumentAt(node.args, 0, "key");
  if (!key) return undefined;
  const inside = (object: Expression | undefined, isPath: boolean): LookUp => {
    const delimiter = isPath ? delimiterOf(node.args, seen) : ":";
    const keys = seen.textsOf(key).map((text) => text.replaceAll(delimiter, ":"));
    return { object, keys, isPath, fallback: argumentAt(node.args, 1, "default") };
  };
  if (node.type === "Filter")
    return node.name === "traverse" && node.operand ? inside(node.operand, true) : undefined;
  const called = seen.functionOf(node);
  if (called === undefined) {
    const method = methodCall(node);
    return method?.name === "get" ? inside(method.object, false) : undefined;
  }
  if (/^(?:pillar\.(?:get|fetch)|config\.get)$/.test(called)) return inside(undefined, true);
  return /^(?:pillar\.raw|config\.option)$/.test(called) ? inside(undefined, false) : undefined;
}

export function delimiterOf(args: readonly CallArgument[], seen: Observations): string {
  const given = args.find(({ keyword }) => keyword === "delimiter");
  return (given && seen.textsOf(given.value)[0]) || ":";
}
