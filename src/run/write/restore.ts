import fs from "node:fs/promises";
import { join } from "node:path";
import { lineage } from "../disk/root.ts";
import { tolerate } from "./error.ts";
import { type Access, type Content, fingerprint, grant, inBatches, look, replaceAll } from "./files.ts";
import { type Journal, type JournalFile, stagingPath } from "./journal.ts";

/** A file of a journal, against what is on the disk now. */
export interface Standing {
  readonly file: JournalFile;
  readonly state: "old" | "new" | "edited";
  readonly access: Access | undefined;
}

export function survey({ root, files }: Journal): Promise<Standing[]> {
  return inBatches(files, async (file) => {
    const found = await look(root, file.path);
    const now = fingerprint(found);
    const isOld = now === fingerprint(oldContent(file) ?? "nothing");
    const state = isOld ? "old" : now === file.after ? "new" : "edited";
    return { file, state, access: typeof found === "string" ? undefined : found.access };
  });
}

export function pathsThatAre(state: Standing["state"], standings: readonly Standing[]): string[] {
  return standings.filter((each) => each.state === state).map(({ file }) => file.path);
}

/** Puts back those of `standings` that are new. If it is cut short, it can be run again. */
export async function restore(journal: Journal, standings: readonly Standing[]): Promise<void> {
  const { root, folders } = journal;
  await removeStaged(journal);
  const needed = new Set(standings.flatMap(({ file }) => lineage(file.path)));
  for (const { path, before } of folders) {
    if (!before || !needed.has(path) || (await fs.lstat(join(root, path)).catch(tolerate("ENOENT"))))
      continue;
    // A folder too appears whole, with its mode and owner, or not at all.
    const staging = join(root, stagingPath(journal, `${path}/`));
    await fs.mkdir(staging, { recursive: true });
    await grant(staging, before);
    await fs.rename(staging, join(root, path));
  }
  const replacements = standings
    .filter(({ state }) => state === "new")
    .map(({ file, access }) => ({
      path: file.path,
      expected: file.after,
      // A mode or an owner that was changed since the run stays changed.
      content: oldContent(file, file.from === undefined ? access : undefined),
      staging: stagingPath(journal, file.path),
    }));
  try {
    await replaceAll(root, replacements);
  } catch (error) {
    await removeStaged(journal);
    throw error;
  }
  await removeIfEmpty(
    root,
    folders.filter(({ before }) => !before),
  );
}

export async function removeStaged(journal: Journal): Promise<void> {
  await inBatches(journal.files, ({ path }) =>
    fs.unlink(join(journal.root, stagingPath(journal, path))).catch(tolerate("ENOENT", "ENOTDIR", "EROFS")),
  );
}

export async function removeIfEmpty(root: string, folders: Journal["folders"]): Promise<void> {
  for (const { path } of folders.toReversed()) {
    await fs
      .rmdir(join(root, path))
      .catch(tolerate("ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR", "EBUSY", "EACCES", "EROFS"));
  }
}

function oldContent({ before }: JournalFile, access?: Access): Content | undefined {
  return before ? { bytes: Buffer.from(before.base64, "base64"), access: access ?? before } : undefined;
}
