import { memoized } from "../base/maps.ts";
import { perTree } from "../model/tree/per-tree.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { StateNames } from "./naming.ts";
import { References } from "./references.ts";
import type { Requisite } from "./requisites.ts";

/**
 * What a call is known by, and what it refers to. It is plain data.
 * @deprecated Use `State`.
 */
export interface KnownState extends StateNames {
  readonly path: string;
  readonly start: number;
  readonly inExtend: boolean;
  readonly requisites: readonly Pick<Requisite, "keyword" | "module" | "target">[];
}

function statesIn(document: SaltDocument, tree: SaltTree): KnownState[] {
  const references = References.of(document, tree);
  return document.calls.map((call) => {
    const { module, ids, names } = references.namesOf(call);
    const { path, start, inExtend } = call;
    const requisites = references
      .requisitesOf(call)
      .map(({ keyword, module, target }) => ({ keyword, module, target }));
    return { module, ids, names, path, start, inExtend, requisites };
  });
}

const byFile = perTree((tree) =>
  memoized((path: string) => {
    const states = tree.holdsStates(path) && tree.tryDocument(path, (document) => statesIn(document, tree));
    tree.release(path);
    return states || [];
  }),
);

/**
 * The calls of the whole tree, or of some files. Each file is parsed once, however often it is asked about.
 * @deprecated Use `index.statesAt` or `index.statesWithId`.
 */
export function knownStates(tree: SaltTree, paths = tree.paths): KnownState[] {
  return paths.flatMap(byFile(tree));
}
