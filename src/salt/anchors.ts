import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import { yamlString } from "../edit/quote.ts";
import { entrySnippet } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import type { Edit } from "./edit.ts";

interface Links {
  /** The node that has each anchor. */
  readonly anchors: ReadonlyMap<string, YamlNode>;
  /** From such a node to those whose value is an alias of it. */
  readonly aliases: ReadonlyMap<YamlNode, ReadonlySet<YamlNode>>;
}

function linksIn(file: YamlTemplate): Links {
  const anchors = new Map<string, YamlNode>();
  const aliases = new Map<YamlNode, Set<YamlNode>>();
  const nodes = file.source.includes("&") ? file.roots(file.main, /[&*]/) : [];
  const all = nodes.flatMap((root) => root.descendants());
  for (const node of all)
    for (const { syntax } of node.occurrences) if (syntax.anchor) anchors.set(syntax.anchor, node);
  for (const node of all) {
    for (const { style, text } of node.scalars) {
      const named = style === "alias" && anchors.get(text);
      if (named) aliases.set(named, (aliases.get(named) ?? new Set<YamlNode>()).add(node));
    }
  }
  return { anchors, aliases };
}

/** The nodes whose value is an alias of this one's. */
export function aliasesOf(node: YamlNode): YamlNode[] {
  return [...(node.file.remembered(linksIn).aliases.get(node) ?? [])];
}

/** The node that spells out a node's value: itself, or the one that its alias names. */
export function unaliased(node: YamlNode): YamlNode {
  return (
    (node.scalar?.style === "alias" && node.file.remembered(linksIn).anchors.get(node.scalar.text)) || node
  );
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
        (each !== mapping && each.occurrences[0].syntax.anchor),
    );
  const text = mapping.entries
    .map(({ source, column, inFlow }) =>
      source.replace(RegExp(`\\r?\\n {0,${column}}`, "g"), inFlow ? "\n  " : "\n"),
    )
    .map((entry) => `${entry.trimEnd()}\n`)
    .join("");
  return isLinked || /\{[{%#]/.test(text) ? undefined : text;
}
