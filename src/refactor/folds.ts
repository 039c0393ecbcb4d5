import { foldExactly } from "../edit/fold-exactly.ts";
import type { Branch } from "../jinja/ast.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";

import { renderersOf } from "../salt/renderers.ts";

/** Whether only the data that a file prints matters, and not its bytes. */
export function printsData({ path, source }: SaltDocument, tree: SaltTree): boolean {
  return path.endsWith(".sls") && renderersOf(source).yaml && !tree.index.printsText(path);
}

/**
 * As `edit.fold`, for any template: YAML keeps its data, and other text its bytes. An `if` that cannot go
 * on those terms has no edit.
 */
export function foldsIn(
  document: SaltDocument,
  tree: SaltTree,
  folds: ReadonlyMap<Branch, readonly (boolean | undefined)[]>,
): Map<Branch, Edit> {
  if (folds.size === 0) return new Map();
  const unseen = printsData(document, tree) ? document.unseen() : undefined;
  const isData = ({ start, end }: Branch): boolean =>
    document.bodyAt(start) === document.main &&
    unseen?.every((span) => span.end <= start || span.start >= end) === true;
  const edits = new Map<Branch, Edit>();
  for (const [branch, outcomes] of folds)
    if (isData(branch)) edits.set(branch, edit.fold(document, branch, outcomes));
  const inText = new Map([...folds].filter(([branch]) => !edits.has(branch)));
  for (const [branch, operation] of foldExactly(document, inText))
    edits.set(branch, { path: document.path, start: branch.start, operation });
  return edits;
}
