import type { Argument, Scalar, State, StateCall, TransformContext } from "salt-codemod/internal";
import { labelOf, linksOf, type SaltTree } from "salt-codemod/internal";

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

/** The functions that a legacy `module` state may end up calling, once `extend` has had its say. */
export function calledBy(state: State, tree: SaltTree): (string | undefined)[] {
  const extensionsOf = (base: State): State[] =>
    linksOf(base, tree).flatMap(({ via, giver }) => (via === "extend" ? giver : []));
  const bases = state.inExtend
    ? linksOf(state, tree).flatMap(({ via, taker }) => (via === "extend" ? taker : []))
    : [state];
  const namesOf = (each: State): (string | undefined)[] =>
    [...each.names, ...(each.isNamedById && !each.inExtend ? [each.id] : [])].map((name) => name?.known);
  return [...bases, ...bases.flatMap(extensionsOf), state].flatMap(namesOf);
}

/** Whether a legacy `module` state calls a function that `accept` takes. Where it may call another too, it is refused. */
export function callsLegacy(
  old: Argument,
  accept: (name: string | undefined) => boolean,
  { tree, refuse }: Pick<TransformContext, "tree" | "refuse">,
): boolean {
  const { call } = old;
  const written = legacyFunction(call)?.literal;
  const states = call.parent || newStyleCalls(call).length > 0 ? [] : tree.index.statesAt(call);
  const called = states.flatMap((state) => calledBy(state, tree));
  if (called.length === 0) return accept(written);
  if (called.every(accept)) return true;
  if (called.some(accept)) {
    const names = [...new Set(called)].map((name) => name ?? "what Jinja prints").join(" or ");
    const message = `${labelOf(call)} may call ${names}, and \`${old.name}\` is an old name for only some of them. Rename it by hand`;
    refuse(old, "several-functions", message);
  }
  return false;
}

const TARGETING = /^(?:mine\.get|publish\.(?:publish|full_data)|saltutil\.cmd(?:_iter)?)$/;

/** Whether an execution function has `tgt_type`, which was `expr_form`. */
export function takesTarget(name: string | undefined): boolean {
  return TARGETING.test(name ?? "");
}
