import { memoized } from "../../base/maps.ts";
import type { Span } from "../../jinja/ast.ts";
import { spansOver } from "../../jinja/source.ts";
import type { StateCall } from "../../salt/call.ts";
import { searchableText } from "../../salt/files.ts";
import type { Render } from "../render/render.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isWithin, type Site } from "../values/text.ts";

/** A block that is blank, or whose first line is a top-level key. */
const STARTS_AT_MARGIN = /^\{%[^%]*%\}\s*(?:\{%[-+]?\s*endblock|(?<=\n)[\w/"'])/;

/** A template that extends a call's file, if the call has a `block`, in which that may give it other lines. */
export function blockFillerOf(
  tree: SaltTree,
  { document, node, path, start }: StateCall,
): string | undefined {
  const end = document.sectionAt(start)?.limit ?? node.end;
  const tags = spansOver(document.template.tags, { start: node.start, end }).filter(
    ({ name }) => name === "block",
  );
  if (tags.length === 0) return undefined;
  const startsAnew = ({ trace }: Render, tag: Span): boolean =>
    tag.start >= node.end &&
    trace.overridden.some(
      ({ by, ...block }) =>
        block.path === path &&
        block.start === tag.start &&
        STARTS_AT_MARGIN.test(tree.read(by.path).slice(by.start, by.end)),
    );
  return tree.index.loads
    .slsLoadersOf(path)
    .filter((render) => !tags.every((tag) => startsAnew(render, tag)))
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

/** The `block` that a template prints in the place of the one around a site. */
export const overriderOf = (tree: SaltTree, site: Site): Site | undefined =>
  overriddenIn(tree)(site.path).find((block) => isWithin(site, block))?.by;
