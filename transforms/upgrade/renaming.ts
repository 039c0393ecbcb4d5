import {
  type Argument,
  type ChangeSettings,
  covers,
  describePlace,
  labelOf,
  type SaltTree,
  type State,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";
import { behaviourNote } from "./behaviour.ts";
import { copiersOf, overriddenBy, overridingKey, overridingKeys } from "./overrides.ts";

export interface Renaming {
  readonly from: string;
  readonly to: string;
  /** Where both are given, Salt does not simply take the new one, so the old one cannot be dropped. */
  readonly conflicts?: boolean;
  /** What Salt will do differently once the argument, which has this value, is heard, if anything. */
  readonly effect?: (value: string) => string | undefined;
  /** Why the rename of an argument with this value waits for `--unsafe`, if it does. */
  readonly unsafe?: (value: string) => string | undefined;
  /** Whether it is right for a state that copies the argument by `use`. By default, it is for those of the same module. */
  readonly suits?: (state: State) => boolean;
}

/** Gives an argument its new name, or drops it in the branches that have the new name already. */
export function renameArgument(
  call: StateCall,
  renaming: Renaming,
  { tree, change, refuse }: Pick<TransformContext, "tree" | "change" | "refuse">,
): void {
  const { from, to, conflicts, effect, suits = ({ module }: State) => module === call.module } = renaming;
  const label = labelOf(call);
  const rename = (old: Argument, settings: ChangeSettings): void => {
    const difference = effect?.(old.value);
    const notes = difference ? [behaviourNote(old, `${labelOf(old.call)} ${difference}`)] : [];
    const key = overridingKey(old, tree);
    change(`rename ${from} to ${to} in ${labelOf(old.call)}`, old.rename(to), { notes, ...key, ...settings });
  };
  for (const old of call.args(from)) {
    const rivals = call.args(to).filter((other) => other.coexistsWith(old));
    const contexts = rivals.map(({ node }) => node.context);
    const [overridden] = overriddenBy(call, to, tree);
    const copier = copiersOf(old, tree).find((state) => !suits(state));
    if (copier) {
      const message = `\`use\` copies \`${from}\` from ${label} to the state at ${describePlace(tree, copier)}, where it means something else. Give that state its own \`${from}\``;
      refuse(old, "shared-arguments", message);
    } else if (rivals.length === 0 && call.parent?.has(to)) {
      refuse(
        old,
        "name-taken",
        `${label} has \`${from}\`, and its state has \`${to}\`. Keep the value that is meant, as \`${to}\``,
      );
    } else if (rivals.length === 0 && overridden) {
      const message = `${label} gets \`${to}\` from ${describePlace(tree, overridden)}, which this \`${from}\` would override once renamed. Rename it if that is meant, or else remove it`;
      refuse(old, "name-taken", message);
    } else if (rivals.length === 0 && isPrintedUnderNames(call, from, tree)) {
      const message = `Jinja or an alias gives an entry of \`names\` its own \`${from}\`, which would stop overriding that of ${label}. Rename both to \`${to}\` by hand`;
      refuse(old, "hidden-arguments", message);
    } else if (rivals.length === 0) {
      const unsafe = overridesRenamed(call, renaming, tree) ? undefined : renaming.unsafe?.(old.value);
      // An entry that kept the old name would get the state's value under the new one, in the place of its own.
      const overrides = call.namesEntries.flatMap((entry) =>
        unsafe || entry.has(to) ? [] : entry.args(from),
      );
      rename(old, { unsafe, needs: overridingKeys(old, to, tree) });
      for (const each of overrides) rename(each, { supporting: renaming.unsafe?.(each.value) !== undefined });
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

/** Whether a call overrides, under `names`, `extend` or `use`, a value whose rename does not wait. Its own then cannot wait either. */
function overridesRenamed(call: StateCall, { from, unsafe }: Renaming, tree: SaltTree): boolean {
  return unsafe !== undefined && overriddenBy(call, from, tree).some(({ value }) => !unsafe(value));
}

function isPrintedUnderNames(call: StateCall, name: string, { index }: SaltTree): boolean {
  return index.arguments.printedFor(call, name).some(({ isUnderNames }) => isUnderNames);
}
