import { posix } from "node:path";
import { couldPrint } from "./intent.ts";
import { foldersOf, isUnder } from "./paths.ts";
import type { Phrase } from "./references/phrase.ts";
import type { SaltTree } from "./tree.ts";

/**
 * The files that the name in a Jinja import or a `salt://` URL may mean. Where only its end is known,
 * as in `dirname(tpldir) ~ "/map.jinja"`, those are the files with that end which lie nearest.
 */
export function filesNamedBy(tree: SaltTree, { path: from, patterns }: Phrase): string[] {
  return patterns.flatMap(([head = "", ...rest]) => {
    const name = head.replace(/^salt:\/\//, "");
    const exact = rest.length === 0 && tree.resolveFile(from, name);
    if (exact) return [exact];
    if (!posix.basename(rest.at(-1) ?? name)) return [];
    const fitting = tree.paths.filter((path) => couldPrint(["", name, ...rest], `/${path}`));
    const nearest = foldersOf(from).find((folder) => fitting.some((path) => isUnder(folder, path)));
    return fitting.filter((path) => isUnder(nearest ?? ".", path));
  });
}
