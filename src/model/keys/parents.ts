import { GAP } from "../../salt/globs.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import type { LookUp } from "./accesses.ts";
import { entryAt } from "./entry-at.ts";
import { keyFlow } from "./flow.ts";
import { fit, type Holder, holdersOf, isPath, keysOf, type Store } from "./holders.ts";
import { spellingOf, stepsOf } from "./path-segments.ts";
import { type PillarEntry, pillarEntries } from "./pillar-entries.ts";

const placeOf = ({ source, entry }: PillarEntry): Site =>
  keysOf(entry).flatMap((key) => spellingOf(key)?.literal ?? [])[0] ?? source.at;

// The model loads `{}` as it does a missing value.
const isNoMapping = (tree: SaltTree, each: PillarEntry): boolean =>
  each.entry.value.some(({ kind }) => kind === "text" || kind === "list" || kind === "constant") &&
  entryAt(tree, placeOf(each))?.entry.shape !== "mapping";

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
  const reads = keyFlow(tree).accesses.filter((access) => {
    if (access.kind === "keys") return hasParent(holdersOf(access.value), above.length);
    // What these choose matters only if the default has keys, which `displacedDefaults` asks.
    if (access.kind === "test" && /^(?:or|\|d|\|default)$/.test(access.via)) return false;
    if (access.kind === "test") return hasParent(holdersOf(access.value), above.length + 1);
    if (access.kind !== "look-up" || access.via !== "in") return false;
    return stepsOf(access, () => true).some(({ holders }) =>
      hasParent(holders, above.length + 1, access.path[0]?.text ?? ""),
    );
  });
  const scalars = entries.filter(
    (each) =>
      isParent(each.parts, above.length + 1) &&
      !keys.some(
        (key) =>
          fit(each.parts, [...above, ...key]) === "yes" && each.parts.length === above.length + key.length,
      ) &&
      isNoMapping(tree, each),
  );
  return [...reads.map(({ at }) => at), ...scalars.map(placeOf)];
}

/** Whether what a look-up looks in may be null or text, which `a.b` allows and `a.get('b')` does not. */
export function mayBeNoMapping(tree: SaltTree, { object }: LookUp): boolean {
  if (object.some(({ kind }) => kind === "text" || kind === "constant")) return true;
  const keys = holdersOf(object)
    .filter(isPath)
    .flatMap(({ kind, parts }) =>
      kind === "pillar" ? [parts.map((part) => (part === GAP ? "*" : part))] : [],
    );
  return pillarEntries(tree).entries.some(
    (each) =>
      keys.some((key) => key.length === each.parts.length && fit(each.parts, key) === "yes") &&
      isNoMapping(tree, each),
  );
}
