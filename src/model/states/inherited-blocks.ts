import { memoized } from "../../base/maps.ts";
import { spansOver } from "../../jinja/source.ts";
import type { StateCall } from "../../salt/call.ts";
import { searchableText } from "../../salt/files.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isWithin, type Site } from "../values/text.ts";

/** A template that extends a call's file, if the call has a `block`, in which that may give it other lines. */
export function blockFillerOf(
  { index }: SaltTree,
  { document, node, path, start }: StateCall,
): string | undefined {
  const end = document.sectionAt(start)?.limit ?? node.end;
  if (!spansOver(document.template.tags, { start: node.start, end }).some(({ name }) => name === "block"))
    return undefined;
  return index.loads
    .slsLoadersOf(path)
    .flatMap(({ trace }) => trace.loads)
    .find(({ tag, files }) => tag === "extends" && files.includes(path))?.at.path;
}

const overriddenIn = perTree((tree) =>
  memoized((path: string) =>
    /\{%[-+]?\s*block\s/.test(searchableText(tree, path))
      ? tree.index.rendersWith(path).flatMap(({ trace }) => trace.overridden)
      : [],
  ),
);

/** A template that prints its own `block` in the place of the one around a site. */
export const overriderOf = (tree: SaltTree, site: Site): string | undefined =>
  overriddenIn(tree)(site.path).find((block) => isWithin(site, block))?.by;
