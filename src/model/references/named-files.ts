import { posix } from "node:path";
import { GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import type { Answer } from "../answer.ts";
import { switchFinds, switchPlaceOf } from "../render/files-switch.ts";
import { filesMeantBy } from "../tree/catalogue.ts";
import { locationOfUrl } from "../tree/location.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, patternOf } from "../values/text.ts";
import type { Use } from "./uses.ts";

/** The files that a reference to a file means. A folder means all that is in it. */
export function filesNamedBy(tree: SaltTree, use: Use): Answer<string> {
  const { name, render, inPillar, environment, load, via, named, folders } = use;
  const answer = (paths: readonly string[], isSure = isKnown(name)): Answer<string> =>
    isSure
      ? { certain: paths, possible: [], complete: true }
      : { certain: [], possible: paths, complete: false };
  const served = (...locations: string[]): string[] =>
    tree.fileServer.allServed(render.path, locations, inPillar, environment);
  const fits = (path: string): boolean => couldLocate(use, tree.locationOf(path) ?? path);
  if (load) return answer(load.files);
  if (folders) return answer(filesInFolders(tree, use).filter(fits));
  if (named === "upward") return answer(tree.paths.filter(fits), false);
  if (!isKnown(name)) return answer(filesMeantBy(tree, render.path, patternOf(name)));
  if (via === "reactor") return answer([]);
  const location = locationOfUrl(name.text);
  const files = named === "defaults" ? served(...defaultsFilesIn(location)) : served(location);
  if (files.length > 0 || named === "defaults") return answer(files);
  const below = tree.fileServer.servedUnder(render.path, location, inPillar);
  return answer(named === "sls prefix" ? below.filter((path) => path.endsWith(".sls")) : below);
}

/** All the files under the folders that `files_switch` looks in. */
export const filesInFolders = (tree: SaltTree, { render, folders = [] }: Use): string[] =>
  folders.flatMap((folder) => tree.fileServer.servedUnder(render.path, folder, false));

/** What `defaults.get('folder:key')` reads. */
export const defaultsFilesIn = (folder: string): string[] =>
  ["yaml", "json"].map((extension) => posix.join(folder, `defaults.${extension}`));

/** Whether a reference could mean the file at a location, whatever Jinja prints in its gaps. */
export function couldLocate({ name, owner, via, named, folders }: Use, location: string): boolean {
  if (folders) {
    const place = switchPlaceOf(folders, location);
    return place !== undefined && switchFinds(name.text, place);
  }
  const text = locationOfUrl(name.text);
  const could = (each: string): boolean => couldPrint(patternOf({ text: each }), location);
  // The path is the master's own, and the tree does not show where its root is.
  if (via === "reactor") return `/${text}`.endsWith(`/${location}`);
  if (named === "upward") return could(text) || could(`${GAP}/${text}`);
  if (named === "defaults") return defaultsFilesIn(text).some(could);
  if (via === "prefix") return could(text + GAP) && (named !== "sls prefix" || location.endsWith(".sls"));
  return could(owner?.function === "file.recurse" ? posix.join(text, GAP) : text);
}
