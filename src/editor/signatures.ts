import { customModules } from "../model/tree/custom-modules.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { Signature } from "../salt/signature.ts";
import { type Loader, vocabularyOf } from "../salt/vocabulary.ts";

/** The tree's own modules come before Salt's. */
export function signatureOf(tree: SaltTree, loader: Loader, called: string): Signature | undefined {
  const [module, short = ""] = called.split(".");
  const own = customModules(tree).find(
    (each) => each.loader === loader && each.name === module && each.functions.has(short),
  );
  return own
    ? own.functions.get(short)
    : vocabularyOf(tree.checkSettings.salt).signatureOf(called, loader === "states" ? "states" : "calls");
}
