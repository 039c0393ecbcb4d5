import { groupBy } from "../base/maps.ts";
import { includesUnderKeys } from "../model/pillar/includes.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { patternOf } from "../model/values/text.ts";
import { GAP } from "../salt/globs.ts";
import { type Phrase, phraseOf } from "./phrase.ts";

/**
 * The includes that put a whole pillar file under a key, such as `- db: {key: "a:b"}`.
 * @deprecated Use `index.usesIn`: the `node` of such an include has its `key` entry.
 */
export function nestedIncludes(tree: SaltTree): { readonly sls: Phrase; readonly key: string }[] {
  const places = groupBy(includesUnderKeys(tree), ({ use, key }) => `${use.path}:${use.start}:${key}`);
  return [...places.values()].flatMap((includes) => {
    // A relative name also means a file at the root, which comes first.
    const patterns = includes.map(({ use }) =>
      patternOf({ text: tree.index.slsNames.namesOf(use).at(-1) ?? GAP }),
    );
    return includes.slice(0, 1).map(({ use: { path, start, at, node }, key }) => ({
      sls: phraseOf(path, start, at.source, patterns),
      key: key.includes(GAP) ? (node?.get("key")[0]?.scalars[0]?.source ?? key) : key,
    }));
  });
}
