import type { Mutator } from "../../jinja/mutators.ts";
import { MUTATING_FILTERS } from "../../salt/changed-arguments.ts";
import { GAP } from "../../salt/globs.ts";
import { SERIALIZERS } from "../../salt/serializers.ts";
import { listFrom, lookUp, mergeInto, turnsOver } from "../values/collections.ts";
import { loadNodes } from "../values/node.ts";
import { knownText, split, words } from "../values/text.ts";
import {
  constant,
  keyRoot,
  listOf,
  mapOf,
  onlyText,
  type Shape,
  textsOf,
  truthOf,
  union,
  unknown,
  type Value,
  withPillar,
} from "../values/value.ts";
import type { Builtin, Invocation } from "./invocation.ts";
import { joinedLines, replaced, trimmed } from "./macro-output.ts";
import {
  basename,
  dirname,
  fileJoin,
  format,
  known,
  lower,
  pathJoin,
  percent,
  upper,
} from "./text-builtins.ts";

const isPresent = ({ kind }: Shape): boolean => kind !== "undefined";
const isVersionGrain = (shape: Shape): boolean =>
  shape.kind === "grains" && /^saltversion(?:info)?$/.test(shape.path.join(":"));
/** Pillar, grains and what is unknown may be missing too. Every minion has its version. */
const mayBeMissing = (shape: Shape): boolean =>
  !["text", "constant", "list", "map", "macro", "yaml"].includes(shape.kind) && !isVersionGrain(shape);

function orElse(value: Value, fallback: Value): Value {
  return value.some(mayBeMissing) ? union(value.filter(isPresent), fallback) : value;
}

/** `a:b` in `root`, as `pillar.get` and `traverse` take it. The key is the argument at `position`. */
function byPath(root: Value, call: Invocation, position: number, delimiterAt: number, missing: Value): Value {
  const delimiter = onlyText(call.at(delimiterAt, "delimiter") ?? [knownText(":")]) ?? ":";
  const paths = textsOf(call.at(position, "key") ?? [], call.pillar).map((key) => split(key, delimiter));
  const found = paths.map((path) => path.reduce<Value>((object, key) => lookUp(object, key), root));
  return orElse(union(...found), call.at(position + 1, "default") ?? missing);
}

const same: Builtin = ({ subject }) => subject;
/** The same items, in an order or a number that is not worked out. */
const shuffled: Builtin = ({ subject, pillar }) => [
  listOf(
    turnsOver(subject, pillar).map(({ value }) => value),
    false,
  ),
];
const view =
  (part: "keys" | "values" | "items"): Builtin =>
  ({ subject, pillar }) => [listFrom(turnsOver(subject, pillar, part))];
const copy: Builtin = ({ subject }) =>
  subject.flatMap((shape): Shape | Shape[] => {
    // The empty mapping takes what is merged into the copy.
    if (shape.kind === "pillar") return [shape, mapOf([])];
    if (shape.kind === "list")
      return { ...listOf([...shape.items], shape.isExact), merged: [...shape.merged] };
    return shape.kind === "map" ? { kind: "map", entries: shape.entries, merged: [...shape.merged] } : shape;
  });
const loaded: Builtin = ({ subject }) =>
  subject.some(({ kind }) => kind === "text")
    ? undefined
    : subject.flatMap((shape) => (shape.kind === "yaml" ? loadNodes(shape.roots) : shape));
const item =
  (index: string): Builtin =>
  ({ subject, pillar }) =>
    lookUp(withPillar(subject, pillar), knownText(index));

const withDefault: Builtin = (call) => {
  const fallback = call.at(1, "default_value") ?? [knownText("")];
  if (!call.at(2, "boolean")) return orElse(call.subject, fallback);
  return truthOf(call.subject)
    ? call.subject
    : union(
        call.subject.filter((shape) => truthOf([shape]) !== false),
        fallback,
      );
};

const indent: Builtin = (call) => {
  const width = Number(onlyText(call.at(1, "width") ?? constant(4)) ?? 0);
  const indentsFirst = truthOf(call.at(2, "first") ?? constant(false)) ?? false;
  return call.subject.map((shape) =>
    shape.kind === "yaml" ? { ...shape, indent: shape.indent + width, indentsFirst } : shape,
  );
};

/** It changes its subject in place, in a way that is not followed. */
const changesUnseen: Builtin = ({ positional }) =>
  void mergeInto(positional[0] ?? [], unknown("changed", ...positional.slice(1)));

/** A serializer counts as giving its operand, since YAML loads that back. */
export const FILTERS = new Map<string, Builtin>([
  ...[...SERIALIZERS, "string", "safe"].map((name) => [name, same] as const),
  ...["sort", "unique", "reverse", "select", "reject", "selectattr", "rejectattr"].map(
    (name) => [name, shuffled] as const,
  ),
  ...MUTATING_FILTERS.map((name) => [name, changesUnseen] as const),
  ...Object.entries<Builtin>({
    d: withDefault,
    default: withDefault,
    dictsort: view("items"),
    first: item("0"),
    format: percent,
    indent,
    items: view("items"),
    join: (call) => joinedLines(call, call.subject, call.at(1, "d") ?? [knownText("")]),
    last: item("-1"),
    list: view("keys"),
    load_json: loaded,
    load_yaml: loaded,
    lower,
    path_join: pathJoin,
    replace: replaced,
    traverse: (call) => byPath(call.subject, call, 1, 3, constant(null)),
    trim: trimmed,
    upper,
  }),
]);

