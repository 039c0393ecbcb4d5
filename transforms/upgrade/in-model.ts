// From a call or an argument as it is written, to what the model knows of it.
import {
  type Argument,
  type DataNode,
  type State,
  type StateCall,
  siteKey,
  type TreeIndex,
  type Use,
} from "salt-codemod/internal";

/** As `statesAt`, but an entry of `names` has its state's, and a macro that nothing calls counts too. */
function statesOf(call: StateCall, index: TreeIndex): readonly State[] {
  const whole = call.parent ?? call;
  const states = index.statesAt(whole);
  if (states.length > 0) return states;
  return index.renders
    .flatMap((render) => (render.entry.macro === undefined ? [] : render.states))
    .filter((state) => siteKey(state) === siteKey(whole));
}

/** An argument, each time that a render prints it. */
export function printingsOf(argument: Argument, index: TreeIndex): DataNode[] {
  return statesOf(argument.call, index)
    .flatMap((state) => [
      ...state.args(argument.name),
      ...state.namesEntries.flatMap(({ items }) => items.flatMap((item) => item.get(argument.name))),
    ])
    .filter((node) => siteKey(node) === siteKey(argument));
}

/** The references of these kinds that name a call or its SLS, or could. There is one for each place and kind. */
export function usesOfCall(call: StateCall, index: TreeIndex, vias: readonly string[]): Use[] {
  const uses = statesOf(call, index)
    .flatMap((state) => [index.usesOf(state), index.loadersOf(state.render.path)])
    .flatMap(({ certain, possible }) => [...certain, ...possible])
    .filter(({ via }) => vias.includes(via));
  return [...new Map(uses.map((use) => [`${use.via} ${siteKey(use)}`, use])).values()];
}

export function reachedBy({ via, path, at }: Use): string {
  return `\`${via}\` in ${path} could reach it, as \`${at.source}\``;
}
