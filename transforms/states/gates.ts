import {
  isReverse,
  type Note,
  requisitesOf,
  type SaltTree,
  type State,
  siteKey,
  type Use,
} from "salt-codemod/internal";

const isWatch = ({ via }: Use): boolean => /^(?:watch|listen)/.test(via);

/** Whether a `cmd.wait` or its kin, which do nothing until what they watch changes, would be left watching nothing. */
function isLastTrigger({ index }: SaltTree, use: Use, lost: readonly Use[]): boolean {
  if (!isWatch(use)) return false;
  const bearers = isReverse(use.via) ? index.definitionsOf(use).certain : [use.owner ?? []].flat();
  const triggersOf = (state: State): Use[] =>
    [
      ...requisitesOf(state).filter(({ via }) => !isReverse(via)),
      ...index.usesOf(state).certain.filter(({ via }) => isReverse(via)),
    ].filter(isWatch);
  return bearers.some(
    (state) =>
      /^(?:cmd|module)\.(?:wait|watch)/.test(state.function ?? "") &&
      triggersOf(state).every((each) => lost.includes(each)),
  );
}

/** Whether losing a requisite matters even where what it names is gone too. */
export const isGate = ({ via }: Use): boolean => /^(?:onchanges|onfail|prereq|use)/.test(via);

/** A warning if losing a requisite does more to a state than free its place in the order. */
function lossOf(tree: SaltTree, use: Use, lost: readonly Use[]): Note[] {
  const { via, at, owner } = use;
  if (!isGate(use) && !isLastTrigger(tree, use, lost)) return [];
  const loser = isReverse(via) ? at.source : (owner?.id?.source ?? "this state");
  const effect = via.startsWith("use")
    ? "loses the arguments that it gave"
    : isGate(use)
      ? "runs every time, unless it has another such requisite"
      : "never runs";
  return [
    {
      at,
      severity: "warning",
      code: "lost-requisite",
      message: `without this \`${via}\`, ${loser} ${effect}`,
    },
  ];
}

/** As `lossOf`, once for each place. */
export const lossesOf = (tree: SaltTree, uses: readonly Use[]): Note[] =>
  [...new Map(uses.map((use) => [siteKey(use), use])).values()].flatMap((use) => lossOf(tree, use, uses));

/** The warnings for the `onchanges_in` and the like that vanish with some states. */
export function lossesWith(tree: SaltTree, states: readonly State[]): Note[] {
  return lossesOf(
    tree,
    states.flatMap(requisitesOf).filter(({ via }) => isReverse(via)),
  );
}
