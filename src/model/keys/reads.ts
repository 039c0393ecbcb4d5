// The part of `searchKey` that finds reads, for many keys. Each search sees only what lies on its key's way.
import { addTo, groupBy, memoized } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import { mentionsOf } from "../occurrences/mentions.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import type { Access } from "./accesses.ts";
import { keyFlow } from "./flow.ts";
import { below, couldBe, type Holder, holdersOf, isPath, keysOf } from "./holders.ts";
import { spelledLookUps } from "./look-ups.ts";
import { distinct, type KeySearch, namesIn, placesOf, untraced } from "./occurrences.ts";
import { type PathSegment, spellingOf, stepsOf } from "./path-segments.ts";
import { pillarEntries } from "./pillar-entries.ts";
import { KeyReferences } from "./references.ts";
import { outside, textLeftoversOf, writtenDefinitions } from "./untraced-mentions.ts";

type Path = readonly string[];

const ANYWHERE: Path[] = [[]];

/** A path as far as it has plain names, and without `lookup`, which makes a twin. */
function stemOf(path: Path): Path {
  const end = path.findIndex((part) => part.includes(GAP) || /^(?:\*|\d+)$/.test(part));
  return (end < 0 ? path : path.slice(0, end)).filter((part) => part !== "lookup");
}

/** Finds the items, in their order, that may lie above, at or below a path. */
function byPath<T>(items: readonly T[], pathsOf: (item: T) => readonly Path[]): (path: Path) => T[] {
  const startsOf = (path: Path): string[] => [
    "",
    ...stemOf(path).map((_, at, stem) => stem.slice(0, at + 1).join("\n")),
  ];
  const [at, under] = [new Map<string | undefined, number[]>(), new Map<string | undefined, number[]>()];
  for (const [index, item] of items.entries())
    for (const starts of pathsOf(item).map(startsOf)) {
      addTo(at, starts.pop(), index);
      for (const start of starts) addTo(under, start, index);
    }
  return (path) => {
    const starts = startsOf(path);
    const found = [...starts.flatMap((start) => at.get(start) ?? []), ...(under.get(starts.at(-1)) ?? [])];
    return [...new Set(found)].sort((a, b) => a - b).map((index) => items[index] as T);
  };
}

function pathsIn(holders: readonly Holder[]): Path[] {
  const paths = holders.filter(isPath).map(({ parts }) => parts);
  return paths.length === 0 || holders.some(({ kind }) => kind === "opaque") ? ANYWHERE : paths;
}

/** Where an access may read a name, or tie a default to it. */
function pathsOfAccess(access: Access, name: string): Path[] {
  if (access.kind === "merge")
    return holdersOf(access.value).flatMap((each) => (isPath(each) ? [each.parts] : []));
  if (access.kind !== "look-up") return [];
  const steps = stepsOf(access, (part) => couldBe(part.toLowerCase(), name.toLowerCase()));
  const taken = access.takesAll
    ? [access.path.reduce((some, { text }) => below(some, text), holdersOf(access.object))]
    : [];
  return [...steps.map(({ holders }) => holders), ...taken].flatMap(pathsIn);
}

const indexOf = perTree((tree) =>
  memoized((name: string) => {
    const { accesses, contextReads } = keyFlow(tree);
    const named = (some: readonly Access[]): PathSegment[] =>
      some.flatMap((each) => (each.kind === "look-up" ? stepsOf(each, (part) => part === name) : []));
    const entries = pillarEntries(tree).entries.filter(({ parts }) => parts.at(-1) === name);
    const spellings = groupBy(
      [
        ...named(accesses).map(({ lookUp, level, holders }) => ({
          key: lookUp.path[level],
          paths: pathsIn(holders),
        })),
        ...entries.flatMap(({ entry, parts }) =>
          keysOf(entry).map((key) => ({ key, paths: [parts.slice(0, -1)] })),
        ),
      ].flatMap(({ key, paths }) => {
        const at = key && spellingOf(key)?.literal;
        return at ? { at, paths } : [];
      }),
      ({ at }) => at.path,
    );
    // A word that the trace has placed under some key is no leftover of any other.
    const placed = ({ path, start }: Site, isExact: boolean): Path[] =>
      spellings
        .get(path)
        ?.find(({ at }) => (isExact ? at.start === start : at.start <= start && start < at.end))?.paths ??
      ANYWHERE;
    return {
      accesses: byPath(accesses, (each) => pathsOfAccess(each, name)),
      contextReads: byPath(named(contextReads), ({ holders }) => pathsIn(holders)),
      entries: byPath(entries, ({ parts }) => [parts.slice(0, -1)]),
      lookUps: byPath(spelledLookUps(tree, name), ({ at }) => placed(at, true)),
      mentions: byPath(mentionsOf(tree, [name]), (at) => placed(at, false)),
    };
  }),
);

const listsOf = perTree((tree) => byPath(pillarEntries(tree).lists, (parts) => [parts]));

export function searchReads(
  tree: SaltTree,
  key: Path,
): Pick<KeySearch, "references" | "doubts" | "leftovers"> & { contextReads: PathSegment[] } {
  const parent = key.slice(0, -1);
  const index = indexOf(tree)(key.at(-1) ?? "");
  const pillar = { entries: index.entries(parent), lists: listsOf(tree)(parent), hidden: [], copies: [] };
  const traced = new KeyReferences("pillar", key, index.accesses(parent), pillar);
  const known = placesOf([...traced.certain, ...traced.others]);
  const doubts = [
    ...traced.doubts,
    ...untraced(tree, parent.at(-1) ?? "pillar", index.lookUps(parent), traced, known),
  ];
  const found = textLeftoversOf(
    tree,
    "pillar",
    key,
    index.mentions(parent).filter(outside([...known, ...namesIn(doubts)])),
  ).filter(({ kind }) => kind !== "prose");
  const paths = new Set(found.map(({ path }) => path));
  const written = paths.size > 0 ? writtenDefinitions(tree, "pillar", key, paths) : [];
  return {
    references: traced.certain,
    doubts: distinct(doubts, ({ at }) => siteKey(at)),
    leftovers: found.filter(outside(placesOf(written))),
    contextReads: index.contextReads(parent),
  };
}
