import { isDeclared, meet } from "../../model/runs/order.ts";
import type { State } from "../../model/states/states.ts";
import { isKnown, siteKey } from "../../model/values/text.ts";
import { describePlace } from "../../transform/reading.ts";
import { MovedStates } from "../moved-states.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

/** The pairs of states that would have one ID in one run. `suspects` are those whose ID or whose run is new. */
export function conflicts(snapshots: Snapshots, suspects: readonly State[]): Problem[] {
  const { before, after } = snapshots;
  const oldPlace = (state: State): string => siteKey(snapshots.oldPlace(state.id ?? state));
  const moved = new MovedStates(snapshots);
  const conflictedBefore = (a: State, b: State): boolean => {
    // States that move together meet each other as they did.
    if (moved.hasArrived(a) && moved.hasArrived(b)) return true;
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
