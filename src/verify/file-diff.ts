import { structuredPatch } from "diff";
import type { Mask } from "./mask.ts";
import type { Difference } from "./report.ts";

const CONTEXT = 2;
/** Past this many differing lines, a diff would be slow to find and of no use to read. */
const MOST_EDITS = 2000;

/** A `file` difference with a masked diff in the place of its two texts. */
export function withDiff({ before = "", after = "", ...rest }: Difference, mask: Mask): Difference {
  const options = { context: CONTEXT, maxEditLength: MOST_EDITS };
  const hunks = structuredPatch("", "", String(before), String(after), "", "", options)?.hunks;
  const diff = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map((line) => (line.startsWith("\\") ? line : line.slice(0, 1) + mask.text(line.slice(1)))),
  ]);
  return { ...mask.difference(rest), diff: diff ?? [`@@ over ${MOST_EDITS} lines differ @@`] };
}
