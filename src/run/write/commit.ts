import fs from "node:fs/promises";
import { join } from "node:path";
import type { Plan } from "../plan.ts";
import { messageOf, some, WriteError } from "./error.ts";
import { replaceAll } from "./files.ts";
import { deleteJournal, finishJournal, type Journal, pruneJournals, writeJournal } from "./journal.ts";
import { withLock } from "./lock.ts";
import { prepare } from "./prepare.ts";
import { settleCutShort } from "./recover.ts";
import { pathsThatAre, removeIfEmpty, restore, survey } from "./restore.ts";

export interface CommitOptions {
  /** Aborting it puts back whatever was written. */
  readonly signal?: AbortSignal;
}

/** Writes all of a plan, or throws a `WriteError` and leaves the tree as it was. */
export async function commitPlan(plan: Plan, { signal }: CommitOptions = {}): Promise<void> {
  if (plan.files.length === 0) return;
  const root = await fs.realpath(plan.root);
  await withLock(root, async () => {
    await settleCutShort(root);
    await writePlan({ ...plan, root }, signal);
  });
}

/** The caller holds the tree's lock. `commit` runs once the files are in place, and may still fail the run. */
export async function writePlan(
  plan: Plan,
  signal?: AbortSignal,
  commit?: () => Promise<unknown>,
): Promise<void> {
  const { root } = plan;
  const untouched = (cause: unknown): never => {
    throw new WriteError(`${messageOf(cause)}. Every file is as it was`, { cause });
  };
  const { journal, replacements } = await prepare(plan).catch(untouched);
  await writeJournal({ ...journal, commits: commit !== undefined }, "pending").catch(
    async (cause: unknown) => {
      await deleteJournal(root, "pending").catch(() => {});
      untouched(new Error(`could not write the journal: ${messageOf(cause)}`, { cause }));
    },
  );
  try {
    for (const { path, before } of journal.folders) if (!before) await fs.mkdir(join(root, path));
    await replaceAll(root, replacements, signal);
    await removeIfEmpty(root, journal.folders);
    signal?.throwIfAborted();
    await commit?.();
    await finishJournal(root);
  } catch (failure) {
    const edited = await rollBack(journal, failure);
    // Ctrl-C reaches git too, which may fail before the signal is handled here.
    const error: unknown = signal?.aborted ? signal.reason : failure;
    if (edited.length === 0) untouched(error);
    const exception = `but for ${some(edited)}, which something else changed meanwhile: check that by hand`;
    throw new WriteError(`${messageOf(error)}. Every file is as it was, ${exception}`, { cause: error });
  }
  // The run is done, and housekeeping must not say otherwise. The next run tries again.
  await pruneJournals(root).catch(() => {});
}

/** Gives the paths that it had to leave, since they hold neither the old text nor the new. */
async function rollBack(journal: Journal, cause: unknown): Promise<string[]> {
  try {
    const standings = await survey(journal);
    await restore(journal, standings);
    await deleteJournal(journal.root, "pending");
    return pathsThatAre("edited", standings);
  } catch (error) {
    throw new WriteError(
      `${messageOf(cause)}. Putting the files back failed too (${messageOf(error)}). ` +
        "Their old contents are in the journal: mend the cause, then run `salt-codemod undo`",
      { cause },
    );
  }
}
