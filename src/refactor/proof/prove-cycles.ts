import { memoized } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { canCoexist, covers } from "../../document/logic.ts";
import type { Use } from "../../model/references/uses.ts";
import { describeCycle, RunOrder, type Wait } from "../../model/runs/order.ts";
import type { State } from "../../model/states/states.ts";
import { branchesOf } from "../../model/states/sure-targets.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { DataNode } from "../../model/values/node.ts";
import { siteKey } from "../../model/values/text.ts";
import { describePlace } from "../../transform/reading.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

/** The new requisites that would close a cycle, and the new includes and top file entries that would bring one into a run. */
export function cycles(snapshots: Snapshots, fresh: readonly Use[]): Problem[] {
  const { after } = snapshots;
  const order = new RunOrder(after, () => after.index.renders.flatMap(({ uses }) => uses));
  const closed = fresh.flatMap((use) => {
    for (const wait of order.waitsOf(use)) {
      const cycle = order.cycleThrough(wait);
      if (!cycle) continue;
      const reason =
        cycle.length === 1
          ? "the state would require itself, and Salt then runs nothing"
          : `the requisites would form a cycle, and Salt then runs nothing: ${describeCycle(cycle)}`;
      return { at: snapshots.oldPlace(use), related: [], code: "requisite-cycle", reason };
    }
    return [];
  });
  return [...closed, ...cyclesBroughtIn(snapshots, order, fresh)];
}

/** An SLS that is applied alone, or one target of a top file. */
type Start = string | DataNode;

/** In a run, so many requisites are tried as the start of a cycle. */
const MOST_TRIED = 20;

function cyclesBroughtIn(snapshots: Snapshots, order: RunOrder, fresh: readonly Use[]): Problem[] {
  const { before, after } = snapshots;
  const entries = fresh.filter(({ via, inPillar }) => (via === "include" || via === "top") && !inPillar);
  const suspects =
    entries.length > 0
      ? [
          ...new Set(
            order
              .cyclicWaits()
              .flat()
              .map(({ use }) => use),
          ),
        ]
      : [];
  if (suspects.length === 0) return [];
  // A state that moves to another file takes its requisites along, so they are not known by place.
  const keyOf = ({ use: { owner, via, name } }: Wait): string => `${owner?.id?.known} ${via} ${name.text}`;
  const oldStart = (start: Start): Start | undefined => {
    if (typeof start === "string")
      return before.has(snapshots.oldPath(start)) ? snapshots.oldPath(start) : undefined;
    const place = snapshots.oldPlace(start);
    return before.index
      .usesIn(place.path)
      .find(({ matcher }) => matcher && siteKey(matcher) === siteKey(place))?.matcher;
  };
  const newCyclesIn = memoized((start: Start): Wait[][] => {
    const now = orderIn(after, start, suspects);
    const waits = now.cyclicWaits().flat();
    const old = waits.length > 0 ? oldStart(start) : undefined;
    const known = new Set(old ? orderIn(before, old).cyclicWaits().flat().map(keyOf) : []);
    return waits
      .filter((wait) => !known.has(keyOf(wait)))
      .slice(0, MOST_TRIED)
      .map((wait) => now.cycleThrough(wait) ?? [])
      .filter((cycle) => canCoexist(...conditionsOf(cycle)) && !cycle.some(({ use }) => fresh.includes(use)));
  });
  return entries.flatMap((entry): Problem[] => {
    const brought = new Set(
      after.index.filesOf(entry).certain.flatMap((path) => [...after.index.runs.below(path)]),
    );
    const found = startsWith(after, entry)
      .flatMap(newCyclesIn)
      .filter((cycle) =>
        cycle.some(({ use, target }) => brought.has(use.render.path) || brought.has(target.render.path)),
      );
    const sure = found.find((cycle) => isSure(after, cycle));
    const cycle = sure ?? found[0] ?? [];
    const [first] = cycle;
    if (!first) return [];
    const place = snapshots.oldPlace(first.use);
    const where = before.has(place.path) ? describePlace(before, place) : place.path;
    const salt = cycle.some(({ isByInclude }) => isByInclude) ? "Salt 3008" : "Salt";
    const reason = `\`${entry.at.source}\` ${sure ? "would" : "may"} bring a cycle of requisites into a run, and ${salt} then runs nothing: ${describeCycle(cycle)} (${where})`;
    return [{ at: snapshots.oldPlace(entry), related: [], code: "requisite-cycle", reason, isDoubt: !sure }];
  });
}

/** The runs that have an include or a top file's entry. Every target's minions get what `'*'` gives. */
function startsWith({ index: { runs } }: SaltTree, { matcher, render }: Use): Start[] {
  const targets = (matcher ? [matcher] : runs.targetsOf(render.path)).flatMap((target) =>
    target.name === "*" ? (target.parent?.entries ?? [target]) : [target],
  );
  return [...(matcher ? [] : runs.includersOf(render.path)), ...targets];
}

/** The order of one run. `uses` spares reading requisites that are in no cycle of the whole tree. */
function orderIn(tree: SaltTree, start: Start, uses?: readonly Use[]): RunOrder {
  const { index } = tree;
  const shared = typeof start === "string" ? [] : (start.parent?.get("*") ?? []);
  const files = new Set([start, ...shared].flatMap((each) => [...index.runs.below(each)]));
  const isIn = ({ render }: Use | State): boolean => files.has(render.path);
  return new RunOrder(
    tree,
    () =>
      uses?.filter(isIn) ??
      [...files].flatMap((path) => (index.isRead(path) ? index.loads.renderer.of(path).uses : [])),
    ({ waiting, awaited }) => isIn(waiting.state) && isIn(awaited.state),
  );
}

const conditionsOf = (cycle: readonly Wait[]): Context[] =>
  cycle.flatMap(({ use, target }) => [target.context, ...(use.node ? [use.node.context] : [])]);

/** Whether every release finds a cycle, for each minion that takes one Jinja branch. Conditions that differ may exclude each other. */
function isSure({ index: { runs } }: SaltTree, cycle: readonly Wait[]): boolean {
  const conditions = conditionsOf(cycle);
  const paths = [...new Set(cycle.flatMap(({ use, target }) => [use.render.path, target.render.path]))];
  return (
    cycle.every(
      ({ use, target, isByInclude }) =>
        !isByInclude &&
        use.at.texts.length === 1 &&
        branchesOf(target, use).length > 0 &&
        // Each of a state's `names` is a state of its own, and one may well wait for another.
        use.owner?.namesEntries.length === 0,
    ) &&
    conditions.some((deepest) => conditions.every((each) => covers([each], deepest))) &&
    paths.every((a) => paths.every((b) => a === b || runs.comesWith(a, b) || runs.comesWith(b, a)))
  );
}
