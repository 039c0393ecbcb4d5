import { usedAnchor } from "../document/aliases.ts";
import { lineageOf } from "../document/lineage.ts";
import { covers } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import { type Operation, type Refusal, refusal } from "../edit/operation.ts";
import type { StateCall } from "./call.ts";
import { type Edit, editAt, type Owner } from "./edit.ts";

export const placeOf = ({ path, start }: Owner): Owner => ({ path, start });

/** Marks an edit as one that each call which has `node` must ask for, where it is written elsewhere or aliased. */
export function sharedByUsers(call: StateCall, node: YamlNode, made: Edit): Edit {
  const sharers = made.sharing ? undefined : call.surroundings?.sharersOf(node);
  if (!sharers) return made;
  if (!sharers.areAlike)
    return {
      ...made,
      operation: refusal("shared-arguments", "these lines are also printed under another argument"),
    };
  const sharing = {
    owner: placeOf(call.parent ?? call),
    owners: sharers.owners.map(placeOf),
    isPrinted: true,
  };
  return { ...made, sharing };
}

/** The nodes above one whose anchors stand in the way of an edit. None do where the model knows whom they reach. */
export function anchorsAbove(call: StateCall, node: YamlNode): YamlNode[] {
  const [entry = node] = node.kind === "item" ? node.entries : [];
  return call.surroundings?.sharersOf(entry) ? [] : node.parents.flatMap(lineageOf);
}

/** Why a node cannot be taken as one piece of text, if it cannot. */
export function refusalIfContinued(call: StateCall, node: YamlNode): Refusal | undefined {
  const place = call.surroundings?.continuationOf(node);
  return place === undefined
    ? undefined
    : refusal(
        "continued-elsewhere",
        `a macro or fragment and the lines at ${place} write one value between them`,
      );
}

/** Removes an argument or an item. `leaving` has all that the same change takes from its list. */
export function removal(call: StateCall, node: YamlNode, leaving: readonly YamlNode[]): Edit {
  const { surroundings } = call;
  const make = (): Operation => {
    const isClosed = (node.file.sectionAt(node.start)?.content.roots ?? []).every(
      (root) => root.kind !== "hole" || root.start < node.end || surroundings?.sees(root),
    );
    const leavesSome = surroundings ? surroundings.keepsSome(node, leaving) : false;
    const keepsOwn = ({ children }: YamlNode): boolean =>
      covers(
        children.filter((child) => !leaving.includes(child) && !surroundings?.isForeign(child)),
        node.context,
      );
    // Lines elsewhere cannot go on with the `[]` that an emptied list becomes.
    const emptied = leavesSome ? [] : node.parents.filter((parent) => !keepsOwn(parent));
    const [continued] = [node, ...emptied].flatMap((each) => refusalIfContinued(call, each) ?? []);
    if (continued) return continued;
    return leavesSome === undefined && emptied.length > 0
      ? refusal(
          "could-be-empty",
          "a macro or fragment gives the rest of the list in only some Jinja branches",
        )
      : { kind: "remove", nodes: [node.id], isClosed, leavesSome: leavesSome ?? false };
  };
  return editAt(node, make, undefined, [node, ...anchorsAbove(call, node)]);
}

interface Position {
  readonly first?: boolean;
  /** The new item is printed in exactly the branches that print this node. */
  readonly beside?: YamlNode;
}

/** Adds an item to a list. It goes first where the last item may go on elsewhere. */
export function addition(
  call: StateCall,
  list: YamlNode,
  yaml: () => string,
  value: string,
  { first = false, beside = list }: Position,
): Edit {
  const make = (): Operation => {
    const { items } = list;
    const canBeLast = (item: YamlNode, index: number): boolean =>
      !covers(items.slice(index + 1), item.context);
    const isOpen = (item: YamlNode, index: number): boolean =>
      (refusalIfContinued(call, item) !== undefined || call.surroundings?.isForeign(item) === true) &&
      canBeLast(item, index);
    // With no item to follow, the column of those that are printed elsewhere is not known.
    const obstacle =
      beside !== list || list.children.length === 0 ? refusalIfContinued(call, beside) : undefined;
    return (
      obstacle ?? {
        kind: "insert",
        parent: list.id,
        anchor: beside.id,
        first: first || items.some(isOpen),
        yaml: yaml(),
      }
    );
  };
  // An alias of the list gives its items to the same calls that will get the new one.
  const sample = usedAnchor(lineageOf(list))
    ? list.items.flatMap((item) => item.entries[0] ?? item).find((each) => call.surroundings?.sharersOf(each))
    : undefined;
  return sample ? sharedByUsers(call, sample, editAt(list, make, value, [])) : editAt(list, make, value);
}
