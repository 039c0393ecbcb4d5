import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { memoized } from "../../base/maps.ts";
import type { FileStore } from "../store.ts";
import { excludeFilter, type Filter, gitignoreFilter } from "./filters.ts";
import { listTree, NEVER_LISTED } from "./list.ts";
import { readText } from "./read.ts";
import { findRoot, lineage, realPaths, within } from "./root.ts";

export interface TreeOptions {
  /** By default, the working folder. */
  readonly cwd?: string;
  /** The files and folders to take targets from, relative to `cwd`. They are never globs. By default `root`, or else `cwd`. */
  readonly paths?: readonly string[];
  /** The tree's top folder, which must hold `paths`. By default it is found from them. */
  readonly root?: string;
  /** Globs for files that must not be written. */
  readonly exclude?: readonly string[];
  /** Whether `.gitignore` protects files from writes. It does by default. */
  readonly gitignore?: boolean;
}

/** Lists the tree that holds `paths`. Files are read when they are asked for. */
export function openTree(options: TreeOptions): FileStore {
  return openTreeAt(rootOf(options), options, []);
}

export function rootOf({ root, cwd = process.cwd(), paths = [] }: TreeOptions): string {
  return root === undefined ? findRoot(cwd, paths) : (realPaths(cwd, [root])[0] as string);
}

/** The project file's globs mean the same from every working folder. */
export function openTreeAt(root: string, options: TreeOptions, projectExclude: readonly string[]): FileStore {
  const {
    cwd = process.cwd(),
    paths = options.root === undefined ? [] : [root],
    exclude = [],
    gitignore = true,
  } = options;
  const ignored = gitignoreFilter(root);
  const byFlag = excludeFilter(root, realpathSync.native(cwd), exclude, "--exclude");
  const byProject = excludeFilter(root, root, projectExclude, "the project file's glob");
  const excluded: Filter = (path) => byFlag(path) ?? byProject(path);
  const listing = listTree(root, ignored, excluded);

  const links = new Map<string, string>();
  for (const [link, real] of listing.links) if (real !== undefined) links.set(link, real);
  const targets = new Set(realPaths(cwd, paths).flatMap((path) => within(root, path) ?? []));
  const isTarget = (path: string): boolean =>
    targets.has("") || lineage(path).some((each) => targets.has(each));
  // What a link among the targets leads to is a target too, and may hold more links.
  for (let known = 0; known < targets.size; ) {
    known = targets.size;
    for (const [link, real] of links) if (isTarget(link)) targets.add(real);
  }

  const linkIn: (path: string) => string | undefined = memoized((path) => {
    const above = path.includes("/") ? linkIn(path.slice(0, path.lastIndexOf("/"))) : undefined;
    return above ?? (listing.links.has(path) ? path : undefined);
  });

  function protection(path: string): string | undefined {
    const names = path.split("/");
    if (isAbsolute(path) || names.includes("..")) return "is outside the tree";
    const unlisted = names.find((name) => NEVER_LISTED.has(name));
    if (unlisted) return `is inside ${unlisted}`;

    const link = linkIn(path);
    if (link === undefined) return excluded(path) ?? (gitignore ? ignored(path) : undefined);
    return links.has(link)
      ? `is reached through the link ${link}, and is really ${links.get(link)}${path.slice(link.length)}`
      : `is reached through the link ${link}, which loops, dangles or leaves the tree`;
  }

  return {
    root,
    paths: listing.paths,
    links,
    unlisted: [...listing.skipped, ...[...listing.links.keys()].filter((link) => !links.has(link))].sort(),
    read: (path) => readText(`${root}/${path}`),
    protection: memoized(protection),
    isTarget,
  };
}
