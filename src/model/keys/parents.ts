import { groupBy } from "../../base/maps.ts";
import type { Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { GAP } from "../../salt/globs.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import { truthOf, type Value } from "../values/value.ts";
import type { LookUp } from "./accesses.ts";
import { entryAt } from "./entry-at.ts";
import { keyFlow } from "./flow.ts";
import { fit, type Holder, holdersOf, isPath, type Store } from "./holders.ts";
import { stepsOf } from "./path-segments.ts";
import { type PillarEntry, pillarEntries, placeOf } from "./pillar-entries.ts";

// The model loads `{}` as it does a missing value.
const isNoMapping = (tree: SaltTree, each: PillarEntry): boolean =>
  each.entry.value.some(({ kind }) => kind === "text" || kind === "list" || kind === "constant") &&
  entryAt(tree, placeOf(each))?.entry.shape !== "mapping";

/**
 * What would notice that keys come or go under `above`: a test, a loop or a `pop` on one of their parents, or a definition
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
    if (access.kind !== "look-up" || !/^(?:in|pop|has_key|__contains__)$/.test(access.via)) return false;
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

/** Whether an expression gives a mapping in the place of anything empty, as `a or {}` does. */
function replacesEmpty(tree: SaltTree, path: string, expression: Expression): boolean {
  const node = ungrouped(expression);
  if (node.type === "Binary") return node.operator === "or" && node.right.type === "Dict";
  if (node.type === "Filter") {
    const [fallback, flag] = node.args.map(({ value }) => value);
    return (
      /^d(?:efault)?$/.test(node.name) &&
      fallback?.type === "Dict" &&
      flag?.type === "Literal" &&
      flag.value === true
    );
  }
  if (node.type !== "Name") return false;
  const { bindings, isCertain } = tree.document(path).bindings.at(node.name, node.start);
  return (
    isCertain &&
    bindings.every(
      ({ value, isLoop }) => value && !isLoop && value.end <= node.start && replacesEmpty(tree, path, value),
    )
  );
}

/** A loop or a macro makes several look-ups at one place. */
const lookUpsByPlace = perTree((tree) =>
  groupBy(
    keyFlow(tree).accesses.filter((each) => each.kind === "look-up"),
    ({ at }) => `${siteKey(at)} ${at.end}`,
  ),
);

/** Whether what a look-up looks in may be null or text, which `a.b` allows and `a.get('b')` does not. */
export function mayBeNoMapping(tree: SaltTree, { at, node }: LookUp): boolean {
  const object = (lookUpsByPlace(tree).get(`${siteKey(at)} ${at.end}`) ?? []).flatMap((each) => each.object);
  const isGuarded =
    (node?.type === "Attribute" || node?.type === "Item") && replacesEmpty(tree, at.path, node.object);
  const mayPass = (value: Value): boolean => !isGuarded || truthOf(value) !== false;
  if (object.some((shape) => (shape.kind === "text" || shape.kind === "constant") && mayPass([shape])))
    return true;
  const keys = holdersOf(object)
    .filter(isPath)
    .flatMap(({ kind, parts }) =>
      kind === "pillar" ? [parts.map((part) => (part === GAP ? "*" : part))] : [],
    );
  return pillarEntries(tree).entries.some(
    (each) =>
      keys.some((key) => key.length === each.parts.length && fit(each.parts, key) === "yes") &&
      mayPass(each.entry.value) &&
      isNoMapping(tree, each),
  );
}
