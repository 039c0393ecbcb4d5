import { addTo } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { covers } from "../../document/logic.ts";
import { couldMatch } from "../../salt/globs.ts";
import type { Use } from "../references/uses.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import { isKnown } from "../values/text.ts";
import type { State } from "./states.ts";

/** Whether an ID or a name fits a requisite whichever text it has. The two may also be the same choice of texts. */
function alwaysFits({ texts }: NameValue, use: Use): boolean {
  const fits = texts.every((each) => isKnown(each) && couldMatch([use.name.text], each.text));
  return fits || texts.map(({ text }) => text).join("\n") === use.at.texts.map(({ text }) => text).join("\n");
}

/** The branches in which a state surely answers to a requisite. */
export function branchesOf(state: State, use: Use): Context[] {
  if (use.kind === "sls" || (state.id && alwaysFits(state.id, use))) return [state.context];
  const holders = [...state.args("name"), ...state.args("names").flatMap((list) => [list, ...list.children])];
  return [
    ...holders.filter(({ scalars }) => scalars.length > 0 && scalars.every((name) => alwaysFits(name, use))),
    ...state.namesEntries.filter(({ key }) => key && alwaysFits(key, use)),
  ].map(({ context }) => context);
}

/** For each state that an `exclude` names, the SLS files that have such an `exclude`. */
export const excludersOf = perTree(({ index }) => {
  const excluders = new Map<State, string[]>();
  for (const use of index.states.exclusions)
    for (const state of index.definitionsOf(use).certain) addTo(excluders, state, use.render.path);
  return excluders;
});

/** Whether an SLS has what a requisite names in every Jinja branch or, if it has the requisite too, in each that has that. */
export function alwaysHasTarget(tree: SaltTree, path: string, use: Use): boolean {
  const { index } = tree;
  const states = index.definitionsOf(use).certain.filter(({ render }) => render.path === path);
  const isExcluded = (state: State): boolean =>
    (excludersOf(tree).get(state) ?? []).some((other) => index.runs.together(other, use.render.path));
  // An SLS may do nothing but include others.
  if (states.length === 0) return true;
  return covers(
    states.flatMap((state) => (state.isDead || isExcluded(state) ? [] : branchesOf(state, use))),
    ...(path === use.render.path && use.node ? [use.node.context] : []),
  );
}
