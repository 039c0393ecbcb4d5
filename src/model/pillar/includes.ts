import { isReadableSls } from "../entries.ts";
import type { SaltTree } from "../tree.ts";
import type { Use } from "../uses.ts";

/** The items of a pillar file's `include`, those that its macros and fragments print too. */
export function includesOf(tree: SaltTree, path: string): Use[] {
  if (!isReadableSls(tree, path)) return [];
  return tree.index.loads.renderer.of(path).uses.filter(({ via }) => via === "include");
}

/** The key that an include puts its file under, as `- db: {key: "a:b"}` does. It has `GAP` for what is not known. */
export function nestingKeysOf({ node }: Use): string[] {
  const scalars = node?.kind === "entry" ? node.get("key").flatMap((key) => key.scalars) : [];
  return scalars.flatMap(({ texts }) => texts.map(({ text }) => text));
}

/** The includes that put a whole pillar file under a key. */
export function includesUnderKeys(tree: SaltTree): { readonly use: Use; readonly key: string }[] {
  return tree.paths
    .filter((path) => path.endsWith(".sls") && tree.roleOf(path) === "pillar")
    .flatMap((path) => includesOf(tree, path))
    .flatMap((use) => nestingKeysOf(use).map((key) => ({ use, key })));
}
