import { statSync } from "node:fs";
import { openTree } from "../run/disk/open.ts";
import { realPaths, within } from "../run/disk/root.ts";
import type { FileStore } from "../run/store.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { TreeFlags } from "./options.ts";

/** Where a command works. Relative paths, in flags too, start from `cwd`. */
export interface Place {
  readonly root: string;
  readonly cwd: string;
  readonly paths: readonly string[];
}

export function openSettings(
  place: Place,
  flags: TreeFlags,
): { store: FileStore; stateRoots?: string[]; pillarRoots?: string[] } {
  return {
    stateRoots: flags.stateRoot?.map((folder) => rootInTree(place, "--state-root", folder)),
    pillarRoots: flags.pillarRoot?.map((folder) => rootInTree(place, "--pillar-root", folder)),
    store: openTree({ ...place, exclude: flags.exclude, gitignore: flags.gitignore }),
  };
}

function rootInTree({ root, cwd }: Place, flag: string, folder: string): string {
  const real = realPaths(cwd, [folder])[0] as string;
  const path = within(root, real);
  if (path === undefined || !statSync(real).isDirectory()) {
    throw new UsageError(`${flag} ${folder} must be a folder inside the tree, which is ${root}`);
  }
  return path || ".";
}
