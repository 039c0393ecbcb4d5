import { covers, labelOf, type StateCall, type TransformContext } from "salt-codemod/internal";
import { baseHas } from "../generic/extended.ts";
import { behaviourNote } from "./behaviour.ts";

export interface Renaming {
  readonly from: string;
  readonly to: string;
  /** Where both are given, Salt does not simply take the new one, so the old one cannot be dropped. */
  readonly conflicts?: boolean;
  /** What Salt will do differently once the argument, which has this value, is heard. */
  readonly effect?: (value: string) => string;
  /** Why the rename of an argument with this value waits for `--unsafe`, if it does. */
  readonly unsafe?: (value: string) => string | undefined;
}

/** Gives an argument its new name, or drops it in the branches that have the new name already. */
export function renameArgument(
  call: StateCall,
  { from, to, conflicts, effect, unsafe }: Renaming,
  { tree, change, refuse }: Pick<TransformContext, "tree" | "change" | "refuse">,
): void {
  const label = labelOf(call);
  for (const old of call.args(from)) {
    const rivals = call.args(to).filter((other) => other.coexistsWith(old));
    const contexts = rivals.map(({ node }) => node.context);
    if (rivals.length === 0 && call.parent?.has(to)) {
      refuse(
        old,
        "name-taken",
        `${label} has \`${from}\`, and its state has \`${to}\`. Keep the value that is meant, as \`${to}\``,
      );
    } else if (rivals.length === 0 && baseHas(call, to, tree)) {
      const message = `the state that ${call.id} extends has \`${to}\`, which this \`${from}\` would override once renamed. Rename it if that is meant, or else remove it`;
      refuse(old, "name-taken", message);
    } else if (rivals.length === 0) {
      const notes = effect ? [behaviourNote(old, `${label} ${effect(old.value)}`)] : [];
      change(`rename ${from} to ${to} in ${label}`, old.rename(to), { notes, unsafe: unsafe?.(old.value) });
    } else if (conflicts) {
      refuse(old, "name-taken", `${label} has both \`${from}\` and \`${to}\`. Keep one value, as \`${to}\``);
    } else if (covers(contexts, old.node.context, call.name.context)) {
      change(`remove ${from} from ${label}, which has ${to}`, old.remove());
    } else {
      const message = `${label} has \`${to}\` in only some of the Jinja branches that have \`${from}\`. Give the others \`${to}\` too, and remove \`${from}\``;
      refuse(old, "name-taken", message);
    }
  }
}
