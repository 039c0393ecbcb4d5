import type { Use } from "../references/uses.ts";
import { isReadableSls } from "../render/entries.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp } from "../values/collections.ts";
import { knownText } from "../values/text.ts";
import type { Value } from "../values/value.ts";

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

/** The variables that includes give a pillar file, as `- db: {defaults: {port: 1}}` does. */
export function includeDefaults({ index }: SaltTree, path: string): (name: string) => Value {
  const { certain, possible } = index.loadersOf(path);
  const given = [...certain, ...possible]
    .flatMap(({ via, node }) => (via === "include" && node?.kind === "entry" ? node.get("defaults") : []))
    .flatMap((defaults) => defaults.load());
  return (name) => lookUp(given, knownText(name)).filter(({ kind }) => kind !== "undefined");
}

/** The includes that put a whole pillar file under a key. */
export function includesUnderKeys(tree: SaltTree): { readonly use: Use; readonly key: string }[] {
  return tree.paths
    .filter((path) => path.endsWith(".sls") && tree.roleOf(path) === "pillar")
    .flatMap((path) => includesOf(tree, path))
    .flatMap((use) => nestingKeysOf(use).map((key) => ({ use, key })));
}
