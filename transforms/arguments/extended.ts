import {
  type ChangeSettings,
  describePlace,
  type GivenArgument,
  isAppendedByExtend,
  labelOf,
  picks,
  type State,
  type StateCall,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";
import { type SelectorValues, selectorFrom } from "../common/options.ts";

export type Context = TransformContext<SelectorValues>;

/** Whether this run selects another state too. */
export function isPicked(state: State, { tree, options, isTarget, isIgnored }: Context): boolean {
  return isTarget(state.path) && !isIgnored(state) && picks(tree, selectorFrom(options), state);
}

/** Makes a call's change stand or fall with those of other states. */
export function together(call: StateCall, others: readonly State[]): ChangeSettings {
  return others.length > 0 ? { key: siteKey(call), needs: others.map(siteKey) } : {};
}

/** Says so if a call has an argument from another state, which one in its own list would override. */
export function keepsInherited(
  call: StateCall,
  name: string,
  { tree, info }: Pick<TransformContext, "tree" | "info">,
): boolean {
  const given = tree.index.arguments.inheritedBy(call, name).find(({ via }) => via !== "extend");
  if (given?.via === "base")
    info(
      call,
      "set-by-base",
      `the state that ${call.id} extends sets \`${name}\`, which this would override`,
    );
  else if (given)
    info(
      call,
      "set-by-use",
      `${labelOf(call)} gets \`${name}\` through \`use\`, from ${describePlace(tree, given)}, which this would override`,
    );
  return given !== undefined;
}

/**
 * Whether an `extend` needs no edit, as the state that it extends gets it in this run. Both would give a requisite
 * twice, and an `extend` that names no function holds only what differs.
 */
export function leavesToBase(call: StateCall, name: string, context: Context): boolean {
  const isJoined = isAppendedByExtend(name);
  const bases = isJoined || call.form === "module" ? context.tree.index.arguments.basesOf(call) : [];
  if (bases.length === 0 || !bases.every((base) => isPicked(base, context))) return false;
  const why = isJoined ? `, as Salt joins their \`${name}\`` : "";
  context.info(call, "set-by-base", `the edit goes to the state that ${call.id} extends${why}`);
  return true;
}

/** Warns where a state that this run does not edit will still decide an argument. */
export function warnOfOverrides(
  call: StateCall,
  name: string,
  vias: readonly GivenArgument["via"][],
  context: Context,
  counts: (given: GivenArgument) => boolean = () => true,
): void {
  const { tree, warn } = context;
  for (const given of isAppendedByExtend(name) ? [] : tree.index.arguments.inheritedBy(call, name)) {
    const { via, from } = given;
    if (!vias.includes(via) || !counts(given) || (from && isPicked(from, context))) continue;
    const way = via === "base" ? "from the state that it extends, at" : `through \`${via}\`, from`;
    warn(
      call,
      "set-elsewhere",
      `${labelOf(call)} still gets \`${name}\` ${way} ${describePlace(tree, given)}. Change it there too, if that is meant`,
    );
  }
}

/** Why a change to an argument is unsafe, if `use` carries it to a state that is not selected. */
export function leakOf(call: StateCall, name: string, context: Context): string | undefined {
  const { tree } = context;
  const heir = tree.index.arguments
    .heirsOf(call, name)
    .find((state) => !state.alwaysHas(name) && !isPicked(state, context));
  return heir && `through \`use\`, the state at ${describePlace(tree, heir)} would change too`;
}
