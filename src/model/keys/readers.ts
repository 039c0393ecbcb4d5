// Who reads a key of pillar, of a data file or of a Jinja mapping.
import { addTo, memoized } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import type { MapEntry } from "../values/value.ts";
import { contextProvidersIn } from "../variables/context-providers.ts";
import { untracedTemplates } from "../variables/doubts.ts";
import { keyFlow } from "./flow.ts";
import { couldBe, entriesOf, fit, isPath, keysOf } from "./holders.ts";
import { type PathSegment, stepsOf } from "./path-segments.ts";
import { pillarEntries } from "./pillar-entries.ts";
import { searchReads } from "./reads.ts";
import type { DataSource } from "./roots.ts";
import { lineOf, type WrittenValue } from "./written-values.ts";

export interface Keyed {
  readonly root: DataSource;
  readonly entry: WrittenValue;
}

/** The pillar key that a value lies at or under: its keys as far as the first list or Jinja. */
export function pillarKeyOf(
  { kind, above }: DataSource,
  datum: WrittenValue,
): { key: string[]; isWhole: boolean } | undefined {
  if (kind !== "pillar" || !above) return undefined;
  const line = lineOf(datum);
  const end = line.findIndex(({ key }) => key?.length !== 1);
  const known = end < 0 ? line : line.slice(0, end);
  return { key: [...above, ...known.map(({ label }) => label)], isWhole: end < 0 };
}

/** `isSeen` where a render shows the look-up. The others compute a name, or only spell the key, as a script does. */
export interface KeyReader extends Site {
  readonly isSeen: boolean;
}

const readerAt = ({ path, start, end }: Site, isSeen: boolean): KeyReader => ({ path, start, end, isSeen });

const readerOf = ({ lookUp, name }: PathSegment): KeyReader => readerAt(lookUp.at, !name.includes(GAP));

/** For each of some entries, the places that look it up. `path` is what found them. */
export function keyReaders(
  tree: SaltTree,
  keyed: readonly Keyed[],
  path: readonly string[],
): (one: Keyed) => KeyReader[] {
  const lookUps = lookUpsOf(tree, [...new Set(keyed.map(({ entry }) => entry.label))]);
  const search = memoized((json: string) => pillarReaders(tree, JSON.parse(json)));
  // One search serves all that a `*` stands for.
  const widened = (key: readonly string[]): string[] =>
    key.map((part, at) =>
      path.length === key.length && path[at] === "*" && at < key.length - 1 ? "*" : part,
    );
  return (one) => {
    const readers = [
      ...(lookUps.get(siteKey(one.entry)) ?? []),
      ...pillarKeysOf(tree, one).flatMap((key) => search(JSON.stringify(widened(key)))(key)),
      ...untracedTemplateReaders(tree, one).map((at) => readerAt(at, false)),
    ].sort((a, b) => Number(a.isSeen) - Number(b.isSeen));
    // `a.b.c` reads `a.b` twice over, and both start at one place.
    return [...new Map(readers.map((site) => [siteKey(site), site])).values()];
  };
}

/** The places, by `siteKey`, at which an entry's key is written. */
const sitesOf = (entry: MapEntry): string[] =>
  keysOf(entry).flatMap(({ pieces }) => pieces.flatMap(({ literal }) => (literal ? siteKey(literal) : [])));

const tracedPaths = perTree((tree) => {
  const found = new Map<string, (readonly string[])[]>();
  for (const { entry, parts } of pillarEntries(tree).entries)
    for (const site of sitesOf(entry)) addTo(found, site, parts);
  return found;
});

/** The keys that an entry has in pillar, with `*` for an item of a list and for a level that Jinja computes. */
function pillarKeysOf(tree: SaltTree, { root: { kind, above }, entry }: Keyed): string[][] {
  // A data file under a pillar root is mostly printed into pillar under the keys that it has.
  const isPillar = kind === "pillar" || (kind === "data" && tree.pillarRootOf(entry.path) !== undefined);
  const line = lineOf(entry).map(({ key, label }) => (key?.length === 1 ? label : GAP));
  return [
    ...(isPillar && above ? [[...above, ...line]] : []),
    ...(tracedPaths(tree).get(siteKey(entry)) ?? []),
  ]
    .map((parts) => parts.map((part) => (part.includes(GAP) ? "*" : part)))
    .filter((key) => key.at(-1) !== "*");
}

/** Asks what `uses` asks about `pattern`, and then picks the readers of each key that it stands for. */
function pillarReaders(tree: SaltTree, pattern: readonly string[]): (key: readonly string[]) => KeyReader[] {
  const { references, doubts, leftovers, contextReads } = searchReads(tree, pattern);
  const steps = [
    ...[...references, ...doubts].flatMap(({ step }) => (step && !step.lookUp.isDefinition ? step : [])),
    ...contextReads.map((step) => ({
      ...step,
      holders: step.holders.filter((each) => isPath(each) && each.parts.length === pattern.length - 1),
    })),
  ];
  const unseen = [
    ...leftovers,
    ...doubts.flatMap(({ at, cause }) =>
      cause === "untraced" || (cause === "whole" && takenBySalt(tree).has(siteKey(at))) ? at : [],
    ),
  ].map((at) => readerAt(at, false));
  return (key) => {
    const parent = key.slice(0, key.includes("*") ? key.indexOf("*") : -1);
    // A rename also ties in the look-ups that find only a default of the key.
    const isInParent = ({ holders }: PathSegment): boolean =>
      holders
        .filter(isPath)
        .some(
          ({ kind, parts }) =>
            kind === "pillar" &&
            (parts.length >= parent.length || parts[0] === GAP) &&
            fit(parts.slice(0, parent.length), parent) !== "no",
        );
    return [...unseen, ...steps.filter(isInParent).map(readerOf)];
  };
}

/** Where YAML hands Salt all that is under a key, as `dataset_pillar` does. */
const takenBySalt = perTree(
  (tree) =>
    new Set(
      keyFlow(tree).accesses.flatMap((each) =>
        each.kind === "look-up" && each.takesAll && !each.node ? siteKey(each.at) : [],
      ),
    ),
);

function untracedTemplateReaders(tree: SaltTree, { root: { call }, entry }: Keyed): Site[] {
  return (call ? contextProvidersIn(tree).keysNamed(entry.label) : [])
    .filter(({ path, start }) => path === entry.path && start - entry.start <= 1 && start >= entry.start)
    .flatMap((key) => untracedTemplates(tree, key));
}

/** The look-ups that may be of some names, by the place of each written key that they may find. */
function lookUpsOf(tree: SaltTree, names: readonly string[]): Map<string, KeyReader[]> {
  const found = new Map<string, KeyReader[]>();
  const { accesses, contextReads } = keyFlow(tree);
  const isWanted = memoized((part: string) => names.some((name) => couldBe(part, name)));
  for (const lookUp of [...accesses.filter((each) => each.kind === "look-up"), ...contextReads])
    for (const step of stepsOf(lookUp, isWanted)) {
      const entries = step.holders.flatMap((each) => (each.kind === "map" ? entriesOf(each, step.name) : []));
      for (const site of entries.flatMap(sitesOf)) addTo(found, site, readerOf(step));
    }
  return found;
}
