import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, some, tolerate, WriteError } from "./error.ts";
import { deleteJournal, journalPath, moveJournal, readJournal } from "./journal.ts";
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

/** Of the trees that hold `folder`, up to its git repository, the one that was written to last. */
export async function lastWrittenTree(folder: string): Promise<string | undefined> {
  let latest: { root: string; time: number } | undefined;
  for (let root = folder; dirname(root) !== root; root = dirname(root)) {
    for (const stage of ["pending", "last"] as const) {
      const stats = await fs.stat(journalPath(root, stage)).catch(tolerate("ENOENT", "ENOTDIR"));
      if (stats && stats.mtimeMs > (latest?.time ?? 0)) latest = { root, time: stats.mtimeMs };
    }
    if (existsSync(join(root, ".git"))) break;
  }
  return latest?.root;
}

/** Deletes the tree's journals, and changes none of its files. */
export function forget(root: string): Promise<void> {
  return withLock(root, async () => {
    const pending = await readJournal(root, "pending");
    if (pending) await removeStaged(pending);
    for (const stage of ["pending", "last"] as const) await deleteJournal(root, stage);
  });
}
