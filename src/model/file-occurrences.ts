import type { Answer } from "./answer.ts";
import type { Occurrence } from "./occurrences.ts";
import type { SaltTree } from "./tree.ts";

/** `path` is the file's path in the tree. */
export function occurrencesOfFile(_tree: SaltTree, _path: string): Answer<Occurrence> {
  return { certain: [], possible: [], complete: false };
}
