// Reading and changing what Salt compiled for a tree.
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
export const mapStates = (minion, change) => ({ ...minion, states: mapValues(minion.states, change) });
export const statesOf = ({ minions }) =>
  Object.values(minions).flatMap(({ states }) => Object.values(states));
export const moduleOf = (state) => state.function.split(".")[0];
export const withArg = (state, name, value) => ({ ...state, args: { ...state.args, [name]: value } });

/** Whether some file has the ID as a key, with no Jinja in it. */
export const isWrittenOut = (id, tree) =>
  Object.values(tree).some((text) => `\n${text}`.includes(`\n${id}:\n`));
