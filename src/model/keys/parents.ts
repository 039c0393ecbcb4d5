import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { entryAt } from "./entry-at.ts";
import { keyFlow } from "./flow.ts";
import { fit, type Holder, holdersOf, isPath, keysOf, type Store } from "./holders.ts";
import { spellingOf, stepsOf } from "./path-segments.ts";
import { type PillarEntry, pillarEntries } from "./pillar-entries.ts";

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
  const entries = store === "pillar" ? pillarEntries(tree).entries : [];
  const isParentShared = entries.some(({ parts }) => isParent(parts, above.length + 1));
  const reads = keyFlow(tree).accesses.filter((access) => {
    if (access.kind === "keys") return hasParent(holdersOf(access.value), above.length);
    // `update` replaces a parent with all its keys, where it used to replace just the one.
    if (access.via === ".update" && access.kind === "merge")
      return (
        isParentShared &&
        hasParent(
          holdersOf(access.value).filter((each) => isPath(each) && each.parts.length === above.length),
          above.length,
        )
      );
    if (access.kind === "test") return hasParent(holdersOf(access.value), above.length + 1);
    if (access.kind !== "look-up" || access.via !== "in") return false;
    return stepsOf(access, () => true).some(({ holders }) =>
      hasParent(holders, above.length + 1, access.path[0]?.text ?? ""),
    );
  });
  const scalars = entries.filter(
    ({ parts, entry }) =>
      isParent(parts, above.length + 1) &&
      !keys.some(
        (key) => fit(parts, [...above, ...key]) === "yes" && parts.length === above.length + key.length,
      ) &&
      entry.value.some(({ kind }) => kind === "text" || kind === "list" || kind === "constant"),
  );
  const placeOf = ({ source, entry }: PillarEntry): Site =>
    keysOf(entry).flatMap((key) => spellingOf(key)?.literal ?? [])[0] ?? source.at;
  // The model loads `{}` as it does a missing value.
  const isEmptyMapping = (at: Site): boolean => entryAt(tree, at)?.entry.shape === "mapping";
  return [...reads.map(({ at }) => at), ...scalars.map(placeOf).filter((at) => !isEmptyMapping(at))];
}
