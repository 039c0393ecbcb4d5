// Who reads a key of pillar, of a data file or of a Jinja mapping.
import { addTo, memoized } from "../../base/maps.ts";
import { placesNamingKey } from "../pillar/named-keys.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import { contextProvidersIn } from "../variables/context-providers.ts";
import { untracedTemplates } from "../variables/doubts.ts";
import { keyFlow } from "./flow.ts";
import { couldBe, fit, isPath, keysOf } from "./holders.ts";
import { searchKey } from "./occurrences.ts";
import { type PathSegment, stepsOf } from "./path-segments.ts";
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

/** `isSeen` where a render shows the look-up. The others only spell the key, as a Mako template or a script does. */
export interface KeyReader extends Site {
  readonly isSeen: boolean;
}

/** For each of some entries, the places that look it up by name. `path` is what found them. */
export function keyReaders(
  tree: SaltTree,
  keyed: readonly Keyed[],
  path: readonly string[],
): (one: Keyed) => KeyReader[] {
  const lookUps = lookUpsOf(tree, new Set(keyed.map(({ entry }) => entry.label)));
  const ofPillar = pillarReaders(tree);
  const spelling = untracedReaders(tree);
  // One search serves all that a `*` stands for.
  const widened = (key: readonly string[]): string[] =>
    key.map((part, at) =>
      path.length === key.length && path[at] === "*" && at < key.length - 1 ? "*" : part,
    );
  return ({ root, entry }) => {
    // A data file under a pillar root is mostly printed into pillar under the keys that it has.
    const feedsPillar = root.kind === "data" && tree.pillarRootOf(entry.path) !== undefined;
    const pillar = pillarKeyOf(feedsPillar ? { ...root, kind: "pillar" } : root, entry);
    const sites = [
      ...(lookUps.get(siteKey(entry)) ?? []),
      ...(pillar?.isWhole ? ofPillar(JSON.stringify(pillar.key)) : []),
      ...templateReaders(tree, { root, entry }),
    ];
    const unseen = [
      ...(pillar?.isWhole ? spelling(JSON.stringify(widened(pillar.key))) : []),
      ...untracedTemplateReaders(tree, { root, entry }),
    ];
    const readers = [
      ...unseen.map(({ path, start, end }) => ({ path, start, end, isSeen: false })),
      ...sites.map(({ path, start, end }) => ({ path, start, end, isSeen: true })),
    ];
    // `a.b.c` reads `a.b` twice over, and both start at one place.
    return [...new Map(readers.map((site) => [siteKey(site), site])).values()];
  };
}

function untracedReaders(tree: SaltTree): (key: string) => Site[] {
  return memoized((json: string) => {
    const { leftovers, doubts } = searchKey(tree, "pillar", JSON.parse(json));
    return [
      ...leftovers.filter(({ kind }) => kind === "text" || kind === "python"),
      ...doubts.flatMap(({ at, cause }) => (cause === "untraced" ? at : [])),
    ];
  });
}

function untracedTemplateReaders(tree: SaltTree, { root: { call }, entry }: Keyed): Site[] {
  return (call ? contextProvidersIn(tree).keysNamed(entry.label) : [])
    .filter(({ path, start }) => path === entry.path && start - entry.start <= 1 && start >= entry.start)
    .flatMap((key) => untracedTemplates(tree, key));
}

function pillarReaders(tree: SaltTree): (key: string) => Site[] {
  const lookUps = keyFlow(tree).accesses.filter((access) => access.kind === "look-up");
  return memoized((json: string) => {
    const key: string[] = JSON.parse(json);
    const finds = ({ holders, name }: PathSegment): boolean =>
      holders.filter(isPath).some(({ kind, parts }) => {
        const isNamed = name === key.at(-1) || parts.at(-1) === key.at(-2);
        return (
          kind === "pillar" &&
          parts.length === key.length - 1 &&
          isNamed &&
          /yes|maybe/.test(fit([...parts, name], key))
        );
      });
    const reads = lookUps.filter(
      (each) => each.node && stepsOf(each, (part) => couldBe(part, key.at(-1) ?? "")).some(finds),
    );
    return [...reads.map(({ at }) => at), ...placesNamingKey(tree, key)];
  });
}

/** A key of `context` or `defaults` is a variable in the state's template. */
function templateReaders({ index }: SaltTree, { root: { call, above, datum }, entry }: Keyed): Site[] {
  if (!call || entry.parent !== datum || !/^(?:context|defaults)$/.test(above?.[0] ?? "")) return [];
  return index
    .statesAt(call)
    .flatMap((state) => state.args("source").flatMap((source) => source.descendants()))
    .flatMap(({ path, scalars }) =>
      index.usesIn(path).filter(({ start }) => scalars.some((at) => at.start <= start && start < at.end)),
    )
    .flatMap((use) => {
      const { certain, possible } = index.filesOf(use);
      return [...certain, ...possible];
    })
    .filter(
      (path) => index.loads.isTemplate(path) && index.loads.renderer.of(path).trace.free.has(entry.label),
    )
    .map((path) => ({ path, start: 0, end: 0 }));
}

/** The look-ups of some names, by the place of each written key that they may find. */
function lookUpsOf(tree: SaltTree, names: ReadonlySet<string>): Map<string, Site[]> {
  const found = new Map<string, Site[]>();
  for (const access of keyFlow(tree).accesses) {
    for (const { holders, name } of access.kind === "look-up"
      ? stepsOf(access, (part) => names.has(part))
      : []) {
      const entries = holders.flatMap((holder) => (holder.kind === "map" && holder.entries.get(name)) || []);
      for (const { literal } of entries.flatMap(keysOf).flatMap(({ pieces }) => pieces))
        if (literal) addTo(found, siteKey(literal), access.at);
    }
  }
  return found;
}
