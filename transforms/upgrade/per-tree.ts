import type { SaltTree } from "salt-codemod/transform";

/** Works something out once for each tree, and only if a rule comes to need it. */
export function perTree<T extends object>(compute: (tree: SaltTree) => T): (tree: SaltTree) => T {
  const known = new WeakMap<SaltTree, T>();
  return (tree) => {
    const value = known.get(tree) ?? compute(tree);
    known.set(tree, value);
    return value;
  };
}
