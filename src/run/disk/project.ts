import type { TreeSettings } from "../../model/tree/settings.ts";
import { type ProjectFile, readProjectFile } from "../project-file.ts";
import type { FileStore } from "../store.ts";
import { openTreeAt, rootOf, type TreeOptions } from "./open.ts";

/** A tree, with the settings of its `.salt-codemod.yaml`. Excludes add up; roots that are given win. */
export function openWithProjectFile(
  options: TreeOptions & TreeSettings,
): TreeSettings & { store: FileStore; project: ProjectFile } {
  const project = readProjectFile(rootOf(options));
  return {
    store: openTreeAt(project.root, options, project.exclude),
    stateRoots: options.stateRoots ?? project.stateRoots,
    pillarRoots: options.pillarRoots ?? project.pillarRoots,
    jinja: options.jinja ?? project.jinja,
    check: project.check,
    entryPoints: project.entryPoints,
    project,
  };
}
