import { type Amendment, groupBy, type Note, siteKey } from "salt-codemod/internal";
import { isGate } from "./gates.ts";

const describe = ({ kind, name }: Amendment): string =>
  name === undefined ? "what Jinja prints" : kind === "function" ? `the function \`${name}\`` : `\`${name}\``;

/** A warning at each `extend` or `exclude` that a state is to do without. Gates have theirs from `lossOf`. */
export function lostAmendmentNotes(lost: readonly Amendment[]): Note[] {
  const told = lost.filter(({ requisite }) => !requisite || !isGate(requisite));
  return [...groupBy(told, ({ at }) => siteKey(at)).values()].map((group) => {
    const [{ at, kind, state }] = group as [Amendment];
    const id = state.id?.known ?? state.id?.source ?? "a state";
    const more = new Set(group.map((each) => each.state)).size - 1;
    const who = more > 0 ? `${id} and ${more} more` : id;
    const what = [...new Set(group.map(describe))].join(", ");
    return {
      at,
      severity: "warning",
      ...(kind === "exclude"
        ? { code: "lost-exclude", message: `without this \`exclude\`, ${who} will run` }
        : {
            code: "lost-extend",
            message: `without this \`extend\`, ${who} will lose what it sets: ${what}`,
          }),
    };
  });
}
