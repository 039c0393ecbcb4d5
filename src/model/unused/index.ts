import type { SaltTree } from "../tree/tree.ts";
import { unusedFiles } from "./files.ts";
import { unusedKeys } from "./keys.ts";
import type { Unused, UnusedKind } from "./unused.ts";
import { unusedVariables } from "./variables.ts";

const QUERIES = {
  sls: unusedFiles,
  file: unusedFiles,
  key: unusedKeys,
  macro: unusedVariables,
  variable: unusedVariables,
  import: unusedVariables,
} satisfies Record<UnusedKind, (tree: SaltTree) => Unused[]>;

export const isWholeFile = ({ kind }: Pick<Unused, "kind">): boolean => kind === "sls" || kind === "file";

/** All that is unused of some kinds, in the order of the files. */
export function unusedIn(tree: SaltTree, kinds: readonly UnusedKind[]): Unused[] {
  return [...new Set(kinds.map((kind) => QUERIES[kind]))]
    .flatMap((query) => query(tree))
    .filter(({ kind }) => kinds.includes(kind))
    .sort((a, b) => (a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1));
}
