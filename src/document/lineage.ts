import type { YamlNode } from "./node.ts";

/** Whether Jinja moves a node between levels: an argument in one branch and part of a value in another, say. */
export function changesLevel(node: YamlNode): boolean {
  const levelOf = ({ parents: [parent] }: YamlNode): number => (parent ? levelOf(parent) + 1 : 0);
  const { shifting } = node.file.layoutOf(node.body);
  return lineageOf(node).some(({ parents, isRoot, start }) =>
    isRoot
      ? parents.length > 0 || shifting.has(start)
      : parents.length > 1 && new Set(parents.map(levelOf)).size > 1,
  );
}

/** A node, and every node that holds it in some branch. */
export function lineageOf(node: YamlNode): YamlNode[] {
  const lineage = new Set([node]);
  for (const each of lineage) for (const parent of each.parents) lineage.add(parent);
  return [...lineage];
}
