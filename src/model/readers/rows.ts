import type { YamlNode } from "../../document/node.ts";
import type { Span, Template } from "../../jinja/ast.ts";
import { walkExpression } from "../../jinja/walk.ts";
import type { SaltTree } from "../tree/tree.ts";

/** A key and its value, in a mapping of YAML or of Jinja. It may be a row of a table such as `grains.filter_by` takes. */
export interface Row extends Span {
  readonly key: string;
  /** All the keys of its mapping. */
  readonly siblings: readonly string[];
}

export function rowsIn(tree: SaltTree, path: string, template: Template | undefined): Row[] {
  const rows: Row[] = [];
  const addMapping = (entries: readonly Omit<Row, "siblings">[]): void => {
    const siblings = entries.map(({ key }) => key);
    for (const entry of entries) rows.push({ ...entry, siblings });
  };
  const addNodes = (nodes: readonly YamlNode[]): void =>
    addMapping(
      nodes.flatMap(({ name, start, end }) => (name === undefined ? [] : { key: name, start, end })),
    );
  tree.tryDocument(path, (document) => {
    for (const roots of document.outline.bodies.map((body) => document.roots(body))) {
      addNodes(roots);
      for (const node of roots.flatMap((root) => root.descendants())) addNodes(node.entries);
    }
  });
  for (const root of template?.tags.flatMap(({ expressions }) => expressions) ?? [])
    walkExpression(root, (each) => {
      if (each.type === "Dict")
        addMapping(
          each.pairs.flatMap(({ key, value }) =>
            key.type === "Literal" ? { key: String(key.value), start: key.start, end: value.end } : [],
          ),
        );
    });
  return rows;
}
