import fs from "node:fs/promises";
import { join, posix } from "node:path";
import type { PlannedChange } from "../plan.ts";
import { tolerate, WriteError } from "./error.ts";
import { type Access, flushFolder, inBatches } from "./files.ts";
import { sha256, stateFolder, treeKey } from "./state.ts";

export const MAX_RUN_BYTES = 256 * 2 ** 20;
const MAX_KEPT_RUNS = 10;
const MAX_KEPT_BYTES = 2 ** 30;
const MAX_KEPT_MS = 30 * 24 * 3600 * 1000;

/** A stored format: docs/safety.md describes it, and every later release must read it. */
export interface Journal {
  readonly version: 1 | 2;
  readonly root: string;
  readonly started: string;
  readonly transforms: readonly string[];
  readonly files: readonly JournalFile[];
  /** Those that the run makes (`before` is null) or may leave empty and remove. Parents come first. */
  readonly folders: readonly { readonly path: string; readonly before: Access | null }[];
  /** @internal Absent in version 1, and for a plan that was made by hand. */
  readonly changes?: readonly PlannedChange[] | undefined;
  /** The run makes git commits, so a kill may leave its files staged. */
  readonly commits?: boolean;
  /** `undo --keep-edited` took back the rest of the run. */
  readonly isRemainder?: boolean;
}

/** A rename is two of these: one path that loses its file, and one that gains it. */
export interface JournalFile {
  readonly path: string;
  /** Where the new file was renamed from. */
  readonly from?: string;
  readonly before: (Access & { readonly base64: string }) | null;
  /** The SHA-256 of the new bytes. */
  readonly after: string | null;
}

/** A journal is `pending` while the tree may be half written, `last` once it is whole, and then numbered. */
export type Stage = "pending" | "last" | `${number}.earlier`;

export function journalPath(root: string, stage: Stage): string {
  return join(stateFolder(), `${treeKey(root)}.${stage}.json`);
}

/** The name follows from the journal, so that what a killed run left can be found. Salt reads no `.tmp`. */
export function stagingPath({ started }: Journal, path: string): string {
  return posix.join(posix.dirname(path), `.salt-codemod-${sha256(started + path).slice(0, 16)}.tmp`);
}

export async function readJournal(root: string, stage: Stage): Promise<Journal | undefined> {
  const file = journalPath(root, stage);
  const text = await fs.readFile(file, "utf8").catch(tolerate("ENOENT", "ENOTDIR"));
  if (text === undefined) return undefined;
  let journal: Partial<Journal> | null = null;
  try {
    journal = JSON.parse(text);
  } catch {
    // Reported below, with other damage.
  }
  if (Number(journal?.version) > 2) {
    throw new WriteError(`the journal ${file} was written by a newer salt-codemod: use that release`);
  }
  if (journal?.root !== root || !Array.isArray(journal.files) || !Array.isArray(journal.folders)) {
    throw new WriteError(`the journal ${file} is damaged: check the tree yourself, then delete that file`);
  }
  return journal as Journal;
}

/** The journals that a tree has, latest first. */
export async function stagesOf(root: string): Promise<Stage[]> {
  const names = (await fs.readdir(stateFolder()).catch(tolerate("ENOENT", "ENOTDIR"))) ?? [];
  const pattern = new RegExp(String.raw`^${treeKey(root)}\.(pending|last|\d+\.earlier)\.json$`);
  const rank = (stage: Stage): number =>
    stage === "pending" ? 2 ** 53 : stage === "last" ? 2 ** 52 : Number.parseInt(stage, 10);
  return names
    .flatMap((name) => (pattern.exec(name)?.[1] as Stage | undefined) ?? [])
    .sort((a, b) => rank(b) - rank(a));
}

/** When this returns, the journal is on the disk, whole. */
export async function writeJournal(journal: Journal, stage: Stage): Promise<void> {
  const file = journalPath(journal.root, stage);
  try {
    await fs.writeFile(`${file}.tmp`, JSON.stringify(journal), { mode: 0o600, flush: true });
    await fs.rename(`${file}.tmp`, file);
    await flushFolder(stateFolder());
  } catch (error) {
    await fs.rm(`${file}.tmp`, { force: true });
    throw error;
  }
}

/** Makes the pending journal the tree's last, and the last one an earlier one. */
export async function finishJournal(root: string): Promise<void> {
  const stages = await stagesOf(root);
  const latest = Number.parseInt(stages.find((stage) => stage.endsWith(".earlier")) ?? "0", 10);
  if (stages.includes("last")) await moveJournal(root, "last", `${latest + 1}.earlier`);
  await moveJournal(root, "pending", "last");
}

export async function deleteJournal(root: string, stage: Stage): Promise<void> {
  const file = journalPath(root, stage);
  for (const each of [`${file}.tmp`, file]) await fs.rm(each, { force: true });
}

export async function moveJournal(root: string, from: Stage, to: Stage): Promise<void> {
  await fs.rename(journalPath(root, from), journalPath(root, to));
}

/** Drops finished runs that are old, or beyond the number or size kept. One that was cut short is never dropped. */
export async function pruneJournals(root: string): Promise<void> {
  const finished = (await stagesOf(root)).filter((stage) => stage !== "pending");
  for (const stage of finished.slice(MAX_KEPT_RUNS)) await deleteJournal(root, stage);
  const folder = stateFolder();
  const names = (await fs.readdir(folder)).filter((name) => /\.(last\.json|earlier\.json|tmp)$/.test(name));
  const journals = await inBatches(names, async (name) => {
    const { size, mtimeMs } = await fs.stat(join(folder, name));
    return { name, size, age: Date.now() - mtimeMs };
  });
  let kept = 0;
  for (const { name, size, age } of journals.sort((a, b) => a.age - b.age)) {
    kept += size;
    if (kept > MAX_KEPT_BYTES || age > MAX_KEPT_MS) await fs.rm(join(folder, name), { force: true });
  }
}
