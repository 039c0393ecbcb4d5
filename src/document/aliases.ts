import { SourceError } from "../jinja/source.ts";
import type { YamlNode } from "./node.ts";
import type { YamlTemplate } from "./template.ts";

/** The most nodes that one value may have once its aliases are expanded. */
const MOST_EXPANDED_NODES = 1_000_000;
const ANCHOR = /&[\w-]+/g;
const ALIAS = /\*[\w-]+/g;

/** Throws on an alias bomb. Nothing here expands aliases, but Salt would. */
export function checkAliases(file: YamlTemplate): void {
  const anchors = new Set(file.source.match(ANCHOR));
  if (
    anchors.size < 2 ||
    new Set(file.source.match(ALIAS)?.filter((alias) => anchors.has(`&${alias.slice(1)}`))).size < 2
  )
    return;
  const sizes = new Map<string, number>();
  const measure = (node: YamlNode): number => {
    let size = 1;
    for (const scalar of node.scalars) if (scalar.style === "alias") size += sizes.get(scalar.text) ?? 0;
    for (const child of node.children) size += measure(child);
    if (size > MOST_EXPANDED_NODES + file.source.length) {
      const message = "YAML aliases expand to more than a million nodes here; nest fewer of them";
      throw new SourceError(message, node.start, "alias-bomb");
    }
    const { anchor } = node.occurrences[0].syntax;
    if (anchor) sizes.set(anchor, size);
    return size;
  };
  file.roots(file.main, /[&*]/).forEach(measure);
}

/** The first anchor on these nodes that an alias uses: a change there would reach the alias too. */
export function usedAnchor(nodes: readonly YamlNode[]): string | undefined {
  for (const node of nodes) {
    for (const { syntax } of node.occurrences) {
      if (syntax.anchor && node.file.source.match(ALIAS)?.includes(`*${syntax.anchor}`)) return syntax.anchor;
    }
  }
  return undefined;
}
