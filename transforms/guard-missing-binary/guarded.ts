import {
  type Bindings,
  type Expression,
  type StateCall,
  saltFunctionOf,
  ungrouped,
} from "salt-codemod/internal";
import type { Needs } from "./modules.ts";

const LOOK_UPS = ["cmd.has_exec", "cmd.which"];

/** Whether a call is printed only where the binaries are found. */
export function isGuarded(call: StateCall, { binaries }: Needs, bindings: Bindings): boolean {
  const found: string[] = [];
  for (let context = call.name.context; context.parent; context = context.parent) {
    const { fork, index } = context;
    if (fork?.branch.type !== "If") continue;
    for (const [position, { test }] of fork.branch.arms.slice(0, index + 1).entries())
      if (test) found.push(...binariesFound(test, position === index, bindings));
  }
  return binaries.every((binary) =>
    found.some((name) => `/${name}`.endsWith(`/${binary}`) || name === binary),
  );
}

/** The binaries that must be there for a test to have this outcome. */
function binariesFound(test: Expression, outcome: boolean, bindings: Bindings): string[] {
  const node = resolved(test, bindings);
  if (node.type === "Unary" && node.operator === "not")
    return binariesFound(node.operand, !outcome, bindings);
  if (node.type === "Binary" && node.operator === (outcome ? "and" : "or"))
    return [node.left, node.right].flatMap((operand) => binariesFound(operand, outcome, bindings));
  // `cmd.which` gives a path or none. `cmd.has_exec` never gives none, so that test says nothing of it.
  if (
    node.type === "Test" &&
    node.name === "none" &&
    saltFunctionOf(resolved(node.operand, bindings)) === "cmd.which"
  )
    return outcome === node.negated ? binariesFound(node.operand, true, bindings) : [];
  if (!outcome || node.type !== "Call" || !LOOK_UPS.includes(saltFunctionOf(node) ?? "")) return [];
  return node.args
    .map(({ value }) => resolved(value, bindings))
    .flatMap((value) => (value.type === "Literal" ? String(value.value) : []));
}

/** An expression, or what it is set to if it is a variable with one value. */
function resolved(expression: Expression, bindings: Bindings): Expression {
  const node = ungrouped(expression);
  const [binding, other] = node.type === "Name" ? bindings.at(node.name, node.start).bindings : [];
  return binding?.value && !binding.isLoop && !other ? resolved(binding.value, bindings) : node;
}
