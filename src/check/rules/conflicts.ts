import { groupBy } from "../../base/maps.ts";
import { mayBeDead } from "../../model/render/fork.ts";
import { isDeclared } from "../../model/runs/order.ts";
import type { State } from "../../model/states/states.ts";
import type { Checker } from "../checker.ts";

/** With an ID in more files than this, it is quicker to look through each one's run than to try every pair. */
const MANY = 32;

/** The states that declare an ID which is known. */
const declaring = ({ stateRenders }: Checker): State[] =>
  stateRenders.flatMap(({ states }) =>
    states.filter(
      (state) => isDeclared(state) && state.id?.known !== undefined && !mayBeDead(state.idContext),
    ),
  );

export const declaredIds = (checker: Checker): string[] => [
  ...new Set(declaring(checker).flatMap(({ id }) => id?.known ?? [])),
];

/** Reports an ID that two SLS files of one run have. Within one file it is a repeated key. */
export function checkConflicts(checker: Checker, ids: ReadonlySet<string>): void {
  const { runs } = checker.index;
  const states = declaring(checker).filter(({ id }) => ids.has(id?.known ?? ""));
  // Of two IDs that are each under a condition, those may exclude each other.
  const comesWith = (always: State, other: State): boolean =>
    !always.idContext.fork && runs.comesWith(always.render.path, other.render.path, other.idContext);
  const clash = (a: State, b: State): boolean =>
    runs.together(a.render.path, b.render.path) && (comesWith(a, b) || comesWith(b, a));
  for (const same of groupBy(states, (state) => state.id?.known).values()) {
    const earlier = new Map<string, State>();
    for (const [path, own] of same.length > 1 ? groupBy(same, ({ render }) => render.path) : []) {
      const state = own.find(({ idContext }) => !idContext.fork) ?? (own[0] as State);
      const rivals = [...(earlier.size > MANY ? runs.companionsOf(path) : earlier.keys())];
      const rival = rivals.flatMap((each) => earlier.get(each) ?? []).find((other) => clash(state, other));
      if (!rival) earlier.set(path, state);
      else if (runs.includes(rival.render.path, path)) report(checker, rival, state);
      else report(checker, state, rival);
    }
  }
}

function report(checker: Checker, state: State, other: State): void {
  const message = `the ID \`${state.id?.known}\` is also at ${checker.place(other.id ?? other)}, and one run has both this and ${other.render.path}, so nothing runs. Rename one, or put this under \`extend\``;
  checker.report({ code: "conflicting-id", severity: "error", at: state.id ?? state, message }, state.render);
}
