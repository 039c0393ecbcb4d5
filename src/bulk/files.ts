import { SourceError } from "../jinja/source.ts";
import { type Format, formatOf } from "../model/tree/formats.ts";
import type { TransformContext } from "../transform/transform.ts";
import type { Limits } from "./limits.ts";

/** Visits each target file that `mention` matches, and reports those that are broken. `format` is absent where Salt has no use for one. */
export function visitFiles(
  { tree, isGiven, mayEdit, refuse }: TransformContext<unknown>,
  limits: Limits,
  mention: RegExp,
  visit: (path: string, format: () => Format | undefined) => void,
): void {
  const isWanted = (path: string): boolean => isGiven(path) && limits.reach(path);
  const mentioning = new Set(tree.search(mention, isWanted));
  // An SLS that cannot be read could have anything in it.
  for (const path of tree.paths.filter(
    (each) => mentioning.has(each) || (each.endsWith(".sls") && isWanted(each)),
  )) {
    try {
      tree.read(path);
      if (mentioning.has(path) && mayEdit(path)) visit(path, () => formatOf(tree, path));
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      if (mayEdit(path))
        refuse({ path, start: error.offset }, error.code, `the file was left alone: ${error.message}`);
    }
  }
}
