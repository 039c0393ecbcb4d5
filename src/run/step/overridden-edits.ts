import { memoized } from "../../base/maps.ts";
import { holds } from "../../jinja/source.ts";
import { overriderOf } from "../../model/states/inherited-blocks.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Site } from "../../model/values/text.ts";
import type { Problem } from "../../refactor/proof/problem.ts";
import type { Change } from "../../transform/transform.ts";
import type { FileDelta } from "./prover.ts";

/** The changes that give a `block` new data, where a template prints its own block instead, which the pass leaves alone. */
export function overriddenEdits(
  tree: SaltTree,
  deltas: readonly FileDelta[],
): { problem: Problem; change: Change }[] {
  const isEdited = (block: Site): boolean =>
    deltas.some(({ path, splices }) => path === block.path && splices.some((splice) => holds(block, splice)));
  // One change may have edits to every file.
  const changesData = memoized(({ edits }: Change) =>
    edits.some(({ intents = [] }) => intents.some(({ kind }) => !/^(?:rename|move)-/.test(kind))),
  );
  return deltas.flatMap(({ path, created, changes }) =>
    changes.flatMap(({ change, splices }) => {
      const [splice] = changesData(change) && !created ? splices : [];
      const child = splice && overriderOf(tree, { path, start: splice.start, end: splice.end });
      if (!splice || !child || isEdited(child)) return [];
      const reason = `${child.path} prints its own \`block\` in the place of this one, and so lacks the edit`;
      const at = { path, start: splice.start, end: splice.end };
      // Other changes count on a supporting one to take effect.
      return {
        change,
        problem: { at, code: "inherited-block", reason, isDoubt: !change.supporting, related: [] },
      };
    }),
  );
}
