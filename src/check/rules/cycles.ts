import { groupBy } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { canCoexist, covers } from "../../document/logic.ts";
import type { Use } from "../../model/references/uses.ts";
import { describeCycle, nameOf, RunOrder, type Wait } from "../../model/runs/order.ts";
import { mayBeOverridden } from "../../model/states/amendments.ts";
import { branchesOf } from "../../model/states/sure-targets.ts";
import type { Checker } from "../checker.ts";
import { comparePlaces, type Finding } from "../finding.ts";

/** Among states that wait for each other, so many requisites are tried as the start of a cycle. */
const MOST_TRIED = 20;

function orderOf(checker: Checker): RunOrder {
  const uses = checker.stateRenders.flatMap((render) =>
    render.uses.filter((use) => use.at.texts.length === 1 && !isUnderNames(use)),
  );
  const isSure = ({ use, target, isByInclude }: Wait): boolean =>
    (!isByInclude || checker.severityFrom("3008") !== undefined) && branchesOf(target, use).length > 0;
  return new RunOrder(checker.tree, () => uses, isSure);
}

/** The steps that the requisites of some renders make wait, each with those that it waits for. */
export function waitsIn(checker: Checker): [waiting: string, awaited: string[]][] {
  const order = orderOf(checker);
  return [...order.steps()].map((step) => [
    nameOf(step),
    order.waitsFrom(step).map(({ awaited }) => nameOf(awaited)),
  ]);
}

/** Reports a cycle among the steps that wait for the named one, and it for them. `checker` has all their requisites. */
export function checkCycle(checker: Checker, member: string): void {
  const order = orderOf(checker);
  for (const waits of order
    .cyclicWaits()
    .filter((some) => some.some(({ waiting }) => nameOf(waiting) === member))) {
    const inside = new Set(waits.map(({ waiting }) => waiting));
    // The place of a finding must not depend on where the search came into the cycle, as baselines go by it.
    waits.sort((a, b) => comparePlaces(a.use, b.use));
    const cycles = waits.slice(0, MOST_TRIED).map((wait) => order.cycleThrough(wait, inside) ?? []);
    const judged = cycles
      .sort((a, b) => a.length - b.length)
      .map((cycle) => ({ cycle, severity: severityOf(checker, cycle) }));
    const { cycle = [], severity } =
      judged.find((each) => each.severity === "error") ?? judged.find((each) => each.severity) ?? {};
    const [first, ...others] = cycle;
    if (!first || !severity || cycle.some(({ target }) => mayBeOverridden(checker.tree, target, "name")))
      continue;
    const note = cycle.some(({ isByInclude }) => isByInclude)
      ? " On 3008, a requisite on an SLS covers what that includes."
      : "";
    const places = [...new Set(others.map(({ use }) => checker.place(use)))].slice(0, 5).join(", ");
    const message =
      others.length === 0
        ? `this also matches the state that has it, which then waits for itself and cannot run.${note} Name the other state by an ID that only it has`
        : `these states wait for each other, so none of them can run: ${describeCycle(cycle)}.${note} Remove this requisite, or one at ${places}`;
    checker.report({ code: "requisite-cycle", severity, at: first.use, message }, first.use.render);
  }
}

/** Each entry of `names` is a state of its own to Salt, and one may well wait for another. */
const isUnderNames = ({ owner, node }: Use): boolean =>
  owner !== undefined &&
  node !== undefined &&
  owner.namesEntries.some((entry) => entry.descendants().includes(node));

/** Absent where no render has all of a cycle. */
function severityOf({ index: { runs } }: Checker, cycle: readonly Wait[]): Finding["severity"] | undefined {
  const conditions = cycle.flatMap(({ use, target }) => [
    { render: use.render, context: use.node?.context },
    { render: target.render, context: branchesOf(target, use)[0] },
  ]);
  const byRender = [...groupBy(conditions, ({ render }) => render.path)].map(([path, own]) => ({
    path,
    contexts: own.flatMap(({ context }): Context[] => (context?.fork ? [context] : [])),
  }));
  const forAllPairs = (test: (a: string, b: string) => boolean): boolean =>
    byRender.every((a, index) => byRender.slice(0, index).every((b) => test(a.path, b.path)));
  if (
    !byRender.every(({ contexts }) => canCoexist(...contexts)) ||
    !forAllPairs((a, b) => runs.together(a, b))
  )
    return undefined;
  const conditional = byRender.filter(({ contexts }) => contexts.length > 0);
  const isOneBranch = conditional.every(({ contexts }) =>
    contexts.some((deepest) => contexts.every((each) => covers([each], deepest))),
  );
  // Conditions that differ may exclude each other, and often do so on purpose.
  if (conditional.length > 1 || !isOneBranch) return undefined;
  // Which SLS counts as including another depends on the order in which Salt meets them.
  return forAllPairs((a, b) => runs.comesWith(a, b) || runs.comesWith(b, a)) &&
    !cycle.some(({ isByInclude }) => isByInclude)
    ? "error"
    : "warning";
}
