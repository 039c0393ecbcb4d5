import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { gitignoreFilter } from "../run/disk/filters.ts";
import { listTree } from "../run/disk/list.ts";
import type { PlannedFile } from "../run/plan.ts";
import type { FileStore } from "../run/store.ts";
import { UsageError } from "../transform/diagnostic.ts";

/** Runs `work` with a private folder. It will hold pillar, so it is removed on an interrupt too. */
export async function withScratch<T>(work: (folder: string, signal: AbortSignal) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "salt-codemod-")));
  const children = new AbortController();
  const cleanUp = (): void => {
    children.abort();
    process.off("SIGINT", interrupted).off("SIGTERM", interrupted);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  const interrupted = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  process.on("SIGINT", interrupted).on("SIGTERM", interrupted);
  try {
    return await work(folder, children.signal);
  } finally {
    cleanUp();
  }
}

function place(folder: string, path: string): string {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  return join(folder, path);
}

type Files = Pick<FileStore, "paths" | "links">;

/** As a store lists them, with the links that it would not follow set apart. */
export function listFiles(root: string): Files & { readonly strayLinks: readonly string[] } {
  const listing = listTree(root, gitignoreFilter(root), () => undefined);
  const [links, strayLinks] = [new Map<string, string>(), [] as string[]];
  for (const [link, real] of listing.links) {
    if (real === undefined) strayLinks.push(link);
    else links.set(link, real);
  }
  return { paths: listing.paths, links, strayLinks };
}

export function copyStore(
  store: Files & { readonly root: string },
  folder: string,
  skip: ReadonlySet<string> = new Set(),
): void {
  mkdirSync(folder, { recursive: true });
  for (const path of store.paths)
    if (!skip.has(path)) copyFileSync(join(store.root, path), place(folder, path));
  for (const [link, real] of store.links)
    if (!skip.has(link)) symlinkSync(relative(dirname(link), real) || ".", place(folder, link));
}

/** Fills `folder` with the tree as the planned files will leave it. */
export function copyPlanned(store: FileStore, files: readonly PlannedFile[], folder: string): void {
  copyStore(store, folder, new Set(files.map(({ from, path }) => from ?? path)));
  for (const { kind, from, path, before, after } of files) {
    if (from !== undefined && before === after) copyFileSync(join(store.root, from), place(folder, path));
    else if (kind !== "delete") writeFileSync(place(folder, path), after);
  }
}

/** Fills `folder` with the tree as it is in another folder, or at a git revision. */
export function copyBaseline(store: FileStore, against: string, cwd: string, folder: string): void {
  const other = resolve(cwd, against);
  if (statSync(other, { throwIfNoEntry: false })?.isDirectory() && !isRevision(store.root, against)) {
    const root = realpathSync(other);
    copyStore({ root, ...listFiles(root) }, folder);
    return;
  }
  if (!isRevision(store.root, against))
    throw new UsageError(`--against ${against} is neither a folder nor a git revision of ${store.root}`);
  // What git does not track, such as ignored pillar and the files of submodules, is the same on both sides.
  const known = git(store.root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  copyStore(store, folder, new Set(known.split("\0")));
  const index = { GIT_INDEX_FILE: `${folder}.index` };
  git(store.root, ["read-tree", "--no-sparse-checkout", `${against}^{tree}`], index);
  git(store.root, ["checkout-index", "--all", "--force", `--prefix=${folder}/`], index);
  for (const link of listFiles(folder).strayLinks) rmSync(join(folder, link));
}

function isRevision(root: string, name: string): boolean {
  try {
    git(root, ["rev-parse", "--verify", "--end-of-options", `${name}^{tree}`]);
    return true;
  } catch {
    return false;
  }
}

function git(cwd: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 30 };
  return execFileSync("git", args, { ...options, encoding: "utf8", stdio: "pipe" });
}
