import { addTo } from "../../base/maps.ts";
import type { PlannedChange } from "../plan.ts";
import type { Journal } from "./journal.ts";
import type { Standing } from "./restore.ts";

/** The transforms whose every change stays in one file. It serves journals that list no changes. */
const WITHIN_FILES = /^(?:(?:add|set|remove|rename)-(?:arg|item|function)|lint-fix)$/;

function changesOf({ changes, files, transforms }: Journal): readonly PlannedChange[] {
  const paths = files.map(({ path }) => path);
  const isSeparable = transforms.every((name) => WITHIN_FILES.test(name));
  const groups = isSeparable ? paths.map((path) => [path]) : [paths];
  return changes ?? groups.map((each) => ({ paths: each, step: 0, needs: [] }));
}

/**
 * The written files that must stay as they are because an edited one does: those of its changes, of the
 * changes that those need, and of all earlier steps. With `laterRunStays`, so must all that a later run could
 * rely on: each change that spans files, or that makes or removes one, or that another needs.
 */
export function heldFiles(
  journal: Journal,
  standings: readonly Standing[],
  laterRunStays: boolean,
): string[] {
  const changes = changesOf(journal);
  const byPath = new Map(standings.map((standing) => [standing.file.path, standing]));
  const changesTo = new Map<string, PlannedChange[]>();
  // A change that a kill left half written is whole again only once it is taken back.
  const isWritten = ({ paths }: PlannedChange): boolean =>
    paths.every((path) => byPath.get(path)?.state !== "old");
  for (const change of changes.filter(isWritten))
    for (const path of change.paths) addTo(changesTo, path, change);

  const staying = new Set(standings.flatMap(({ state, file }) => (state === "edited" ? file.path : [])));
  const held = new Set<PlannedChange>();
  const hold = (change: PlannedChange | undefined): void => {
    if (change && !held.has(change) && held.add(change)) for (const path of change.paths) staying.add(path);
  };
  for (const change of laterRunStays ? changes : []) {
    const file = byPath.get(change.paths[0] ?? "")?.file;
    if (change.paths.length > 1 || !file?.before || !file.after) hold(change);
    for (const index of change.needs) hold(changes[index]);
  }
  let lastStep = 0;
  for (const path of staying) {
    for (const change of changesTo.get(path) ?? []) {
      hold(change);
      for (const index of change.needs) hold(changes[index]);
      if (change.step > lastStep) changes.filter(({ step }) => step < change.step).forEach(hold);
      lastStep = Math.max(lastStep, change.step);
    }
  }
  return [...staying].filter((path) => byPath.get(path)?.state === "new").sort();
}
