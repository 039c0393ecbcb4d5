import type { Site } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import { keyFlow } from "./flow.ts";
import { fit, type Holder, holdersOf, isPath, type Store } from "./holders.ts";
import { pillarEntries } from "./pillar-entries.ts";
import { stepsOf } from "./steps.ts";

/**
 * What would notice that keys come or go under `above`: a test or a loop on one of their parents, or a definition
 * that gives a parent something other than a mapping.
 */
export function parentUses(
  tree: SaltTree,
  store: Store,
  above: readonly string[],
  keys: readonly (readonly string[])[],
): Site[] {
  const isParent = (parts: readonly string[], least: number): boolean =>
    parts.length >= least &&
    keys.some((key) => parts.length < above.length + key.length && fit(parts, [...above, ...key]) === "yes");
  const hasParent = (holders: readonly Holder[], least: number, ...more: string[]): boolean =>
    holders.some((each) => isPath(each) && each.kind === store && isParent([...each.parts, ...more], least));
  const reads = keyFlow(tree).accesses.filter((access) => {
    if (access.kind === "keys") return hasParent(holdersOf(access.value), above.length);
    if (access.kind === "test") return hasParent(holdersOf(access.value), above.length + 1);
    if (access.kind !== "look-up" || access.via !== "in") return false;
    return stepsOf(access, () => true).some(({ holders }) =>
      hasParent(holders, above.length + 1, access.path[0]?.text ?? ""),
    );
  });
  const scalars = (store === "pillar" ? pillarEntries(tree).entries : []).filter(
    ({ parts, entry }) =>
      isParent(parts, above.length + 1) &&
      !keys.some(
        (key) => fit(parts, [...above, ...key]) === "yes" && parts.length === above.length + key.length,
      ) &&
      entry.value.some(({ kind }) => kind === "text" || kind === "list"),
  );
  return [...reads.map(({ at }) => at), ...scalars.map(({ source }) => source.at)];
}
