import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, some, tolerate, WriteError } from "./error.ts";
import { unstage } from "./git.ts";
import { heldFiles } from "./held.ts";
import {
  deleteJournal,
  finishJournal,
  type Journal,
  journalPath,
  moveJournal,
  readJournal,
  type Stage,
  stagesOf,
  writeJournal,
} from "./journal.ts";
import { withLock } from "./lock.ts";
import { pathsThatAre, removeStaged, restore, type Standing, survey } from "./restore.ts";

export interface UndoOptions {
  /** Leaves each change that touches a file edited since, and takes back the rest. By default it stops the undo. */
  readonly keepEdited?: boolean;
}

export interface Undone {
  readonly transforms: readonly string[];
  /** When the run began, in ISO 8601. */
  readonly started: string;
  /** The paths that were put back, or removed because the run made them. */
  readonly restored: readonly string[];
  /** The edited paths that `keepEdited` left alone. */
  readonly kept: readonly string[];
  /** The paths that it left too, because what stays needs them. */
  readonly held: readonly string[];
}

/** A run that `undo` can take back. */
export interface Run extends Pick<Journal, "transforms" | "started"> {
  readonly files: number;
  readonly state: "finished" | "cut short" | "partly undone";
}

/** Takes back the latest run in the tree at `root`, or one that was cut short. Gives nothing if there is none. */
export async function undo(
  root: string,
  { keepEdited = false }: UndoOptions = {},
): Promise<Undone | undefined> {
  const real = await fs.realpath(root);
  return withLock(real, async () => {
    const stages = await stagesOf(real);
    for (const [index, stage] of stages.entries()) {
      const journal = (await readJournal(real, stage)) as Journal;
      const standings = await survey(journal);
      const kept = pathsThatAre("edited", standings);
      const held = heldFiles(journal, standings, index > 0);
      const staying = new Set([...kept, ...held]);
      const going = standings.filter(({ file }) => !staying.has(file.path));
      const restored = pathsThatAre("new", going);
      const isStuck = journal.isRemainder && staying.size > 0 && restored.length === 0;
      if (isStuck && stage !== "pending" && index < stages.length - 1) continue;
      if (staying.size > 0 && !keepEdited) throw new WriteError(whyNot(kept, held));
      await takeBack(journal, stage, going, staying).catch((cause: unknown) => {
        throw new WriteError(`${messageOf(cause)}. Nothing is lost: mend that, then undo again`, { cause });
      });
      return { transforms: journal.transforms, started: journal.started, restored, kept, held };
    }
    return undefined;
  });
}

function whyNot(kept: readonly string[], held: readonly string[]): string {
  const reason =
    kept.length > 0
      ? `${some(kept)} changed after the run, so nothing was undone. Take those edits back first`
      : `what stays of a later run may need ${some(held)}, so nothing was undone. Take back your edits to that run's files first`;
  return `${reason}, or take back only the other changes with --keep-edited`;
}

/** The journal stays for as long as any of its files does, since it may have the only copy of their old text. */
async function takeBack(
  journal: Journal,
  stage: Stage,
  going: readonly Standing[],
  staying: ReadonlySet<string>,
): Promise<void> {
  const { root, files } = journal;
  if (stage !== "pending") await moveJournal(root, stage, "pending");
  else if (journal.commits)
    unstage(
      root,
      files.map(({ path }) => path),
    );
  await restore(journal, going);
  const remainder = { ...journal, files: files.filter(({ path }) => staying.has(path)), isRemainder: true };
  if (staying.size === 0) return deleteJournal(root, "pending");
  await writeJournal({ ...remainder, commits: false }, "pending");
  await (stage === "pending" ? finishJournal(root) : moveJournal(root, "pending", stage));
}

/** The runs that a tree's journals hold, latest first. */
export async function runsOf(root: string): Promise<Run[]> {
  const runs: Run[] = [];
  for (const stage of await stagesOf(root)) {
    const journal = await readJournal(root, stage);
    if (!journal) continue;
    const { transforms, started, files, isRemainder } = journal;
    const state = stage === "pending" ? "cut short" : isRemainder ? "partly undone" : "finished";
    runs.push({ transforms, started, files: files.length, state });
  }
  return runs;
}

/** Of the trees that hold `folder`, up to its git repository, the one that was written to last. */
export async function lastWrittenTree(folder: string): Promise<string | undefined> {
  let latest: { root: string; time: number } | undefined;
  for (let root = folder; dirname(root) !== root; root = dirname(root)) {
    const [stage] = await stagesOf(root);
    const stats = stage && (await fs.stat(journalPath(root, stage)).catch(tolerate("ENOENT")));
    if (stats && stats.mtimeMs > (latest?.time ?? 0)) latest = { root, time: stats.mtimeMs };
    if (existsSync(join(root, ".git"))) break;
  }
  return latest?.root;
}

/** Deletes the tree's journals, and changes none of its files. */
export function forget(root: string): Promise<void> {
  return withLock(root, async () => {
    const pending = await readJournal(root, "pending");
    if (pending) await removeStaged(pending);
    for (const stage of ["pending" as const, ...(await stagesOf(root))]) await deleteJournal(root, stage);
  });
}
