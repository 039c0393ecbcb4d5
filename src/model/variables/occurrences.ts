import type { Answer } from "../answer.ts";
import type { Occurrence } from "../occurrences/occurrences.ts";
import type { SaltTree } from "../tree/tree.ts";
import { siteKey } from "../values/text.ts";
import { variablesNamed } from "./symbols.ts";

/** The definitions and uses of every variable, macro and parameter that has a name. */
export function occurrencesOfVariable(tree: SaltTree, name: string): Answer<Occurrence> {
  const symbols = variablesNamed(tree, name);
  const certain = symbols
    .flatMap(({ occurrences }) => occurrences)
    .map(({ path, start, end, role, via }) => ({ path, start, end, role, via }));
  const doubts = symbols.flatMap((symbol) => symbol.doubts);
  const possible = new Map(
    doubts.map(({ path, start, end }) => [
      siteKey({ path, start }),
      { path, start, end, role: "use", via: "unseen" } as const,
    ]),
  );
  for (const each of certain) possible.delete(siteKey(each));
  return { certain, possible: [...possible.values()], complete: doubts.length === 0 };
}
