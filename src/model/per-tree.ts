import type { SaltTree } from "./tree.ts";

/** Works something out once for each tree, and only when it is first asked for. */
export function perTree<T>(compute: (tree: SaltTree) => T): (tree: SaltTree) => T {
  const known = new WeakMap<SaltTree, T>();
  return (tree) => {
    if (!known.has(tree)) known.set(tree, compute(tree));
    return known.get(tree) as T;
  };
}
