import { groupBy } from "../../base/maps.ts";
import type { Edit } from "../../salt/edit.ts";
import type { Change } from "../../transform/transform.ts";

const filed = new WeakMap<readonly Edit[], Map<string, Edit[]>>();

/** A change's edits to one file. A move may have edits to every file of a tree, so they are filed once. */
export function editsTo({ edits }: Change, path: string): Edit[] {
  const byFile = filed.get(edits) ?? groupBy(edits, (edit) => edit.path);
  filed.set(edits, byFile);
  return byFile.get(path) ?? [];
}
