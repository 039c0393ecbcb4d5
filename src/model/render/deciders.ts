import { onlyText, textsOf, type Value } from "../values/value.ts";
import type { Invocation } from "./invocation.ts";

type Deciders = (call: Invocation) => readonly Value[];

const all: Deciders = ({ positional, keywords }) => [...positional, ...keywords.values()];
const ifTested: Deciders = (call) => (call.positional.length > 1 ? all(call) : []);

/** Each word of the arguments, and of a table's keys, may be a top-level key of pillar. */
const pillarKeys: Deciders = (call) =>
  all(call)
    .flat()
    .flatMap((shape) =>
      shape.kind === "map" ? [...shape.entries.values()].map(({ key }) => key) : [[shape]],
    )
    .flatMap((value) => textsOf(value, call.pillar))
    .flatMap(({ text }) => text.match(/(?<=^|[\s@])[^\s:@\0]+(?![^\s:]*@)/g) ?? [])
    .map((key): Value => [{ kind: "pillar", path: [key], computed: [] }]);

/** What picks a row of a `filter_by` table: all but the table, and what is merged into the row. */
const rowChoosers: Deciders = (call) => {
  const merged = [call.at(0, "lookup_dict"), call.at(0, "lookup"), call.keywords.get("merge"), call.at(2)];
  return all(call).filter((value) => !merged.includes(value));
};

/** A replacement that may land in several places. */
const ifRepeated: Deciders = (call) => {
  const word = onlyText(call.at(1) ?? []);
  const repeats = (shape: Value[number]): boolean =>
    shape.kind === "yaml" ||
    (shape.kind === "text" && word !== undefined && shape.text.split(word).length > 2);
  return call.subject.some(repeats) ? call.positional.slice(2) : [];
};

const DECIDERS = new Map<string, Deciders>([
  ...["|replace", ".replace"].map((name) => [name, ifRepeated] as const),
  ...["|sort", ".sort", ".remove", "|selectattr", "|rejectattr"].map((name) => [name, all] as const),
  ...["|select", "|reject"].map((name) => [name, ifTested] as const),
  ...[
    "pillar.item",
    "pillar.items",
    "pillar.data",
    "pillar.obfuscate",
    "match.pillar",
    "match.pillar_pcre",
    "match.compound",
    "match.filter_by",
    "match.ifelse",
    "mine.get",
    "publish.publish",
    "ifelse",
  ].map((name) => [name, pillarKeys] as const),
  ["grains.filter_by", rowChoosers],
  ["pillar.filter_by", (call) => [...rowChoosers(call), ...pillarKeys(call)]],
]);

/** The values that a `|filter`, a `.method` or a function decides by, though its result need not hold them. */
export function decidersOf(name: string, call: Invocation): readonly Value[] {
  return DECIDERS.get(name)?.(call) ?? [];
}
