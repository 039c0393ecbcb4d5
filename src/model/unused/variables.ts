import type { SaltTree } from "../tree.ts";
import type { Unused } from "./unused.ts";

export function unusedVariables(_tree: SaltTree): Unused[] {
  return [];
}
