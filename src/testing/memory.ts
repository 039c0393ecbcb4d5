import type { Plan } from "../run/plan.ts";
import type { FileStore } from "../run/store.ts";
import { isUnder } from "../salt/paths.ts";
import type { Tree } from "./fixture.ts";

export function memoryStore(tree: Tree, targets: readonly string[] = ["."]): FileStore {
  return {
    root: "/fixture",
    paths: Object.keys(tree).sort(),
    links: new Map(),
    read: (path) => tree[path] ?? "",
    protection: () => undefined,
    isTarget: (path) => targets.some((target) => target === path || isUnder(target, path)),
  };
}

/** A tree as it would be once a plan is written. */
export function treeAfter(tree: Tree, { files }: Plan): Tree {
  const result = new Map(Object.entries(tree));
  for (const { path, from = path } of files) result.delete(from);
  for (const { path, from = path, kind, after, splices } of files) {
    if (kind !== "delete")
      result.set(path, kind === "rename" && splices.length === 0 ? (tree[from] ?? "") : after);
  }
  return Object.fromEntries([...result].sort(([a], [b]) => (a < b ? -1 : 1)));
}
