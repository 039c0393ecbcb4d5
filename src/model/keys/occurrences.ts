import type { Answer } from "../answer.ts";
import type { Occurrence } from "../occurrences.ts";
import type { SaltTree } from "../tree.ts";

export function occurrencesOfKey(
  _tree: SaltTree,
  _kind: "pillar" | "grains",
  _key: readonly string[],
): Answer<Occurrence> {
  return { certain: [], possible: [], complete: false };
}
