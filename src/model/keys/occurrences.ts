import { memoized } from "../../base/maps.ts";
import type { Answer } from "../answer.ts";
import type { Occurrence } from "../occurrences/occurrences.ts";
import { formatOf } from "../tree/formats.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import { keyFlow } from "./flow.ts";
import { fit, type Store } from "./holders.ts";
import { spelledLookUps } from "./look-ups.ts";
import { spellingKey } from "./path-segments.ts";
import { pillarEntries } from "./pillar-entries.ts";
import { type KeyDoubt, type KeyReference, KeyReferences, type Twin } from "./references.ts";
import { leftoversOf, type UntracedMention, writtenDefinitions } from "./untraced-mentions.ts";

export interface KeySearch {
  readonly references: readonly KeyReference[];
  readonly doubts: readonly KeyDoubt[];
  readonly leftovers: readonly UntracedMention[];
  readonly twins: readonly Twin[];
  /** Places of which too little is known to tell whether they have the key. */
  readonly unknown: readonly Site[];
}

export const distinct = <T>(some: readonly T[], identify: (each: T) => string): T[] =>
  [...new Map(some.toReversed().map((each) => [identify(each), each])).values()].reverse();

/** The look-ups that the trace did not place, in something that is named as the key's parent is elsewhere. */
export function untraced(
  tree: SaltTree,
  parent: string,
  lookUps: ReturnType<typeof spelledLookUps>,
  traced: KeyReferences,
  known: readonly Site[],
): KeyDoubt[] {
  const placed = new Set(known.map(siteKey));
  const { variables, files } = keyFlow(tree);
  const mayHold = memoized(
    (object: string) => object === parent || traced.isIn([...new Set(variables.get(object)?.flat())]),
  );
  return lookUps
    .filter(({ at, object }) => object !== undefined && !placed.has(siteKey(at)) && mayHold(object))
    .filter(({ at }) => files.has(at.path) || formatOf(tree, at.path)?.jinja)
    .map(({ at }) => ({ at, via: "look-up", cause: "untraced" }));
}

/** Whether the tree's pillar, or an example of it, has a key. */
export const isKeyDefined = (tree: SaltTree, key: readonly string[]): boolean =>
  pillarEntries(tree).entries.some(
    ({ parts }) => parts.length === key.length && /yes|maybe/.test(fit(parts, key)),
  ) || writtenDefinitions(tree, "pillar", key).length > 0;

export const placesOf = (references: readonly KeyReference[]): Site[] =>
  references.map(({ at, spelling }) => spelling?.literal ?? at);

/** The doubts that are about where a name is written. */
export const namesIn = (doubts: readonly KeyDoubt[]): Site[] =>
  doubts.flatMap(({ at, cause }) => (cause === "computed" || cause === "untraced" ? at : []));

/** All that a tree has of a key, in which `*` may stand for a level. A rename rewrites the `references`. */
export function searchKey(tree: SaltTree, store: Store, key: readonly string[]): KeySearch {
  const traced = KeyReferences.in(tree, store, key);
  const { certain, doubts, unknown, others, twins } = traced;
  const spelt = new Set(certain.flatMap(({ spelling }) => (spelling ? spellingKey(spelling) : [])));
  const written = writtenDefinitions(tree, store, key).filter(
    ({ spelling }) => spelling && !spelt.has(spellingKey(spelling)),
  );
  const references = [...certain, ...written];
  const known = placesOf([...references, ...others]);
  doubts.push(...untraced(tree, key.at(-2) ?? store, spelledLookUps(tree, key.at(-1) ?? ""), traced, known));
  return {
    references,
    twins,
    doubts: distinct(doubts, ({ at }) => siteKey(at)),
    leftovers: leftoversOf(tree, store, key, [...known, ...namesIn(doubts)]),
    unknown: distinct(unknown, siteKey),
  };
}

/** The span of the name itself, unless escapes or tags shift it in its literal. */
function siteOf(tree: SaltTree, { at, spelling }: KeyReference, name: string): Site {
  const { path, start, end } = spelling?.literal ?? at;
  const found = spelling ? tree.read(path).indexOf(name, start + spelling.offset) : -1;
  return found >= 0 && found < end ? { path, start: found, end: found + name.length } : { path, start, end };
}

export const definesKey = ({ step }: KeyReference): boolean => !step || step.lookUp.isDefinition === true;

export function occurrencesOfKey(tree: SaltTree, kind: Store, key: readonly string[]): Answer<Occurrence> {
  const { references, doubts, leftovers, unknown } = searchKey(tree, kind, key);
  const certain = references.map(
    (each): Occurrence => ({
      ...siteOf(tree, each, key.at(-1) ?? ""),
      role: definesKey(each) ? "definition" : "use",
      via: each.via,
    }),
  );
  const possible = [
    ...doubts
      .filter(({ cause }) => cause !== "shared")
      .map(({ at: { path, start, end }, via }): Occurrence => ({ path, start, end, role: "use", via })),
    ...leftovers
      .filter((each) => each.kind !== "prose")
      .map(
        ({ kind: via, ...at }): Occurrence => ({ ...at, role: via === "data" ? "definition" : "use", via }),
      ),
  ];
  return { certain: distinct(certain, siteKey), possible, complete: unknown.length === 0 };
}
