import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, messageOf, tolerate } from "./error.ts";
import { sha256 } from "./state.ts";

/** How many files are in flight at once, so that waits for the disk overlap. */
const BATCH = 32;

export interface Access {
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
}

export interface Content {
  readonly bytes: Buffer;
  /** A new file has none, and gets the user's defaults. */
  readonly access?: Access;
}

/** What is at a path. `other` is a folder, a link, a device, or anything behind a link. */
export type Found = Required<Content> | "nothing" | "other";

/** A path that must hold what `expected` is the fingerprint of, and is to hold `content`, or nothing. */
export interface Replacement {
  readonly path: string;
  readonly expected: string | null;
  readonly content: Content | undefined;
  /** Where the content waits, in the same folder, until it is renamed into place. */
  readonly staging: string;
}

export function accessOf({ mode, uid, gid }: Stats): Access {
  return { mode: mode & 0o7777, uid, gid };
}

/** Whether this user could make a file with that owner. */
export function canOwn({ uid, gid }: Access): boolean {
  const user = process.geteuid?.() ?? 0;
  return user === 0 || (user === uid && (process.getgroups?.().includes(gid) ?? true));
}

export function fingerprint(found: Content | "nothing" | "other"): string | null {
  if (found === "nothing") return null;
  return found === "other" ? found : sha256(found.bytes);
}

export async function look(root: string, path: string): Promise<Found> {
  const file = join(root, path);
  if (!(await isPlainFolder(dirname(file)))) return "other";
  const stats = await fs.lstat(file).catch(tolerate("ENOENT"));
  if (!stats) return "nothing";
  return stats.isFile() ? { bytes: await fs.readFile(file), access: accessOf(stats) } : "other";
}

/** Whether a folder is, or could be made, where its name says, with no link on the way. */
async function isPlainFolder(folder: string): Promise<boolean> {
  try {
    return (await fs.realpath(`${folder}/`)) === folder;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return isPlainFolder(dirname(folder));
    return tolerate("ENOTDIR", "ELOOP")(error) ?? false;
  }
}

/**
 * Writes every new content beside its file before it renames any, so that a full disk shows itself while the
 * tree is untouched. Removals come last: a renamed file is never in neither place.
 */
export async function replaceAll(
  root: string,
  replacements: readonly Replacement[],
  signal?: AbortSignal,
): Promise<void> {
  const each = (list: readonly Replacement[], step: (one: Replacement) => Promise<void>): Promise<unknown> =>
    inBatches(list, async (one) => {
      signal?.throwIfAborted();
      await step(one).catch((cause: unknown) => {
        throw new Error(`could not write ${one.path}: ${messageOf(cause).replace(/, \w+( '.*)?$/s, "")}`, {
          cause,
        });
      });
    });

  async function swap({ path, expected, content, staging }: Replacement): Promise<void> {
    if (fingerprint(await look(root, path)) !== expected) throw new Error("it changed on disk a moment ago");
    if (content) await fs.rename(join(root, staging), join(root, path));
    else await fs.unlink(join(root, path));
  }

  const writes = replacements.filter(({ content }) => content);
  const removals = replacements.filter(({ content }) => !content);
  await each(writes, ({ staging, content }) => writeNew(join(root, staging), content as Content));
  await each(writes, swap);
  await each(removals, swap);
  await inBatches([...new Set(replacements.map(({ path }) => dirname(join(root, path))))], flushFolder);
}

async function writeNew(file: string, { bytes, access }: Content): Promise<void> {
  await fs.writeFile(file, bytes, { flag: "wx", mode: access ? 0o600 : 0o666, flush: true });
  if (access) await grant(file, access);
}

export async function grant(path: string, { mode, uid, gid }: Access): Promise<void> {
  const now = await fs.stat(path);
  if (now.uid !== uid || now.gid !== gid) await fs.chown(path, uid, gid);
  // After the owner, since a change of owner clears the set-user-ID bit.
  await fs.chmod(path, mode);
}

/** Makes renames survive a power cut, on the file systems that can flush a folder. */
export async function flushFolder(folder: string): Promise<void> {
  const handle = await fs.open(folder);
  try {
    await handle.sync().catch(tolerate("EINVAL", "ENOTSUP", "EPERM"));
  } finally {
    await handle.close();
  }
}

/** Like `Promise.all` over `map`, but nothing is still running when it throws. */
export async function inBatches<T, R>(items: readonly T[], step: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += BATCH) {
    for (const outcome of await Promise.allSettled(items.slice(at, at + BATCH).map(step))) {
      if (outcome.status === "rejected") throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
