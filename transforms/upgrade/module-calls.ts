import type { Argument, Scalar, StateCall } from "salt-codemod/internal";

export const MODULE_STATES = "module.{run,wait,watch}";

/** The new-style calls of a `module` state: its arguments whose names are functions. */
export function newStyleCalls(call: StateCall): Argument[] {
  return call.args().filter(({ node }) => node.key?.pattern.some((part) => part.includes(".")));
}

/** The text that names the function of a legacy `module` state, where all branches have the same one. */
export function legacyFunction(call: StateCall): Scalar | undefined {
  if (newStyleCalls(call).length > 0 || call.has("names")) return undefined;
  if (call.parent) return call.name;
  const [name, other] = call.args("name");
  if (name) return !other && call.alwaysHas("name") ? name.node.scalar : undefined;
  return call.idNodes.length === 1 ? call.idNodes[0]?.key : undefined;
}

const TARGETING = /^(?:mine\.get|publish\.(?:publish|full_data)|saltutil\.cmd(?:_iter)?)$/;

/** Whether an execution function has `tgt_type`, which was `expr_form`. */
export function takesTarget(name: string | undefined): boolean {
  return TARGETING.test(name ?? "");
}
