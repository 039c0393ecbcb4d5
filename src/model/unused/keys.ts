import type { SaltTree } from "../tree.ts";
import type { Unused } from "./unused.ts";

export function unusedKeys(_tree: SaltTree): Unused[] {
  return [];
}
