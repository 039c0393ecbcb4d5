import {
  type Expression,
  type References,
  type StateCall,
  saltFunctionOf,
  ungrouped,
} from "salt-codemod/internal";
import type { Needs } from "./modules.ts";

const LOOK_UPS = ["cmd.has_exec", "cmd.which"];

/** Whether a call is printed only where the binaries are found. */
export function isGuarded(call: StateCall, { binaries }: Needs, references: References): boolean {
  const found: string[] = [];
  for (let context = call.name.context; context.parent; context = context.parent) {
    const { fork, index } = context;
    if (fork?.branch.type !== "If") continue;
    for (const [position, { test }] of fork.branch.arms.slice(0, index + 1).entries())
      if (test) found.push(...binariesFound(test, position === index, references));
  }
  return binaries.every((binary) =>
    found.some((name) => `/${name}`.endsWith(`/${binary}`) || name === binary),
  );
}

/** The binaries that must be there for a test to have this outcome. */
function binariesFound(test: Expression, outcome: boolean, references: References): string[] {
  const node = ungrouped(test);
  if (node.type === "Unary" && node.operator === "not")
    return binariesFound(node.operand, !outcome, references);
  if (node.type === "Binary" && node.operator === (outcome ? "and" : "or"))
    return [node.left, node.right].flatMap((operand) => binariesFound(operand, outcome, references));
  // `cmd.which` gives a path or none. `cmd.has_exec` never gives none, so that test says nothing of it.
  if (node.type === "Test" && node.name === "none" && /\bwhich\b/.test(references.phrase(node.operand).text))
    return outcome === node.negated ? binariesFound(node.operand, true, references) : [];
  if (node.type === "Name") {
    const [binding, other] = references.bindings.at(node.name, node.start).bindings;
    return binding?.value && !binding.isLoop && !other
      ? binariesFound(binding.value, outcome, references)
      : [];
  }
  if (!outcome || node.type !== "Call" || !LOOK_UPS.includes(saltFunctionOf(node) ?? "")) return [];
  return node.args.flatMap(({ value }) => references.phrase(value).value ?? []);
}
