import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import { yamlString } from "../edit/quote.ts";
import { entrySnippet } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import type { Edit } from "./edit.ts";

const anchorsByFile = new WeakMap<YamlTemplate, Map<string, YamlNode>>();

function anchorsIn(file: YamlTemplate): Map<string, YamlNode> {
  const anchors =
    anchorsByFile.get(file) ??
    new Map(
      file
        .roots(file.main, /&/)
        .flatMap((root) => root.descendants())
        .flatMap((node) =>
          node.sightings.flatMap(({ syntax }) => (syntax.anchor ? [[syntax.anchor, node]] : [])),
        ),
    );
  anchorsByFile.set(file, anchors);
  return anchors;
}

/** The node that spells out a node's value: itself, or the one that its alias names. */
function unaliased(node: YamlNode): YamlNode {
  return (node.scalar?.style === "alias" && anchorsIn(node.file).get(node.scalar.text)) || node;
}

/** The mappings that a node's value takes its entries from, through aliases and `<<`. The first wins. */
export function mergedMappings(node: YamlNode): YamlNode[] {
  const found = new Set<YamlNode>();
  const visit = (mapping: YamlNode): void => {
    if (found.has(mapping)) return;
    found.add(mapping);
    for (const merge of mapping.get("<<"))
      for (const source of merge.items.length > 0 ? merge.items : [merge]) visit(unaliased(source));
  };
  visit(unaliased(node));
  return [...found];
}

/** As `edit.addEntry`, for an entry that is meant to reach every alias of the mapping too. */
export function addSharedEntry(parent: YamlNode, key: string, value: string, beside = parent): Edit {
  const yaml = entrySnippet(yamlString(key), value, styleOf(parent.file), parent.kind === "item");
  const operation = { kind: "insert", parent: parent.id, anchor: beside.id, first: false, yaml } as const;
  return { path: parent.path, start: parent.start, operation };
}

/** A mapping's entries as lines at column 0, for a Jinja template. Absent if they would mean something else there. */
export function portableEntries(node: YamlNode): string | undefined {
  const mapping = unaliased(node);
  const isLinked = mapping
    .descendants()
    .some(
      (each) =>
        each.scalars.some(({ style }) => style === "alias") ||
        (each !== mapping && each.sightings[0].syntax.anchor),
    );
  const text = mapping.entries
    .map(({ source, column, inFlow }) =>
      source.replace(RegExp(`\\r?\\n {0,${column}}`, "g"), inFlow ? "\n  " : "\n"),
    )
    .map((entry) => `${entry.trimEnd()}\n`)
    .join("");
  return isLinked || /\{[{%#]/.test(text) ? undefined : text;
}
