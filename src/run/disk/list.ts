import { type Dirent, lstatSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { UsageError } from "../../transform/diagnostic.ts";
import type { Filter } from "./filters.ts";
import { within } from "./root.ts";

export const NEVER_LISTED: ReadonlySet<string> = new Set([".git", "node_modules"]);

/** What virtual environments, conda environments and caches keep at their top. */
const FOREIGN_MARKS: ReadonlySet<string> = new Set(["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"]);

interface Listing {
  readonly paths: string[];
  /** Every link, with the real path that it leads to, or undefined where it is not followed. */
  readonly links: Map<string, string | undefined>;
  /** The folders that are not entered, such as `node_modules`, and the sockets, pipes and devices. */
  readonly skipped: string[];
}

/** Node reads such a name with a replacement character in it, under which nothing exists. */
export function hasUndecodableName(absolute: string): boolean {
  return absolute.includes("\ufffd") && !lstatSync(absolute, { throwIfNoEntry: false });
}

/** Lists regular files and links. No link is entered, so each file is seen once and loops cannot arise. */
export function listTree(root: string, ignored: Filter, excluded: Filter): Listing {
  function readFolder(absolute: string): Dirent[] {
    const path = absolute.slice(root.length + 1);
    let entries: Dirent[];
    try {
      entries = readdirSync(absolute, { withFileTypes: true });
    } catch (error) {
      if (path && (ignored(`${path}/`) || excluded(`${path}/`))) return [];
      const { code } = error as NodeJS.ErrnoException;
      const remedy = hasUndecodableName(absolute)
        ? "its name is not UTF-8, so rename it"
        : "make it readable";
      throw new UsageError(`cannot list ${absolute} (${code}): ${remedy}, or name it in --exclude`);
    }
    const foreign = path && entries.some(({ name }) => FOREIGN_MARKS.has(name) && ignored(`${path}/${name}`));
    if (foreign) listing.skipped.push(path);
    for (const { name } of entries)
      if (path && NEVER_LISTED.has(name)) listing.skipped.push(`${path}/${name}`);
    return foreign ? [] : entries.filter(({ name }) => !NEVER_LISTED.has(name));
  }

  const listing: Listing = { paths: [], links: new Map(), skipped: [] };
  const entries = glob.sync("**/*", {
    cwd: root,
    dot: true,
    objectMode: true,
    onlyFiles: false,
    unique: false,
    followSymbolicLinks: false,
    fs: { readdirSync: readFolder as unknown as glob.FileSystemAdapter["readdirSync"] },
  });
  for (const { path, dirent } of entries) {
    if (dirent.isFile()) listing.paths.push(path);
    else if (dirent.isSymbolicLink()) listing.links.set(path, destination(root, path));
    else if (!dirent.isDirectory()) listing.skipped.push(path);
  }
  listing.paths.sort();
  return listing;
}

function destination(root: string, link: string): string | undefined {
  try {
    const real = within(root, realpathSync.native(join(root, link)));
    // A link to a folder that holds it is a loop.
    return real && !link.startsWith(`${real}/`) ? real : undefined;
  } catch {
    // It dangles, or leads back to itself.
    return undefined;
  }
}
