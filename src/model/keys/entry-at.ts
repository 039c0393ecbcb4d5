import { closure } from "../../base/maps.ts";
import { formatOf } from "../tree/formats.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { rootsIn } from "./roots.ts";
import type { PathMatch } from "./search.ts";
import type { WrittenValue } from "./written-values.ts";

/** The entry of a YAML or Jinja mapping whose key starts at a place, and that mapping. */
export function entryAt(
  tree: SaltTree,
  { path, start }: Site,
): { spot: PathMatch; entry: WrittenValue } | undefined {
  const format = formatOf(tree, path) ?? { language: "yaml", jinja: true };
  for (const root of tree.tryDocument(path, (document) => rootsIn(tree, document, format)) ?? []) {
    const data = closure([root.datum], (datum) => datum.children().filter((child) => child.start <= start));
    const entry = [...data].find((datum) => datum.start === start && datum.key && datum.parent);
    if (entry?.parent)
      return { entry, spot: { root, holder: entry.parent, depth: 0, found: [entry], isOpen: false } };
  }
  return undefined;
}
