import { isReverse, type Note, requisitesOf, type State, siteKey, type Use } from "salt-codemod/internal";

/** `cmd.wait` and its kin do nothing until what they watch changes. */
const isTrigger = ({ via, owner }: Use): boolean =>
  /^(?:watch|watch_any|listen)$/.test(via) && /^(?:cmd|module)\.(?:wait|watch)/.test(owner?.function ?? "");

/** Whether losing a requisite matters even where what it names is gone too. */
export const isGate = (use: Use): boolean =>
  /^(?:onchanges|onfail|prereq|use)/.test(use.via) || isTrigger(use);

/** A warning if losing a requisite does more to a state than free its place in the order. */
export function lossOf(use: Use): Note[] {
  const { via, at, owner } = use;
  const loser = isReverse(via) ? at.source : (owner?.id?.source ?? "this state");
  const effect = via.startsWith("use")
    ? "loses the arguments that it gave"
    : `${isTrigger(use) ? "never runs" : "runs every time"}, unless it has another such requisite`;
  const message = `without this \`${via}\`, ${loser} ${effect}`;
  return isGate(use) ? [{ at, severity: "warning", code: "lost-requisite", message }] : [];
}

/** As `lossOf`, once for each place. */
export const lossesOf = (uses: readonly Use[]): Note[] =>
  [...new Map(uses.map((use) => [siteKey(use), use])).values()].flatMap(lossOf);

/** The warnings for the `onchanges_in` and the like that vanish with some states. */
export function lossesWith(states: readonly State[]): Note[] {
  return lossesOf(states.flatMap(requisitesOf).filter(({ via }) => isReverse(via)));
}
