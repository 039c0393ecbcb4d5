import fs from "node:fs/promises";
import { join } from "node:path";
import { hasUndecodableName } from "../disk/list.ts";
import { lineage } from "../disk/root.ts";
import type { Plan, PlannedFile } from "../plan.ts";
import { some, staleMessage, tolerate } from "./error.ts";
import {
  accessOf,
  type Content,
  canOwn,
  type Found,
  fingerprint,
  inBatches,
  look,
  type Replacement,
} from "./files.ts";
import { type Journal, type JournalFile, MAX_RUN_BYTES, stagingPath } from "./journal.ts";

interface Transaction {
  readonly journal: Journal;
  readonly replacements: readonly Replacement[];
}

/** Checks a plan against the disk, and works out how to make it and how to take it back. Writes nothing. */
export async function prepare({ root, files, steps, changes }: Plan): Promise<Transaction> {
  const paths = [...new Set(files.flatMap(({ path, from }) => [from ?? path, path]))];
  const outside = paths.filter((path) =>
    path.split("/").some((name) => ["", ".", "..", ".git"].includes(name)),
  );
  if (outside.length > 0) throw new Error(`not a plain path inside the tree: ${some(outside)}`);

  const found = new Map(await inBatches(paths, async (path) => [path, await look(root, path)] as const));
  const old = (path: string): Required<Content> | undefined => {
    const there = found.get(path);
    return typeof there === "string" ? undefined : there;
  };
  const sources = new Map(
    files.filter(({ kind }) => kind !== "create").map((file) => [file.from ?? file.path, file]),
  );
  const stale = paths.filter((path) => !isAsPlanned(found.get(path), sources.get(path)));
  const misnamed = stale.filter((path) => hasUndecodableName(join(root, path)));
  if (misnamed.length > 0) throw new Error(`the name of ${some(misnamed)} is not UTF-8: rename that first`);
  if (stale.length > 0) throw new Error(staleMessage(stale));

  await requireReplaceable(
    root,
    paths.flatMap((path) => {
      const content = old(path);
      return content ? [{ path, ...content }] : [];
    }),
  );

  const results = new Map(files.filter(({ kind }) => kind !== "delete").map((file) => [file.path, file]));
  const contents = paths.map((path): Content | undefined => {
    const file = results.get(path);
    if (!file) return undefined;
    const source = file.kind === "create" ? undefined : old(file.from ?? path);
    return isPureRename(file) ? source : { bytes: Buffer.from(file.after), access: source?.access };
  });
  const entries = paths.map((path, index): JournalFile => {
    const before = old(path);
    return {
      path,
      from: results.get(path)?.from,
      before: before ? { ...before.access, base64: before.bytes.toString("base64") } : null,
      after: fingerprint(contents[index] ?? "nothing"),
    };
  });
  const journal: Journal = {
    version: 2,
    root,
    started: new Date().toISOString(),
    transforms: steps.map(({ transform }) => transform),
    files: entries,
    folders: await foldersAtStake(root, entries),
    changes,
  };
  const replacements = paths.map((path, index) => ({
    path,
    expected: fingerprint(old(path) ?? "nothing"),
    content: contents[index],
    staging: stagingPath(journal, path),
  }));
  return { journal, replacements };
}

async function requireReplaceable(
  root: string,
  files: readonly (Required<Content> & { path: string })[],
): Promise<void> {
  // A rename would get past the file's own mode, so ask whether this user may write the file itself.
  const readOnly = await inBatches(files, async ({ path }) => {
    const denied = await fs.access(join(root, path), fs.constants.W_OK).catch(() => true);
    return denied ? [path] : [];
  }).then((each) => each.flat());
  if (readOnly.length > 0) {
    throw new Error(`cannot write ${some(readOnly)} (read-only): allow writing, or use --exclude`);
  }
  const foreign = files.filter(({ access }) => !canOwn(access)).map(({ path }) => path);
  if (foreign.length > 0) {
    throw new Error(
      `the owner or group of ${some(foreign)} could not be kept: run as that owner, or as root`,
    );
  }
  if (files.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_RUN_BYTES) {
    throw new Error(
      `the files to change hold over ${MAX_RUN_BYTES / 2 ** 20} MB: give fewer paths at a time`,
    );
  }
}

/** Such a file was never read, so its text is not in the plan. */
export function isPureRename({ kind, before, after }: PlannedFile): boolean {
  return kind === "rename" && before === "" && after === "";
}

function isAsPlanned(found: Found | undefined, source: PlannedFile | undefined): boolean {
  if (!source) return found === "nothing";
  return (
    typeof found === "object" && (isPureRename(source) || found.bytes.equals(Buffer.from(source.before)))
  );
}

async function foldersAtStake(root: string, files: readonly JournalFile[]): Promise<Journal["folders"]> {
  const above = (list: readonly JournalFile[]): string[] =>
    list.flatMap(({ path }) => lineage(path).slice(0, -1));
  const losing = new Set(above(files.filter(({ after }) => !after)));
  const gaining = above(files.filter(({ before }) => !before));
  const folders = await inBatches([...new Set([...losing, ...gaining])].sort(), async (path) => {
    const stats = await fs.lstat(join(root, path)).catch(tolerate("ENOENT"));
    return { path, before: stats ? accessOf(stats) : null };
  });
  // As with git, a folder that is left empty goes, unless the user's shell is in it.
  return folders.filter(
    ({ path, before }) =>
      !before || (losing.has(path) && canOwn(before) && join(root, path) !== process.cwd()),
  );
}
