import { statSync } from "node:fs";
import { openWithProjectFile } from "../run/disk/project.ts";
import { realPaths, within } from "../run/disk/root.ts";
import type { ProjectFile } from "../run/project-file.ts";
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
): ReturnType<typeof openWithProjectFile> & Pick<ProjectFile, "profiles"> {
  const settings = openWithProjectFile({
    ...place,
    exclude: flags.exclude,
    gitignore: flags.gitignore,
    stateRoots: flags.stateRoot?.map((folder) => rootInTree(place, "--state-root", folder)),
    pillarRoots: flags.pillarRoot?.map((folder) => rootInTree(place, "--pillar-root", folder)),
  });
  return { ...settings, profiles: settings.project.profiles };
}

function rootInTree({ root, cwd }: Place, flag: string, folder: string): string {
  const real = realPaths(cwd, [folder])[0] as string;
  const path = within(root, real);
  if (path === undefined || !statSync(real).isDirectory()) {
    throw new UsageError(`${flag} ${folder} must be a folder inside the tree, which is ${root}`);
  }
  return path || ".";
}
