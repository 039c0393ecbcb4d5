// What each generic edit must do to loaded data, written without any of the engine.
import { isDeepStrictEqual } from "node:util";

const mapping = (key, value) => ({ map: [[key, value]] });
const pairsOf = (value) => value?.map ?? [];
const isMapping = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const valuesOf = (args, name) =>
  args
    .filter(isMapping)
    .flatMap(pairsOf)
    .filter(([key]) => key === name)
    .map(([, value]) => value);
const withPairs = (args, change) =>
  args.flatMap((arg) => {
    const pairs = isMapping(arg) ? pairsOf(arg).flatMap(change) : undefined;
    return pairs ? (pairs.length > 0 ? [{ map: pairs }] : []) : [arg];
  });
const withValues = (args, name, change) =>
  withPairs(args, ([key, value]) =>
    key === name ? change(value).map((each) => [key, each]) : [[key, value]],
  );

/** The calls of loaded YAML, or nothing if Salt would not take it as states. */
export function callsOf(data) {
  if (!isMapping(data)) return undefined;
  const calls = pairsOf(data)
    .flatMap(([id, body]) => (id === "extend" && isMapping(body) ? pairsOf(body) : [[id, body]]))
    .flatMap(([id, body]) => {
      if (typeof body === "string") return [{ id, fn: body, args: [] }];
      if (!isMapping(body)) return [undefined];
      return pairsOf(body).map(([key, list]) => {
        if (!Array.isArray(list)) return undefined;
        const names = list.filter((item) => !isMapping(item));
        const fn = [key, ...names].join(".");
        return { id, fn, args: list.filter(isMapping) };
      });
    });
  return calls.every((call) => call && /^\w+\.\w+$/.test(call.fn) && /^[\w-]+$/.test(call.id))
    ? calls
    : undefined;
}

/** `args` with `added` at each place where it could go. */
const withAdded = (args, added) =>
  Array.from({ length: args.length + 1 }, (_, at) => args.toSpliced(at, 0, added));

const VALUES = [
  ["1", "<int 1>"],
  ["{{ v }}", "val"],
  ["|\n  x\n  y", "x\ny\n"],
  ["- a\n- k: 'b, c'", ["a", mapping("k", "b, c")]],
];

/** Each has the argument lists that are right for a call, given its old one. */
export const EDITS = [
  ...VALUES.map(([value, loaded]) => ({
    name: "add-arg",
    options: { arg: "user", value },
    results: (args) =>
      valuesOf(args, "user").length > 0 ? [args] : withAdded(args, mapping("user", loaded)),
  })),
  ...VALUES.map(([value, loaded]) => ({
    name: "set-arg",
    options: { arg: "name", value },
    results: (args) => [
      ...(valuesOf(args, "name").length > 0 ? [withValues(args, "name", () => [loaded])] : []),
      ...withAdded(
        withValues(args, "name", () => []),
        mapping("name", loaded),
      ),
    ],
  })),
  ...["require", "require", "name", "extra"].map((arg) => ({
    name: "remove-arg",
    options: { arg },
    results: (args) => [withValues(args, arg, () => [])],
  })),
  {
    name: "rename-arg",
    options: { arg: "name", to: "title" },
    results: (args) => [withPairs(args, ([key, value]) => [[key === "name" ? "title" : key, value]])],
  },
  { name: "rename-function", options: { to: "file.probe" }, results: (args) => [args], fn: "file.probe" },
  {
    name: "add-item",
    options: { arg: "require", value: "test: new" },
    // An item may go before the last, where that is the only exact place.
    normalize: (args) =>
      withValues(args, "require", (list) => [
        Array.isArray(list) ? list.toSorted((a, b) => isNew(a) - isNew(b)) : list,
      ]),
    results: (args) =>
      valuesOf(args, "require").length > 0
        ? [withValues(args, "require", (list) => [[...(list ?? []), mapping("test", "new")]])]
        : withAdded(args, mapping("require", [mapping("test", "new")])),
  },
  {
    name: "remove-item",
    options: { arg: "require", value: "test: base" },
    // A list that empties may stay as `[]`, or go.
    normalize: (args) => withValues(args, "require", (list) => (list?.length ? [list] : [])),
    results: (args) => [
      withValues(args, "require", (list) => [
        list?.filter((item) => !isDeepStrictEqual(item, mapping("test", "base"))) ?? null,
      ]),
    ],
  },
];

const isNew = (item) => Number(isDeepStrictEqual(item, mapping("test", "new")));
