import { posix } from "node:path";
import { addTo } from "../../base/maps.ts";
import { couldPrint, type Pattern } from "../../salt/intent.ts";
import { foldersOf, isUnder } from "../../salt/paths.ts";
import { perLayout } from "./per-tree.ts";
import type { SaltTree } from "./tree.ts";

const catalogueOf = perLayout((tree) => {
  /** Files and folders, by the last part of their path. */
  const byName = new Map<string, string[]>();
  const contents = new Map<string, string[]>();
  for (const path of tree.paths) {
    addTo(byName, posix.basename(path), path);
    for (const folder of foldersOf(path)) {
      if (!contents.has(folder)) addTo(byName, posix.basename(folder), folder);
      addTo(contents, folder, path);
    }
  }
  return { byName, contents };
});

/** Those that share the most folders with `from`. */
export function nearest(from: string, paths: readonly string[] = []): string[] {
  const isIn = (folder: string, path: string): boolean => isUnder(folder, `${path}/`);
  const folder = foldersOf(from).find((each) => paths.some((path) => isIn(each, path)));
  return paths.filter((path) => isIn(folder ?? ".", path));
}

/** The files that a name can mean in the file `from`. Either the file's own name or its folder's must be spelt out. */
export function filesMeantBy(tree: SaltTree, from: string, name: Pattern, isFolder = false): string[] {
  const [head = "", ...rest] = name;
  const exact =
    rest.length > 0
      ? []
      : isFolder
        ? tree.fileServer.mergedUnder(from, head, false)
        : tree.resolveFiles(from, head);
  if (exact.length > 0) return exact;
  const { byName, contents } = catalogueOf(tree);
  const fits = (path: string): boolean => couldPrint(["", `/${head}`, ...rest], `/${path}`);
  const tail = name.at(-1) ?? "";
  const found =
    rest.length === 0 || tail.includes("/")
      ? nearest(from, byName.get(posix.basename(tail))?.filter(fits))
      : filesInFolderOf(tree, from, name).filter(fits);
  return found.flatMap((path) => (isFolder ? contents.get(path) : tree.find(path)) ?? []);
}

function filesInFolderOf(tree: SaltTree, from: string, name: Pattern): string[] {
  const last = name.findLastIndex((part) => part.includes("/"));
  const folder = name[last]?.replace(/\/[^/]*$/, "");
  return folder ? filesMeantBy(tree, from, [...name.slice(0, last), folder], true) : [];
}
