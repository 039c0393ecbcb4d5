import { memoized } from "../base/maps.ts";
import { customModules } from "../model/custom-modules.ts";
import type { SaltTree } from "../model/tree.ts";
import type { Release } from "../salt/releases.ts";
import type { Signature } from "../salt/signature.ts";
import { type Loader, Vocabulary } from "../salt/vocabulary.ts";

const vocabularies = memoized((release: Release | undefined) => new Vocabulary(release && [release]));

/** That of the release which the project file names, or else of them all. */
export const vocabularyOf = (tree: SaltTree): Vocabulary => vocabularies(tree.checkSettings.salt);

/** The tree's own modules come before Salt's. */
export function signatureOf(tree: SaltTree, loader: Loader, called: string): Signature | undefined {
  const [module, short = ""] = called.split(".");
  const own = customModules(tree).find(
    (each) => each.loader === loader && each.name === module && each.functions.has(short),
  );
  return own
    ? own.functions.get(short)
    : vocabularyOf(tree).signatureOf(called, loader === "states" ? "states" : "calls");
}
