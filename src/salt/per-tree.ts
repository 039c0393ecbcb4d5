import { weaklyMemoized } from "../base/maps.ts";
import type { SaltTree } from "./tree.ts";

/** Works something out once for each tree, and only when it is first asked for. */
export const perTree: <T>(compute: (tree: SaltTree) => T) => (tree: SaltTree) => T = weaklyMemoized;
