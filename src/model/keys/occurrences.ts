import type { Answer } from "../answer.ts";
import type { Occurrence } from "../occurrences.ts";
import { type Site, siteKey } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import type { Store } from "./holders.ts";
import { type Leftover, leftoversOf, writtenDefinitions } from "./leftovers.ts";
import { type KeyDoubt, type KeyReference, KeyReferences } from "./references.ts";
import { spellingKey } from "./steps.ts";

export interface KeySearch {
  readonly references: readonly KeyReference[];
  readonly doubts: readonly KeyDoubt[];
  readonly leftovers: readonly Leftover[];
  /** Places of which too little is known to tell whether they have the key. */
  readonly unknown: readonly Site[];
}

const distinct = <T>(some: readonly T[], identify: (each: T) => string): T[] =>
  [...new Map(some.toReversed().map((each) => [identify(each), each])).values()].reverse();

/** All that a tree has of a key, in which `*` may stand for a level. A rename rewrites the `references`. */
export function searchKey(tree: SaltTree, store: Store, key: readonly string[]): KeySearch {
  const { certain, doubts, unknown, others } = new KeyReferences(tree, store, key);
  const spelt = new Set(certain.flatMap(({ spelling }) => (spelling ? spellingKey(spelling) : [])));
  const written = writtenDefinitions(tree, store, key).filter(
    ({ spelling }) => spelling && !spelt.has(spellingKey(spelling)),
  );
  const references = [...certain, ...written];
  const known = [...references, ...others].map(({ at, spelling }) => spelling?.literal ?? at);
  return {
    references,
    doubts: distinct(doubts, ({ at }) => siteKey(at)),
    leftovers: leftoversOf(tree, store, key, [
      ...known,
      ...doubts.flatMap(({ at, cause }) => (cause === "computed" ? at : [])),
    ]),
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
