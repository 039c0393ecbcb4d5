import { type Dirent, readdirSync, realpathSync } from "node:fs";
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
      throw new UsageError(`cannot list ${absolute} (${code}): make it readable, or name it in --exclude`);
    }
    const foreign = path && entries.some(({ name }) => FOREIGN_MARKS.has(name) && ignored(`${path}/${name}`));
    return foreign ? [] : entries.filter(({ name }) => !NEVER_LISTED.has(name));
  }

  const listing: Listing = { paths: [], links: new Map() };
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