const changing =
  (change: (call: Invocation) => Value): Builtin =>
  (call) => {
    mergeInto(call.subject, change(call));
    return constant(null);
  };
const keywordMap = ({ keywords, spell }: Invocation, merged: readonly Value[]): Value => [
  mapOf(
    [...keywords].flatMap(([name, value]) => (name === "**" ? [] : { key: [spell(name)], value })),
    [...merged, keywords.get("**") ?? []].filter((value) => value.length > 0),
  ),
];

const addsNothing: Builtin = ({ subject }) => void mergeInto(subject, []);

const MUTATING: Record<Mutator, Builtin> = {
  pop: addsNothing,
  popitem: addsNothing,
  remove: addsNothing,
  clear: addsNothing,
  sort: addsNothing,
  reverse: addsNothing,
  append: changing((call) => [listOf([call.at(1) ?? []], false)]),
  extend: changing((call) => call.at(1) ?? []),
  insert: changing((call) => [listOf([call.at(2) ?? []], false)]),
  setdefault: (call) => {
    mergeInto(call.subject, [mapOf([{ key: call.at(1) ?? [], value: call.at(2) ?? constant(null) }])]);
    return METHODS.get("get")?.(call);
  },
  update: changing((call) =>
    call.keywords.size > 0 ? keywordMap(call, call.positional.slice(1)) : (call.at(1) ?? []),
  ),
};

export const METHODS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ...Object.entries(MUTATING),
  ...Object.entries<Builtin>({
    copy,
    format,
    get: (call) =>
      orElse(
        union(...textsOf(call.at(1) ?? [], call.pillar).map((key) => lookUp(call.subject, key))),
        call.at(2, "default") ?? constant(null),
      ),
    items: view("items"),
    iteritems: view("items"),
    iterkeys: view("keys"),
    itervalues: view("values"),
    join: (call) => joinedLines(call, call.at(1) ?? [], call.subject),
    keys: view("keys"),
    lower,
    replace: replaced,
    split: known((text, separator, most) =>
      most || separator === ""
        ? undefined
        : listOf((separator ? split(text, separator) : words(text)).map((part) => [part])),
    ),
    strip: trimmed,
    upper,
    values: view("values"),
  }),
]);

export const GLOBALS = new Map<string, Builtin>(
  ["dict", "namespace", "odict"].map((name) => [name, (call) => keywordMap(call, call.positional)]),
);

/** The other names that every template has. */
export const OTHER_GLOBALS = new Set(
  "cycler ifelse joiner lipsum proxy raise range rendered_sls renderers saltenv self show_full_context".split(
    " ",
  ),
);

const EMPTY: Value = [knownText("")];
const merged = (sources: readonly Value[]): Value => [mapOf([], [...sources])];

/** Any of the table's rows may be the one, with `merge` over it. */
const filterBy: Builtin = (call) => {
  const rows = lookUp(call.at(0, "lookup_dict") ?? [], knownText(GAP)).filter(isPresent);
  const merge = call.at(2, "merge");
  return rows.every(({ kind }) => kind === "map")
    ? merged(merge ? [rows, merge] : [rows])
    : union(rows, merge ?? []);
};

const mergeInPlace: Builtin = (call) => {
  const [target = [], source = []] = [call.at(0, "dest"), call.at(1, "src") ?? call.at(1, "upd")];
  if (truthOf(call.keywords.get("in_place") ?? constant(true)) !== false) mergeInto(target, source);
  return merged([target, source]);
};

const pillarGet: Builtin = (call) => byPath(keyRoot("pillar"), call, 0, 4, EMPTY);
const wholePillar: Builtin = (call) => (call.positional.length === 0 ? keyRoot("pillar") : undefined);
const configGet: Builtin = (call) => byPath(keyRoot("pillar"), call, 0, 2, EMPTY);

/** Salt's execution functions, as `salt['name'](...)` calls them. */
export const FUNCTIONS = new Map<string, Builtin>(
  Object.entries<Builtin>({
    "config.get": configGet,
    "config.option": configGet,
    "defaults.deepcopy": copy,
    "defaults.merge": mergeInPlace,
    "defaults.update": changesUnseen,
    "file.basename": basename,
    "file.dirname": dirname,
    "file.join": fileJoin,
    "grains.filter_by": filterBy,
    "grains.get": (call) => byPath(keyRoot("grains"), call, 0, 2, EMPTY),
    "match.filter_by": filterBy,
    "pillar.data": wholePillar,
    "pillar.fetch": pillarGet,
    "pillar.filter_by": filterBy,
    "pillar.get": pillarGet,
    "pillar.items": wholePillar,
    "pillar.raw": (call) =>
      call.at(0, "key") ? byPath(keyRoot("pillar"), call, 0, 9, [mapOf([])]) : keyRoot("pillar"),
    "slsutil.merge": (call) => merged(call.positional.slice(0, 2)),
    "slsutil.merge_all": ({ subject, pillar }) =>
      merged(turnsOver(subject, pillar).map(({ value }) => value)),
    "slsutil.update": mergeInPlace,
  }),
);
