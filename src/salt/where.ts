// Whether a call's argument has a value, for a selector.
import { covers } from "../document/logic.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { unaliased } from "./anchors.ts";
import type { Argument } from "./argument.ts";
import type { StateCall } from "./call.ts";
import { couldPrint, type Pattern } from "./intent.ts";

/** Why a call can be neither picked nor ruled out. */
export interface Doubt {
  readonly code: string;
  readonly reason: string;
}

/** A value or a glob that is asked for. `matches` gives `undefined` where that depends on what Jinja prints. */
export interface Wanted {
  readonly text: string;
  matches(pattern: Pattern, text: string): boolean | undefined;
}

export const exactly = (value: string): Wanted => ({
  text: value,
  matches: (pattern, text) =>
    text === value || (pattern.length > 1 && couldPrint(pattern, value) && undefined),
});

const is = (scalar: Scalar | undefined, value: Wanted): boolean =>
  scalar !== undefined && value.matches(scalar.pattern, scalar.text) === true;

export function hiddenArgument(call: StateCall, name: string): false | Doubt {
  const isPossible =
    call.mayHide(name) &&
    call.hiddenArguments.some(
      (place) =>
        !("pattern" in place) ||
        place.text === "<<" ||
        call.node.scalars.includes(place) ||
        couldPrint(place.pattern, name),
    );
  return (
    isPossible && {
      code: "hidden-arguments",
      reason: `Jinja or an alias gives it arguments, and \`${name}\` could be one`,
    }
  );
}

/** An `extend` may be applied to some minions only, so its value and the call's own must agree. */
export function byFinalValue(call: StateCall, name: string, value: Wanted): boolean | Doubt {
  const own = byValue(call, name, value);
  const others = ((call.parent ? undefined : call.surroundings?.inherited(name)) ?? []).filter(
    ({ isOverride }) => isOverride || !call.alwaysHas(name),
  );
  const fallback = call.has(name) ? undefined : others.find(({ isOverride }) => !isOverride);
  const verdict = own === false && fallback ? (fallback.is(value) ?? false) : own;
  const differing = others.find((other) => other.is(value) !== verdict);
  return typeof verdict === "boolean" && differing
    ? {
        code: "set-elsewhere",
        reason: `whether \`${name}\` is \`${value.text}\` also depends on ${differing.place}`,
      }
    : verdict;
}

/** Whether the state has `names`, and each of them has a value for itself. */
function holdsForEachName(call: StateCall, name: string, value: Wanted): boolean {
  const lists = call.args("names");
  const isMet = (item: YamlNode): boolean => {
    const entry = call.namesEntries.find(({ node }) => item.entries.includes(node));
    if (name === "name") return is(entry?.name ?? item.scalar, value);
    return entry !== undefined && byOwnValue(entry, name, value) === true;
  };
  return (
    lists.length > 0 &&
    call.alwaysHas("names") &&
    lists.every((list) => list.items.length > 0 && list.consistsOf(list.items.filter(isMet)))
  );
}

export function byValue(call: StateCall, name: string, value: Wanted): boolean | Doubt {
  const found = call.args(name);
  if (call.parent && name === "name") return is(call.name, value);
  if (holdsForEachName(call, name, value)) return true;
  if (
    name === "name" &&
    call.args("names").some(({ items }) => items.some(({ scalar }) => is(scalar, value)))
  )
    return {
      code: "names-differ",
      reason: `\`${value.text}\` is one of several \`names\`, which share their arguments`,
    };
  if (call.parent && found.length === 0) return byOwnValue(call.parent, name, value) === true;
  const verdict = byOwnValue(call, name, value);
  const isOverridden = call.namesEntries.some(
    (entry) => entry.has(name) && byOwnValue(entry, name, value) !== true,
  );
  const reason = `an entry of its \`names\` has another \`${name}\`, and would get the edit too`;
  return verdict === true && isOverridden ? { code: "names-differ", reason } : verdict;
}

function byOwnValue(call: StateCall, name: string, value: Wanted): boolean | Doubt {
  const found = call.args(name);
  if (found.length === 0) return hiddenArgument(call, name) || (name === "name" && byId(call, value));
  const isEqual = (argument: Argument): boolean => {
    const node = unaliased(argument.node);
    const items = argument.items.filter((item) => verdictOn(item, value));
    return (
      (node.scalar ? is(node.scalar, value) : argument.value === value.text) ||
      (items.length > 0 && (items.some((item) => !node.items.includes(item)) || covers(items, node.context)))
    );
  };
  if (call.alwaysHas(name) && found.every(isEqual)) return true;
  const isPossible = found.some(
    (argument) =>
      isEqual(argument) ||
      argument.node.holes.length > 0 ||
      argument.items.some((item) => verdictOn(item, value) !== false) ||
      unaliased(argument.node).scalars.some(({ pattern, text }) => value.matches(pattern, text) !== false),
  );
  return (
    isPossible && {
      code: "templated-value",
      reason: `Jinja decides whether \`${name}\` is \`${value.text}\``,
    }
  );
}

/** A state without `name` or `names` has its ID for a name. */
function byId(call: StateCall, value: Wanted): boolean | Doubt {
  if (call.parent || call.inExtend || call.has("names")) return false;
  const [verdict, ...others] = new Set(
    call.idNodes.map(({ key }) => key && value.matches(key.pattern, key.text)),
  );
  return others.length === 0 && verdict !== undefined
    ? verdict
    : { code: "templated-id", reason: "Jinja decides its ID, which is its name" };
}

/** An item of a list goes by its text or, as `pkg: nginx` does, by its key and value. */
function verdictOn(item: YamlNode, value: Wanted): boolean | undefined {
  const {
    scalar,
    entries: [entry],
  } = unaliased(item);
  if (scalar) return value.matches(scalar.pattern, scalar.text);
  if (entry?.name === undefined) return false;
  const [head = "", ...rest] = entry.scalar?.pattern ?? [];
  return (
    value.matches([entry.name], entry.name) ||
    (entry.scalar !== undefined &&
      value.text.includes(":") &&
      value.matches([`${entry.name}: ${head}`, ...rest], `${entry.name}: ${entry.scalar.text}`))
  );
}
