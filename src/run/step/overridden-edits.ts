import { overriderOf } from "../../model/states/inherited-blocks.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Problem } from "../../refactor/proof/problem.ts";
import type { Change } from "../../transform/transform.ts";
import type { FileDelta } from "./prover.ts";

/** The changes that give a `block` new data, where a template that the pass leaves alone prints its own block instead. */
export function overriddenEdits(
  tree: SaltTree,
  deltas: readonly FileDelta[],
): { problem: Problem; change: Change }[] {
  const edited = new Set(deltas.map(({ path }) => path));
  return deltas.flatMap(({ path, created, changes }) =>
    changes.flatMap(({ change, splices }) => {
      const changesData = change.edits.some(({ intents = [] }) =>
        intents.some(({ kind }) => !/^(?:rename|move)-/.test(kind)),
      );
      const [splice] = changesData && !created ? splices : [];
      const child = splice && overriderOf(tree, { path, start: splice.start, end: splice.end });
      if (!splice || !child || edited.has(child)) return [];
      const reason = `the edit here does not reach ${child}, which has its own \`block\` in the place of this one`;
      const at = { path, start: splice.start, end: splice.end };
      return { change, problem: { at, code: "inherited-block", reason, isDoubt: true, related: [] } };
    }),
  );
}
