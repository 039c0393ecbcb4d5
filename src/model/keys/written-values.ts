// One view of data, whether YAML or Jinja spells it out.
import { once } from "../../base/maps.ts";
import type { Body } from "../../document/context.ts";
import { covers } from "../../document/logic.ts";
import type { YamlNode } from "../../document/node.ts";
import type { Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { mergedMappings } from "../../salt/anchors.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { ANYTHING } from "../../salt/globs.ts";
import type { Pattern } from "../../salt/intent.ts";
import { topLevelHoles } from "../../salt/top-level-holes.ts";

export type Written =
  | { readonly syntax: "yaml"; readonly node: YamlNode }
  /** The top-level mapping of a file or a `load_yaml` block. */
  | { readonly syntax: "top"; readonly body: Body }
  | { readonly syntax: "jinja"; readonly value: Expression };

export interface WrittenValue {
  readonly path: string;
  readonly start: number;
  readonly written: Written;
  readonly parent: WrittenValue | undefined;
  /** Absent for an item of a list. */
  readonly key: Pattern | undefined;
  /** Its key as it is written, or its position in its list. */
  readonly label: string;
  /** `hidden`: Jinja or an alias gives the value. */
  readonly shape: "mapping" | "list" | "empty" | "scalar" | "hidden";
  /** Whether Jinja prints children that cannot be seen. */
  readonly hasHoles: boolean;
  /** Whether Jinja decides which position it has in its list. */
  readonly isUnplaced?: boolean;
  /** Whether another Jinja branch puts its lines under another key. */
  readonly isShared?: boolean;
  /** The keys that `<<` brings in. */
  readonly merged?: readonly string[];
  children(): readonly WrittenValue[];
}

function shapeOfNode(node: YamlNode): WrittenValue["shape"] {
  if (node.isMapping) return "mapping";
  if (node.items.length > 0 || node.flow) return "list";
  if (node.holes.length > 0) return "hidden";
  if (node.scalars.length === 0) return "empty";
  const mayBeMore = node.scalars.some(
    ({ style, pattern }) =>
      style === "alias" || (style === "plain" && pattern.length > 1 && pattern[0] === ""),
  );
  return mayBeMore ? "hidden" : "scalar";
}

function yamlChildren(nodes: readonly YamlNode[], parent: WrittenValue, owner?: YamlNode): WrittenValue[] {
  const firstUnsure = nodes.findIndex(({ kind, context }) => kind === "hole" || context !== owner?.context);
  return nodes.flatMap((node, index) =>
    node.kind === "hole" || node.name === "<<"
      ? []
      : yamlDatum(node, parent, index, firstUnsure >= 0 && index >= firstUnsure),
  );
}

export function yamlDatum(
  node: YamlNode,
  parent?: WrittenValue,
  index = 0,
  isUnplaced = false,
): WrittenValue {
  const shape = shapeOfNode(node);
  const datum: WrittenValue = {
    path: node.path,
    start: node.start,
    written: { syntax: "yaml", node },
    parent,
    key: node.key?.pattern,
    label: node.key?.text ?? String(index),
    shape,
    hasHoles:
      node.holes.length > 0 ||
      (shape === "mapping" && node.scalars.some(({ literal }) => literal === undefined)),
    isUnplaced,
    isShared: new Set(node.parents.map(({ key }) => key?.text)).size > 1,
    merged: mergedMappings(node)
      .filter((mapping) => mapping !== node)
      .flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? [])),
    children: once(() => yamlChildren(node.children, datum, node)),
  };
  return datum;
}

/** `skipped` is a key that holds no data, as pillar's `include`. */
export function topDatum(document: SaltDocument, body: Body, skipped?: string): WrittenValue {
  const roots = [...new Set(document.roots(body))];
  const datum: WrittenValue = {
    path: document.path,
    start: roots[0]?.start ?? body.start,
    written: { syntax: "top", body },
    parent: undefined,
    key: undefined,
    label: "",
    shape: roots.some(({ kind }) => kind === "item") ? "list" : "mapping",
    hasHoles: body.scope ? roots.some(({ kind }) => kind === "hole") : topLevelHoles(document).length > 0,
    children: once(() =>
      yamlChildren(
        roots.filter(({ name }) => skipped === undefined || name !== skipped),
        datum,
      ),
    ),
  };
  return datum;
}

const SHAPES: Partial<Record<Expression["type"], WrittenValue["shape"]>> = {
  Dict: "mapping",
  List: "list",
  Tuple: "list",
  Literal: "scalar",
};

export function jinjaDatum(
  document: SaltDocument,
  expression: Expression,
  parent?: WrittenValue,
  key?: Expression,
  index = 0,
): WrittenValue {
  const value = ungrouped(expression);
  const name = key?.type === "Literal" ? String(key.value) : undefined;
  const datum: WrittenValue = {
    path: document.path,
    start: (key ?? value).start,
    written: { syntax: "jinja", value },
    parent,
    key: key && (name === undefined ? ANYTHING : [name]),
    label: name ?? (key ? `{{ ${document.textOf(key)} }}` : String(index)),
    shape: SHAPES[value.type] ?? "hidden",
    hasHoles: false,
    children: once(() => {
      if (value.type === "Dict")
        return value.pairs.map((pair) => jinjaDatum(document, pair.value, datum, pair.key));
      const items = value.type === "List" || value.type === "Tuple" ? value.items : [];
      return items.map((item, at) => jinjaDatum(document, item, datum, undefined, at));
    }),
  };
  return datum;
}

/** It and what holds it, outermost first, without the root. */
export function lineOf(datum: WrittenValue): WrittenValue[] {
  return datum.parent ? [...lineOf(datum.parent), datum] : [];
}

export const nodesOf = (data: readonly WrittenValue[]): YamlNode[] =>
  data.flatMap(({ written }) => (written.syntax === "yaml" ? written.node : []));

/** Whether every render that has a mapping has one of these entries in it. */
export function isAlwaysThere({ written }: WrittenValue, entries: readonly WrittenValue[]): boolean {
  if (written.syntax === "jinja" || entries.length === 0) return entries.length > 0;
  return covers(nodesOf(entries), written.syntax === "yaml" ? written.node.context : written.body.context);
}
