import { posix } from "node:path";
import { foldersOf } from "../../salt/paths.ts";
import { masterSettings } from "../../salt/settings.ts";
import type { SaltTree } from "./tree.ts";

export interface Environment {
  readonly name: string;
  readonly roots: readonly string[];
  /** Whether it has no folder of its own, as with a git branch, and so is given those of `base`. */
  readonly isBorrowed: boolean;
}

/**
 * Shares roots out among the environments that a master config or a top file names. A folder that is named after
 * an environment belongs to it, and one that belongs to none is in `base`, which comes first.
 */
export function environmentsOf(
  tree: SaltTree,
  roots: readonly string[],
  setting: "file_roots" | "pillar_roots",
): Environment[] {
  const isFolder = (folder: string): boolean => tree.pathsUnder(folder).length > 0;
  const own = new Map<string, readonly string[]>([["base", []], ...configuredRoots(tree, setting)]);
  for (const top of roots.map((root) => posix.join(root, "top.sls")).filter((path) => tree.has(path)))
    for (const { name, isDead } of tree.index.loads.renderer.of(top).roots) {
      if (!name || isDead || name === "include" || own.get(name)?.length) continue;
      const named = roots.filter((root) =>
        [root, ...foldersOf(root)].some((each) => posix.basename(each) === name),
      );
      const folder = posix.dirname(top);
      const beside = own.has(posix.basename(folder)) ? [posix.join(folder, "..", name)].filter(isFolder) : [];
      own.set(name, named.length > 0 ? named : beside);
    }
  const taken = new Set([...own.values()].flat());
  const base = [...(own.get("base") ?? []), ...roots.filter((root) => !taken.has(root))];
  return [...own].map(([name, folders]) => ({
    name,
    roots: name === "base" || folders.length === 0 ? base : folders,
    isBorrowed: name !== "base" && folders.length === 0,
  }));
}

/** The folders of the tree that a master config gives each environment, in the order in which Salt searches them. */
export function configuredRoots(
  tree: SaltTree,
  setting: "file_roots" | "pillar_roots",
): Map<string, readonly string[]> {
  const isFolder = (folder: string): boolean => tree.pathsUnder(folder).length > 0;
  const roots = new Map<string, readonly string[]>();
  for (const { name, items } of masterSettings(tree, [setting]).flatMap(({ entries }) => entries)) {
    const folders = items.flatMap(({ scalar }) => endsOf(scalar?.literal ?? "").find(isFolder) ?? []);
    if (name && name !== "__env__") roots.set(name, [...(roots.get(name) ?? []), ...folders]);
  }
  return roots;
}

/** `/srv/salt/dev` gives `srv/salt/dev`, `salt/dev` and `dev`: a config names where the tree is deployed. */
function endsOf(path: string): string[] {
  const parts = path.split("/").filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join("/"));
}
