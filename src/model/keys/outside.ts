import type { Use } from "../references/uses.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown } from "../values/text.ts";

/** The references to SLS files and templates that the tree lacks, as to a formula. Those may read any key. */
export const outsideUses = perTree(({ index }): Use[] =>
  index.renders
    .flatMap(({ uses }) => uses)
    .filter(
      ({ inPillar, kind, load, name }) =>
        !inPillar && (load ? !load.isOptional : kind === "sls") && isKnown(name),
    )
    .filter((use) => index.filesOf(use).certain.length === 0),
);

const hasFolder = perTree(
  (tree) =>
    new Set(
      tree.paths.flatMap(
        (path) =>
          (path.endsWith(".sls") &&
            tree.pillarRootOf(path) === undefined &&
            tree.slsNameOf(path)?.split(".")[0]) ||
          [],
      ),
    ),
);

/** Whether the tree has states under the name of a top-level key. */
export const hasOwnStates = (tree: SaltTree, top: string): boolean => hasFolder(tree).has(top);

/** A formula reads the top-level key that has its name. */
export const formulaFor = (tree: SaltTree, top: string): Use | undefined =>
  hasOwnStates(tree, top)
    ? undefined
    : outsideUses(tree).find(({ name }) => name.text.split(/[./]/)[0] === top);
