import { addTo, closure, memoized, once } from "../base/maps.ts";
import { canCoexist } from "../document/logic.ts";
import type { Render } from "../model/render.ts";
import type { State } from "../model/states.ts";
import { isKnown, siteKey } from "../model/text.ts";
import type { SaltTree } from "../model/tree.ts";
import type { Use } from "../model/uses.ts";
import { isPrereq, orderOf } from "../salt/requisites.ts";
import { describePlace } from "../transform/reading.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

const isDeclared = ({ inExtend, isDead, id }: State): boolean => !inExtend && !isDead && id !== undefined;

/** Whether one run can have both. */
function meet({ index }: SaltTree, a: State, b: State): boolean {
  return a.render === b.render
    ? canCoexist(a.context, b.context, a.idContext, b.idContext)
    : index.runs.together(a.render.path, b.render.path);
}

/** The pairs of states that would have one ID in one run. `suspects` are those whose ID or whose run is new. */
export function conflicts(snapshots: Snapshots, suspects: readonly State[]): Problem[] {
  const { before, after } = snapshots;
  const oldPlace = (state: State): string => siteKey(snapshots.oldPlace(state.id ?? state));
  const conflictedBefore = (a: State, b: State): boolean => {
    const [first, second] = [a, b].map((state) =>
      before.index
        .rendersWith(snapshots.oldPath(state.path))
        .flatMap(({ states }) => states.filter((each) => siteKey(each.id ?? each) === oldPlace(state))),
    ) as [State[], State[]];
    return first.some((one) =>
      second.some(
        (other) => one.id !== other.id && one.id?.known === other.id?.known && meet(before, one, other),
      ),
    );
  };
  return suspects.filter(isDeclared).flatMap((state) =>
    (state.id?.texts.filter(isKnown) ?? []).flatMap(({ text: id }) => {
      const isRival = (other: State): boolean =>
        isDeclared(other) &&
        other.id !== state.id &&
        meet(after, state, other) &&
        !conflictedBefore(state, other);
      const rival = state.id?.known === id ? after.index.states.withId(id).find(isRival) : undefined;
      if (!rival) return [];
      const [at, other] = [snapshots.oldPlace(state.id ?? state), snapshots.oldPlace(rival.id ?? rival)];
      const where = before.has(other.path) ? describePlace(before, other) : other.path;
      return {
        at,
        related: [other],
        code: "conflicting-id",
        reason: `the ID \`${id}\` would stand here and at ${where}, and Salt rejects two in one run`,
      };
    }),
  );
}

/** The states that a requisite makes its own state wait for, or that it makes wait. */
function edgesOf(tree: SaltTree, use: Use): [waiting: State, awaited: State][] {
  const { owner, via, isDead } = use;
  const order = orderOf(via);
  if (!owner || !order || isDead || !isKnown(use.name)) return [];
  const { index } = tree;
  const owners = owner.inExtend
    ? owner.render.uses
        .filter((each) => each.owner === owner && each.via === "extend")
        .flatMap((each) => index.definitionsOf(each).certain)
        .filter(({ module }) => module === owner.module)
    : [owner];
  // On 3008 a requisite on an SLS covers what that includes too.
  const included =
    use.kind === "sls" ? index.filesOf(use).certain.flatMap((path) => [...index.runs.below(path)]) : [];
  const targets =
    use.kind === "sls"
      ? included.flatMap((path) => (index.isRead(path) ? index.loads.renderer.of(path).states : []))
      : [...index.definitionsOf(use).certain, ...index.states.respeltFor(use)];
  return owners.flatMap((own) =>
    targets
      .filter((target) => !target.isDead && !target.inExtend && (target === own || meet(tree, own, target)))
      .map((target): [State, State] => (order === "after" ? [own, target] : [target, own])),
  );
}

/** A state's run, or the trial run of it that a `prereq` needs. */
interface Step {
  readonly state: State;
}

/** The new requisites that would close a cycle. */
export function cycles(
  snapshots: Snapshots,
  fresh: readonly Use[],
  renders: () => readonly Render[],
): Problem[] {
  const { after } = snapshots;
  const run = memoized((state: State): Step => ({ state }));
  const trial = memoized((state: State): Step => ({ state }));
  // A state with a `prereq` runs before its target, but after a trial of it, which waits for all that the target does.
  const waitsOf = (use: Use): [waiting: Step, awaited: Step][] =>
    edgesOf(after, use).flatMap(([later, earlier]): [Step, Step][] =>
      isPrereq(use.via)
        ? [
            [run(later), run(earlier)],
            [run(earlier), trial(later)],
            [trial(earlier), trial(later)],
          ]
        : [
            [run(later), run(earlier)],
            [trial(later), run(earlier)],
          ],
    );
  const awaited = once(() => {
    const graph = new Map<Step, Step[]>();
    for (const use of renders().flatMap(({ uses }) => uses))
      for (const [waiting, other] of waitsOf(use)) addTo(graph, waiting, other);
    return graph;
  });
  return fresh.flatMap((use) => {
    for (const [waiting, other] of waitsOf(use)) {
      const cameFrom = new Map<Step, Step>();
      const next = (step: Step): Step[] => {
        const found = (awaited().get(step) ?? []).filter((each) => !cameFrom.has(each) && each !== other);
        for (const each of found) cameFrom.set(each, step);
        return found;
      };
      if (waiting !== other && !closure([other], next).has(waiting)) continue;
      const path = [
        ...closure([waiting], (step) => (cameFrom.has(step) ? [cameFrom.get(step) as Step] : [])),
      ].reverse();
      const names = [waiting, ...path]
        .map(({ state: { module, id } }) => `${module}: ${id?.known ?? id?.source}`)
        .join(" -> ");
      const reason =
        waiting === other
          ? "the state would require itself, and Salt then runs nothing"
          : `the requisites would form a cycle, and Salt then runs nothing: ${names}`;
      return { at: snapshots.oldPlace(use), related: [], code: "requisite-cycle", reason };
    }
    return [];
  });
}
