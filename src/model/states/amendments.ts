// What other states and declarations may do to a state before Salt runs it.

import type { Use } from "../references/uses.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { State } from "./states.ts";
import { excludersOf } from "./sure-targets.ts";

/** Whether a state may have arguments that are not among its own: hidden ones, or those of a `use` or an `extend`. */
export function mayBeAmended(tree: SaltTree, state: State): boolean {
  return (
    state.hiddenArguments.length > 0 ||
    state.args("use").length > 0 ||
    !state.render.isWhole ||
    tree.index.states.amending(state).length > 0
  );
}

/** Whether a state may be excluded, or get another function or another value for an argument from an `extend`. */
export function mayBeOverridden(tree: SaltTree, state: State, argument?: string): boolean {
  const overrides = ({ owner }: Use): boolean =>
    owner?.inExtend === true &&
    (argument === undefined
      ? (owner.function ?? state.function) !== state.function
      : owner.args(argument).length > 0);
  return excludersOf(tree).has(state) || tree.index.states.amending(state).some(overrides);
}
