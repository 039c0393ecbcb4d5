import fs from "node:fs/promises";
import { messageOf, some, WriteError } from "./error.ts";
import { journalPath, moveJournal, readJournal } from "./journal.ts";
import { withLock } from "./lock.ts";
import { pathsThatAre, removeStaged, restore, survey } from "./restore.ts";

export interface UndoOptions {
  /** Leaves the files that were edited since the run, and restores the rest. By default they stop the undo. */
  readonly keepEdited?: boolean;
}

export interface Undone {
  readonly transforms: readonly string[];
  /** When the run began, in ISO 8601. */
  readonly started: string;
  /** The paths that were put back, or removed because the run made them. */
  readonly restored: readonly string[];
  /** The paths that `keepEdited` left alone. */
  readonly kept: readonly string[];
}

/** Takes back the last run in the tree at `root`, or one that was cut short. Gives nothing if there is none. */
export async function undo(
  root: string,
  { keepEdited = false }: UndoOptions = {},
): Promise<Undone | undefined> {
  const real = await fs.realpath(root);
  return withLock(real, async () => {
    const pending = await readJournal(real, "pending");
    const journal = pending ?? (await readJournal(real, "last"));
    if (!journal) return undefined;
    const standings = await survey(journal);
    const kept = pathsThatAre("edited", standings);
    if (kept.length > 0 && !keepEdited) {
      throw new WriteError(
        `${some(kept)} changed after the run, so nothing was undone. Take those edits back first, or ` +
          "restore only the other files with --keep-edited",
      );
    }
    if (!pending) await moveJournal(real, "last", "pending");
    await restore(journal, standings).catch((cause: unknown) => {
      throw new WriteError(`${messageOf(cause)}. Nothing is lost: mend that, then undo again`, { cause });
    });
    const { transforms, started } = journal;
    return { transforms, started, restored: pathsThatAre("new", standings), kept };
  });
}

/** Deletes the tree's journals, and changes none of its files. Says whether there were any. */
export function forget(root: string): Promise<boolean> {
  return withLock(root, async () => {
    let found = false;
    for (const stage of ["pending", "last"] as const) {
      const journal = await readJournal(root, stage);
      if (!journal) continue;
      found = true;
      await removeStaged(journal);
      await fs.unlink(journalPath(root, stage));
    }
    return found;
  });
}
