import { entriesAt, pillarSources } from "../pillar/key-entries.ts";
import type { SaltTree } from "../tree/tree.ts";
import { DataNode } from "../values/node.ts";
import type { Site } from "../values/text.ts";
import { entriesOf, holdersOf, keysOf } from "./holders.ts";

/** Where an entry that Jinja prints as data is written. There is nothing if any of it may come from elsewhere. */
function writtenAt(at: Site): Site[] {
  if (!(at instanceof DataNode) || at.name === undefined) return [];
  const { name, parent } = at;
  const holders = holdersOf(parent?.written.flatMap(({ printed }) => printed ?? []) ?? []);
  const keys = holders.flatMap((holder) =>
    holder.kind === "map"
      ? entriesOf(holder, name)
          .flatMap(keysOf)
          .map(({ pieces: [only, other] }) => (other ? undefined : only?.literal))
      : undefined,
  );
  return keys.every((key) => key !== undefined) ? keys : [];
}

/**
 * Where the renders of some pillar files get a key from, macros, fragments and loops over data included.
 * It leaves out the entries that `isKnown` takes, and the places that only print those.
 */
export function pillarSettersOf(
  tree: SaltTree,
  key: readonly string[],
  accept: (path: string) => boolean,
  isKnown: (entry: Site) => boolean,
): Site[] {
  return pillarSources(tree)
    .filter(({ render }) => accept(render.path))
    .flatMap((source) => {
      const { entries, hidden } = entriesAt(source, key);
      const printed = hidden.flatMap(({ at, depth }) => (depth === key.length ? at : []));
      const printsKnown = (at: Site): boolean => writtenAt(at).length > 0 && writtenAt(at).every(isKnown);
      return [...entries, ...printed.filter((at) => !printsKnown(at))].filter((at) => !isKnown(at));
    });
}
