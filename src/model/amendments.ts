// What other states and declarations may do to a state before Salt runs it.
import { groupBy } from "../base/maps.ts";
import { overlap } from "../salt/globs.ts";
import { perTree } from "./per-tree.ts";
import { labelsOf } from "./state-index.ts";
import type { State } from "./states.ts";
import { excludersOf } from "./sure-targets.ts";
import { isKnown, patternOf } from "./text.ts";
import type { SaltTree } from "./tree.ts";
import type { Use } from "./uses.ts";

const amendmentsOf = perTree(({ index }) => {
  const all = [...index.states.usesVia("extend"), ...index.states.usesVia("use_in")];
  return {
    all,
    byName: groupBy(all, ({ name }) => name.text),
    open: all.filter(({ name }) => !isKnown(name)),
  };
});

/** Each `extend` and `use_in` that could name a state, in any run. */
function amending(tree: SaltTree, state: State): Use[] {
  const { all, byName, open } = amendmentsOf(tree);
  return labelsOf(state).flatMap(({ text }) =>
    (isKnown(text) ? [...(byName.get(text.text) ?? []), ...open] : all).filter(
      ({ name, module, owner }) =>
        owner !== state && (!module || module === state.module) && overlap(patternOf(name), patternOf(text)),
    ),
  );
}

/** Whether a state may have arguments that are not among its own: hidden ones, or those of a `use` or an `extend`. */
export function mayBeAmended(tree: SaltTree, state: State): boolean {
  return (
    state.hiddenArguments.length > 0 ||
    state.args("use").length > 0 ||
    !state.render.isWhole ||
    amending(tree, state).length > 0
  );
}

/** Whether a state may be excluded, or get another function or another value for an argument from an `extend`. */
export function mayBeOverridden(tree: SaltTree, state: State, argument?: string): boolean {
  const overrides = ({ owner }: Use): boolean =>
    owner?.inExtend === true &&
    (argument === undefined
      ? (owner.function ?? state.function) !== state.function
      : owner.args(argument).length > 0);
  return excludersOf(tree).has(state) || amending(tree, state).some(overrides);
}
