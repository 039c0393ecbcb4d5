import { entriesAt, pillarSources } from "../pillar/key-entries.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";

/** Where the renders of some pillar files get a key from, macros, fragments and loops over data included. */
export function pillarSettersOf(
  tree: SaltTree,
  key: readonly string[],
  accept: (path: string) => boolean,
): Site[] {
  return pillarSources(tree)
    .filter(({ render }) => accept(render.path))
    .flatMap((source) => {
      const { entries, hidden } = entriesAt(source, key);
      return [...entries, ...hidden.flatMap(({ at, depth }) => (depth === key.length ? at : []))];
    });
}
