import { posix } from "node:path";
import type { SaltTree } from "../model/tree/tree.ts";
import { searchableText } from "../salt/files.ts";
import { isUnder } from "../salt/paths.ts";
import { prefilter } from "../salt/prefilter.ts";
import { alternatives, type Selector } from "../salt/selector.ts";
import type { Note } from "./transform.ts";

/** An SLS file, or a name that can be part of an SLS name, other than `node_modules`, which is never listed. */
const MAY_HOLD_SLS = /\.sls$|^(?!node_modules$)[^.]+$/;
const MOST_LISTED = 5;

/** The links that could hold SLS files for one of some roots, and dangle or lead out of the tree. */
export function unfollowedLinks(
  tree: SaltTree,
  roots: readonly string[],
  isWanted: (path: string) => boolean,
): string[] {
  return tree.unlisted.filter(
    (path) =>
      MAY_HOLD_SLS.test(posix.basename(path)) &&
      (path.endsWith(".sls") || roots.some((root) => isUnder(root, path))) &&
      // Such a link cannot be written, and so is no target. A file beside it would be one.
      isWanted(`${path}.sls`),
  );
}

function summary(paths: readonly string[], severity: Note["severity"], code: string, why: string): Note[] {
  const [path, ...others] = paths;
  if (path === undefined) return [];
  const more = others.length > MOST_LISTED ? ` and ${others.length - MOST_LISTED} more` : "";
  const also =
    others.length > 0 ? `. The same goes for ${others.slice(0, MOST_LISTED).join(", ")}${more}` : "";
  return [{ at: { path }, severity, code, message: `this was not searched, since ${why}${also}` }];
}

/** One note for each kind of file in which a selector cannot look. `isWanted` narrows the files. */
export function unreadNotes(tree: SaltTree, selector: Selector, isWanted: (path: string) => boolean): Note[] {
  const files = tree.paths.filter(
    (path) =>
      path.endsWith(".sls") &&
      isWanted(path) &&
      !tree.renderersOf(path).yaml &&
      tree.roleOf(path) === "other" &&
      tree.pillarRootOf(path) === undefined,
  );
  const spellings = alternatives(selector.function).map((choice) =>
    choice.split(".").filter((part) => /^\w+$/.test(part)),
  );
  const isLikely = (path: string): boolean =>
    spellings.some((words) => words.every((word) => prefilter.word(word).test(searchableText(tree, path))));
  const why = "its renderer line does not give plain YAML states";
  const links = unfollowedLinks(tree, tree.stateRoots, isWanted);
  return [
    ...summary(
      files.filter(isLikely),
      "warning",
      "not-yaml",
      `${why}. It could call ${selector.function}, so check it by hand`,
    ),
    ...summary(
      files.filter((path) => !isLikely(path)),
      "info",
      "not-yaml",
      why,
    ),
    ...summary(
      links,
      "warning",
      "link-not-followed",
      "it dangles or leads out of the tree. Run this on what it stands for separately",
    ),
  ];
}
