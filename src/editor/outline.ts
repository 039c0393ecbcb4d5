import { groupBy } from "../base/maps.ts";
import type { YamlNode } from "../document/node.ts";
import type { Span } from "../jinja/ast.ts";
import { walkNodes } from "../jinja/walk.ts";
import type { SaltTree } from "../model/tree/tree.ts";

export interface OutlineItem extends Span {
  readonly kind: "state" | "function" | "key" | "macro" | "variable";
  readonly name: string;
  readonly children: readonly OutlineItem[];
}

/** A file's states or keys, and its macros and variables. */
export function outlineOf(tree: SaltTree, path: string): OutlineItem[] {
  const items = tree.tryDocument(path, (document) => {
    const found: OutlineItem[] = [];
    walkNodes(document.template.body, (node) => {
      const { start, end } = node;
      if (node.type === "Set" && node.target.type === "Name")
        found.push({ kind: "variable", name: node.target.name, start, end, children: [] });
      if (node.type === "Scope" && node.name)
        found.push({
          kind: node.tag.name === "macro" ? "macro" : "variable",
          name: node.name,
          start,
          end,
          children: [],
        });
      return node.type !== "Scope";
    });
    if (!/\.(?:sls|ya?ml)$/.test(path)) return found;
    if (!tree.holdsStates(path)) return [...found, ...keysOf(document.roots())];
    for (const [holder, calls] of groupBy(document.calls, ({ node }) =>
      node.key === undefined || node.isRoot ? node : node.parents[0],
    )) {
      const children = calls.map(
        ({ function: name, node: { start, end } }): OutlineItem => ({
          kind: "function",
          name,
          start,
          end,
          children: [],
        }),
      );
      if (holder?.key)
        found.push({
          kind: "state",
          name: holder.key.text,
          start: holder.start,
          end: Math.max(holder.end, ...children.map(({ end }) => end)),
          children,
        });
    }
    return found;
  });
  return (items ?? []).filter(({ name }) => name.trim() !== "").sort((a, b) => a.start - b.start);
}

const keysOf = (nodes: readonly YamlNode[]): OutlineItem[] =>
  nodes.flatMap(({ key, start, end, entries }): OutlineItem[] =>
    key?.text.trim() ? [{ kind: "key", name: key.text, start, end, children: keysOf(entries) }] : [],
  );
