// The functions and filters of Salt that change what they are given.
import type { Expression } from "../jinja/ast.ts";
import { saltFunctionOf } from "./salt-function.ts";

export const MERGES_INTO = /^(?:defaults\.(?:merge|update)|slsutil\.update)$/;

/** These change their operand in place. */
export const MUTATING_FILTERS: readonly string[] = ["set", "append", "extend", "update"].map(
  (verb) => `${verb}_dict_key_value`,
);

interface Rule {
  /** The name of the first parameter, which is the one that changes. */
  readonly target: string;
  /** The parameter that decides whether it does, with the test of its literal value. `undefined` where it is not given. */
  readonly when?: readonly [name: string, position: number, changes: (value: unknown) => boolean];
}

const unlessOff = (value: unknown): boolean => value === undefined || Boolean(value);

const RULES = new Map<string, Rule>([
  ["defaults.merge", { target: "dest", when: ["in_place", 3, unlessOff] }],
  ["defaults.update", { target: "dest", when: ["in_place", 3, unlessOff] }],
  ["slsutil.update", { target: "dest" }],
  ["slsutil.merge", { target: "obj_a", when: ["strategy", 2, (value) => value === "overwrite"] }],
  ["grains.filter_by", { target: "lookup_dict", when: ["merge", 2, Boolean] }],
  ["pillar.filter_by", { target: "lookup_dict", when: ["merge", 2, Boolean] }],
  ["match.filter_by", { target: "lookup", when: ["merge", 3, Boolean] }],
]);

/** The argument that a call may change in place. */
export function changedArgument(call: Extract<Expression, { type: "Call" }>): Expression | undefined {
  const rule = RULES.get(saltFunctionOf(call) ?? "");
  if (!rule) return undefined;
  const given = (name: string, position: number): Expression | undefined =>
    (
      call.args.find(({ keyword }) => keyword === name) ??
      call.args.filter(({ keyword, spread }) => !keyword && !spread)[position] ??
      call.args.find(({ spread }) => spread)
    )?.value;
  const target = given(rule.target, 0);
  if (!rule.when) return target;
  const [name, position, changes] = rule.when;
  const decider = given(name, position);
  return (decider && decider.type !== "Literal") || changes(decider?.value) ? target : undefined;
}
