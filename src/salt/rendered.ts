import type { SaltTree } from "../model/tree.ts";

export const isRenderedByJinja = (path: string, tree: SaltTree): boolean => tree.index.isRendered(path);

export const isCopied = (path: string, tree: SaltTree): boolean => tree.index.isCopied(path);
