import { ANYTHING } from "./compare.ts";
import { isWrittenOut, mapStates, statesOf } from "./states.ts";

function pickId({ random, tree, before }) {
  const states = statesOf(before);
  const id = random.pick(states.filter((state) => isWrittenOut(state.id, tree)))?.id;
  // States are labelled by their names, so one that shares its name renumbers the others when it goes or moves.
  const labels = Object.values(before.minions).flatMap((minion) => Object.keys(minion.states));
  const isShared = states.some((state) => state.id === id && labels.includes(`${state.name}#2`));
  return id === undefined || isShared ? undefined : id;
}

/** A minion's result without the states under an ID, and without the requisites on them. */
function without(minion, id) {
  const gone = Object.keys(minion.states).filter((label) => minion.states[label].id === id);
  const stays = (requisite) => !gone.includes(requisite.slice(requisite.indexOf(" ") + 1));
  const states = Object.fromEntries(Object.entries(minion.states).filter(([label]) => !gone.includes(label)));
  return mapStates({ ...minion, states, order: gone.length > 0 ? ANYTHING : minion.order }, (state) => ({
    ...state,
    args: gone.some((label) => state.requisites[`use ${label}`]) ? ANYTHING : state.args,
    requisites: Object.fromEntries(Object.entries(state.requisites).filter(([each]) => stays(each))),
  }));
}

export const STATES = [
  {
    transform: "remove-state",
    weight: 2,
    pick(given) {
      const id = pickId(given);
      return id && { id, withReferences: given.random.chance(0.7) };
    },
    expected: (minion, { id }) => without(minion, id),
  },
  {
    transform: "guard",
    weight: 2,
    pick(given) {
      const id = pickId(given);
      return id && { id, if: given.random.pick(["grains.id is defined", "grains.id is not defined"]) };
    },
    expected: (minion, options) => (options.if.includes(" not ") ? without(minion, options.id) : minion),
  },
  {
    transform: "move-state",
    weight: 3,
    pick(given) {
      const { random, tree, before } = given;
      const id = pickId(given);
      const home = Object.keys(tree).find((path) => isWrittenOut(id, [tree[path]]));
      if (!id || !home?.startsWith("salt/")) return undefined;
      const folders = Object.keys(tree).flatMap((path) => /^salt\/(\w+\/)/.exec(path)?.[1] ?? []);
      const stem = `${random.pick(["", ...folders])}split`;
      // The expected paths are made from these, so the new file must be among them.
      before.paths[`salt/${stem}.sls`] = true;
      return { id, to: stem.replace("/", ".") };
    },
    expected: (minion) => ({ ...minion, order: ANYTHING }),
  },
];
