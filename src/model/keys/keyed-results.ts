import type { Expression } from "../../jinja/ast.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { lookUp } from "../values/collections.ts";
import { split } from "../values/text.ts";
import { keyRoot, mapOf, textsOf, type Value } from "../values/value.ts";
import { KEYED_BY_PATH } from "./operations.ts";

/** What `pillar.item('a:b')` and its like give: `{'a:b': pillar.a.b}`. Absent for any other expression, or with options. */
export function keyedResult(node: Expression, values: (part: Expression) => Value): Value | undefined {
  if (node.type !== "Call" || node.args.length === 0) return undefined;
  const called = saltFunctionOf(node) ?? "";
  if (!KEYED_BY_PATH.test(called) || node.args.some(({ keyword, spread }) => keyword || spread))
    return undefined;
  const store = keyRoot(called.startsWith("grains.") ? "grains" : "pillar");
  const paths = node.args.flatMap(({ value }) => textsOf(values(value), () => []));
  return [mapOf(paths.map((path) => ({ key: [path], value: split(path, ":").reduce(lookUp, store) })))];
}
