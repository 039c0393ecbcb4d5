import { groupBy } from "../../base/maps.ts";
import { isDeclared } from "../../model/order.ts";
import type { State } from "../../model/states.ts";
import type { Checker } from "../checker.ts";

/** Reports an ID that two SLS files of one run have. Within one file it is a repeated key. */
export function checkConflicts(checker: Checker): void {
  const { runs } = checker.index;
  const states = checker
    .stateRenders()
    .flatMap((render) => render.states.filter((state) => isDeclared(state) && state.id?.known !== undefined));
  for (const [id, same] of groupBy(states, (state) => state.id?.known)) {
    if (same.length < 2) continue;
    // Of two IDs that are each under a condition, those may exclude each other.
    const byFile = [...groupBy(same, ({ render }) => render).values()].map(
      (own) => own.find(isAlways) ?? (own[0] as State),
    );
    for (const [index, a] of byFile.entries()) {
      const b = byFile.find(
        (other, at) => at < index && (isAlways(a) || isAlways(other)) && meet(checker, a, other),
      );
      if (!b) continue;
      const [state, other] = runs.includes(b.render.path, a.render.path) ? [b, a] : [a, b];
      checker.report(
        {
          code: "conflicting-id",
          severity: "error",
          at: state.id ?? state,
          message: `the ID \`${id}\` is also at ${checker.place(other.id ?? other)}, and one run has both this and ${other.render.path}, so nothing runs. Rename one, or put this under \`extend\``,
        },
        state.render,
      );
    }
  }
}

const isAlways = ({ idContext }: State): boolean => !idContext.fork;

function meet({ index: { runs } }: Checker, { render: a }: State, { render: b }: State): boolean {
  return runs.together(a.path, b.path) && runs.surelyTogether(a.path, b.path);
}
