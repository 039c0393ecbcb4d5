import { dependOn, reusable } from "../../base/dependencies.ts";
import { searchableText } from "../../salt/files.ts";
import type { SaltTree } from "./tree.ts";

function per<T>(keyOf: (tree: SaltTree) => object, compute: (tree: SaltTree) => T): (tree: SaltTree) => T {
  const known = new WeakMap<object, ReturnType<typeof reusable<T>>>();
  return (tree) => {
    const key = keyOf(tree);
    const result = known.get(key) ?? reusable(() => compute(tree));
    known.set(key, result);
    dependOn(result.dependency);
    return result.value;
  };
}

/** Works something out once for each tree, and only when it is first asked for. */
export const perTree = <T>(compute: (tree: SaltTree) => T): ((tree: SaltTree) => T) =>
  per((tree) => tree, compute);

/** As `perTree`, for what depends only on paths and roots. It holds for the snapshots that have the same. */
export const perLayout = <T>(compute: (tree: SaltTree) => T): ((tree: SaltTree) => T) =>
  per(({ layout }) => layout, compute);

/** As `perLayout`, for what depends on one file's text too. */
export function perText<T>(compute: (text: string, path: string) => T): (tree: SaltTree, path: string) => T {
  const knownIn = perLayout(() => new Map<string, { text: string; value: T }>());
  return (tree, path) => {
    const [text, known] = [searchableText(tree, path), knownIn(tree)];
    const entry = known.get(path);
    if (entry?.text === text) return entry.value;
    const value = compute(text, path);
    known.set(path, { text, value });
    return value;
  };
}
