import type { Expression } from "../../jinja/ast.ts";
import { ANYTHING, joinPatterns } from "../globs.ts";
import type { Pattern } from "../intent.ts";

type List = { readonly items: readonly Value[] };
export type Value = Pattern | List;

export const MOST_ALTERNATIVES = 64;

export type Operation = (values: Value[]) => Value | undefined;

export const isList = (value: Value | undefined): value is List => !!value && "items" in value;
export const asText = (value: Value): Pattern => (isList(value) ? ANYTHING : value);
const exact = (value: Value | undefined): string | undefined =>
  value && !isList(value) && value.length === 1 ? value[0] : undefined;
export const sizeOf = (value: Value): number =>
  isList(value) ? value.items.reduce((sum, item) => sum + sizeOf(item), 1) : value.join(" ").length;

/** Applies an operation to each way of picking one value from each list. */
export function combine(choices: readonly (readonly Value[])[], operation: Operation): readonly Value[] {
  let picks: Value[][] = [[]];
  for (const values of choices) {
    const [only] = values;
    if (only && values.length === 1) for (const pick of picks) pick.push(only);
    else if (picks.length * values.length > MOST_ALTERNATIVES) for (const pick of picks) pick.push(ANYTHING);
    else picks = picks.flatMap((pick) => values.map((value) => [...pick, value]));
  }
  return picks.map((pick) => operation(pick) ?? ANYTHING);
}

function integerOf(node: Expression | undefined): number | undefined {
  if (node?.type === "Literal") return typeof node.value === "number" ? node.value : undefined;
  const magnitude = node?.type === "Unary" && node.operator === "-" ? integerOf(node.operand) : undefined;
  return magnitude && -magnitude;
}

export function itemOf(object: Value | undefined, key: Expression): Value | undefined {
  if (!isList(object)) return undefined;
  const index = integerOf(key);
  if (index !== undefined) return object.items.at(index);
  if (key.type !== "Slice" || key.bounds[2] || key.bounds.some((end) => end && integerOf(end) === undefined))
    return undefined;
  return { items: object.items.slice(integerOf(key.bounds[0]), integerOf(key.bounds[1])) };
}

/** Puts values in the places of a format's `marker`. Any `other` directive makes the result unknown. */
function fill([format, ...values]: readonly Value[], marker: string, other: RegExp): Value | undefined {
  const pieces = exact(format)?.split(marker);
  if (pieces?.length !== values.length + 1 || pieces.some((piece) => other.test(piece))) return undefined;
  return pieces.flatMap((piece, index) => [[piece], asText(values[index] ?? [""])]).reduce(joinPatterns);
}

export function percent([format = ANYTHING, values = ANYTHING]: Value[]): Value | undefined {
  return fill([format, ...(isList(values) ? values.items : [values])], "%s", /%/);
}

function join([list, separator = [""]]: (Value | undefined)[]): Value | undefined {
  if (!isList(list)) return undefined;
  return list.items
    .flatMap((item, index) => (index === 0 ? [item] : [separator, item]))
    .map(asText)
    .reduce(joinPatterns, [""]);
}

function replace(values: Value[]): Value | undefined {
  const [text, from, to] = values.map(exact);
  if (values.length !== 3 || text === undefined || !from || to === undefined) return undefined;
  return [text.split(from).join(to)];
}

export function dirname([path]: Value[]): Value | undefined {
  const text = exact(path);
  return text === undefined ? undefined : [text.slice(0, Math.max(text.lastIndexOf("/"), 0))];
}

function split(values: Value[]): Value | undefined {
  const [text, separator] = values.map(exact);
  if (values.length !== 2 || text === undefined || !separator) return undefined;
  return { items: text.split(separator).map((item) => [item]) };
}

export const METHODS = new Map<string, Operation>([
  ["split", split],
  ["replace", replace],
  ["join", ([separator, list]) => join([list, separator])],
  ["format", (values) => fill(values, "{}", /[{}]/)],
]);

export const FILTERS = new Map<string, Operation>([
  ["replace", replace],
  ["join", join],
  ["format", (values) => fill(values, "%s", /%/)],
  ["string", ([text]) => text],
  ["first", ([list]) => (isList(list) ? list.items[0] : undefined)],
  ["last", ([list]) => (isList(list) ? list.items.at(-1) : undefined)],
]);
