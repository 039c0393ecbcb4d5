// What the command `unused` and the transform `remove-unused` both ask of the user, and tell.

import type { SaltTree } from "../model/tree/tree.ts";
import { namedEntryPoints } from "../model/unused/entry-points.ts";
import { unknownReferences } from "../model/unused/files.ts";
import { isWholeFile } from "../model/unused/index.ts";
import { UNUSED_KINDS, type Unused, type UnusedKind } from "../model/unused/unused.ts";
import { siteKey } from "../model/values/text.ts";
import { UsageError } from "./diagnostic.ts";
import { describePlace } from "./reading.ts";
import type { Note } from "./transform.ts";

const LISTED = 10;

/** The values of `--kind`, each of which may be several with commas between. */
export function kindsFrom(given: readonly string[]): UnusedKind[] {
  return given
    .flatMap((each) => each.split(","))
    .map((word) => {
      const kind = UNUSED_KINDS.find((each) => each === word.trim());
      if (!kind) throw new UsageError(`--kind must be one of ${UNUSED_KINDS.join(", ")}, not "${word}"`);
      return kind;
    });
}

/** The warnings about what could make a list of unused files wrong. */
export function unusedNotes(tree: SaltTree, unused: readonly Unused[]): Note[] {
  if (!unused.some((each) => isWholeFile(each) && !each.doubt)) return [];
  const warning = (code: string, message: string): Note => ({
    at: { path: "." },
    severity: "warning",
    code,
    message,
  });
  const notes = tree.entryPoints
    .filter((glob) => namedEntryPoints(tree, glob).length === 0)
    .map((glob) =>
      warning(
        "no-entry-point",
        `\`${glob}\` in entry_points matches no file. Give a path from the tree's root`,
      ),
    );
  const unknown = [...new Map(unknownReferences(tree).map((use) => [siteKey(use), use])).values()];
  if (unknown.length === 0) return notes;
  const places = unknown.slice(0, LISTED).map((use) => describePlace(tree, use));
  const more = unknown.length > LISTED ? `, and ${unknown.length - LISTED} more` : "";
  const message = `data from outside the tree, such as pillar, can name any file at these places. If it names one, add that to entry_points: ${places.join(", ")}${more}`;
  return [...notes, warning("unknown-references", message)];
}
