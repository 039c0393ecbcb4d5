import type { Answer } from "../answer.ts";
import type { Occurrence } from "../occurrences.ts";
import type { SaltTree } from "../tree.ts";

export function occurrencesOfVariable(_tree: SaltTree, _name: string): Answer<Occurrence> {
  return { certain: [], possible: [], complete: false };
}
