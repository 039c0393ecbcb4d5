import { posix } from "node:path";
import { otherReferringFiles } from "../model/render/entries.ts";
import { filesMeantBy, nearest } from "../model/tree/catalogue.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { couldPrint } from "../salt/intent.ts";
import type { Phrase } from "./phrase.ts";

/** @deprecated Use `index.isRendered`. */
export const isRenderedByJinja = (path: string, tree: SaltTree): boolean => tree.index.isRendered(path);

/** @deprecated Use `index.isCopied`. */
export const isCopied = (path: string, tree: SaltTree): boolean => tree.index.isCopied(path);

/** @deprecated Use `index.usesIn`, which has the references of every file. */
export function referringFiles(tree: SaltTree): string[] {
  const loaded = tree.paths.filter((path) => path.endsWith(".sls") || tree.isImportedByStates(path));
  return [...new Set([...loaded, ...otherReferringFiles(tree)])];
}

/** @deprecated Use `index.filesOf`. */
export function filesNamedBy(tree: SaltTree, { path: from, patterns }: Phrase): string[] {
  return patterns.flatMap(([head = "", ...rest]) => {
    const name = [head.replace(/^salt:\/\//, ""), ...rest];
    if (!posix.basename(name.at(-1) ?? "")) return [];
    const meant = filesMeantBy(tree, from, name);
    const fits = (path: string): boolean => couldPrint(["", ...name], `/${path}`);
    return meant.length > 0 || rest.length === 0 ? meant : nearest(from, tree.paths.filter(fits));
  });
}
