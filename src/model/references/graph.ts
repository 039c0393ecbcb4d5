// Includes and requisites, as nodes and edges to draw.

import { stronglyConnected } from "../../base/graphs.ts";
import { closure, groupBy } from "../../base/maps.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import { slsUsesIn } from "../occurrences/sls-occurrences.ts";
import { extendedBy, RunOrder } from "../runs/order.ts";
import type { State } from "../states/states.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown } from "../values/text.ts";
import type { Use } from "./uses.ts";

export interface GraphNode {
  readonly key: string;
  readonly label: string;
  /** The SLS or top file that it is, or is in. It is absent for a name that the tree does not have. */
  readonly path: string | undefined;
  /** For a state, the name of its SLS. */
  readonly group?: string;
}

export interface GraphEdge {
  readonly from: GraphNode;
  readonly to: GraphNode;
  /** A requisite's keyword. */
  readonly label?: string;
  /** The edges of cycles that meet have one number. */
  readonly cycle: number | undefined;
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

function fileNode(tree: SaltTree, path: string): GraphNode {
  const isTop = tree.index.loads.renderer.of(path).entry.kind === "top";
  return { key: path, label: (isTop ? undefined : tree.slsNameOf(path)) ?? path, path };
}

function stateNode(tree: SaltTree, { render: { path }, id, module }: State): GraphNode {
  const label = `${module ?? "?"}: ${id?.known ?? id?.source}`;
  return { key: `${path}\0${label}`, label, path, group: tree.slsNameOf(path) ?? path };
}

/** What a reference names, where the tree has no such thing. */
function outsideNode(tree: SaltTree, use: Use): GraphNode {
  const { kind, via, module, name, at } = use;
  const [known = name.text] = kind === "sls" ? tree.index.slsNames.namesOf(use).slice(-1) : [];
  const type = kind === "sls" && isRequisiteKeyword(via) ? "sls" : module;
  const label = `${type ? `${type}: ` : ""}${isKnown({ ...name, text: known }) ? known : at.source}`;
  return { key: `\0${label}`, label, path: undefined };
}

/** Gives the number of the cycle that an edge lies on, if it lies on one. */
function cyclesOf<Node>(
  nodes: Iterable<Node>,
  next: (node: Node) => readonly Node[],
): (from: Node, to: Node) => number | undefined {
  const numbers = new Map(
    stronglyConnected(nodes, next).flatMap((members, number) =>
      members.map((node) => [node, number] as const),
    ),
  );
  return (from, to) => (numbers.get(from) === numbers.get(to) ? numbers.get(from) : undefined);
}

/** Each node and edge once, in the order of their keys. */
function graphOf(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): Graph {
  const distinct = <T>(items: readonly T[], keyOf: (item: T) => string): T[] =>
    [...new Map(items.map((item) => [keyOf(item), item]))]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, item]) => item);
  // Of the copies that a loop makes of an edge, one on a cycle wins.
  const marked = [...edges, ...edges.filter(({ cycle }) => cycle !== undefined)];
  return {
    nodes: distinct([...nodes, ...edges.flatMap(({ from, to }) => [from, to])], ({ key }) => key),
    edges: distinct(marked, ({ from, to, label }) => `${from.key}\0\0${to.key}\0\0${label}`),
  };
}

/** Leaves out a reference's unknown texts, where it has others that are known. */
const isTelling = ({ name, at }: Use): boolean => isKnown(name) || !at.texts.some(isKnown);

/** Which top files and SLS files bring in which. With `around`, only what those files bring in, and what brings them in. */
export function includeGraph(
  tree: SaltTree,
  inPillar: boolean,
  accept: (path: string) => boolean,
  around?: readonly string[],
): Graph {
  const { index } = tree;
  const links = slsUsesIn(tree, inPillar)
    .filter((use) => ["include", "top"].includes(use.via))
    .filter((use) => use.render.entry.macro === undefined && isTelling(use))
    .flatMap((use) => {
      const files = index.filesOf(use).certain.map((path) => fileNode(tree, path));
      const from = fileNode(tree, use.render.path);
      return (files.length > 0 ? files : [outsideNode(tree, use)]).map((to) => ({ from, to }));
    });
  const [out, into] = [groupBy(links, ({ from }) => from.key), groupBy(links, ({ to }) => to.key)];
  const included = (key: string): string[] => out.get(key)?.map(({ to }) => to.key) ?? [];
  const cycleOf = cyclesOf(out.keys(), included);
  const below = around && closure(around, included);
  const above = around && closure(around, (key) => into.get(key)?.map(({ from }) => from.key));
  const isOurs = (path: string): boolean =>
    path.endsWith(".sls") &&
    (tree.pillarRootOf(path) !== undefined) === inPillar &&
    index.loads.isEntry(path);
  return graphOf(
    (around ?? tree.paths.filter((path) => accept(path) && isOurs(path))).map((path) => fileNode(tree, path)),
    links
      .filter(({ from, to }) => accept(from.key) && (!around || below?.has(from.key) || above?.has(to.key)))
      .map((link) => ({ ...link, cycle: cycleOf(link.from.key, link.to.key) })),
  );
}

/** Which states name which in a requisite. With `around`, only those with an end in these files, and their cycles. */
export function requisiteGraph(
  tree: SaltTree,
  accept: (path: string) => boolean,
  around?: readonly string[],
): Graph {
  const { index } = tree;
  const uses = index.renders
    .flatMap((render) => (render.entry.macro === undefined ? render.uses : []))
    .filter((use) => isRequisiteKeyword(use.via) && isTelling(use));
  const order = new RunOrder(tree, () => uses);
  const cycleOf = cyclesOf(order.steps(), (step) => order.waitsFrom(step).map(({ awaited }) => awaited));
  const edges = uses.flatMap((use): GraphEdge[] => {
    const { owner, kind, via: label } = use;
    if (!owner) return [];
    const cycles = new Map<State | string, number>();
    for (const { waiting, awaited, target } of order.waitsOf(use)) {
      const cycle = cycleOf(waiting, awaited);
      if (cycle !== undefined) cycles.set(kind === "sls" ? kind : target, cycle);
    }
    const targets =
      kind === "sls"
        ? index.filesOf(use).certain.map((path) => {
            const node = fileNode(tree, path);
            return {
              to: { ...node, label: `sls: ${node.label}`, group: node.label },
              cycle: cycles.get(kind),
            };
          })
        : index
            .definitionsOf(use)
            .certain.flatMap((state) =>
              drawnAs(tree, state).map((each) => ({ to: stateNode(tree, each), cycle: cycles.get(state) })),
            );
    const ends = targets.length > 0 ? targets : [{ to: outsideNode(tree, use), cycle: undefined }];
    return drawnAs(tree, owner).flatMap((own) =>
      ends.map((end) => ({ from: stateNode(tree, own), label, ...end })),
    );
  });
  const isNear = ({ path = "" }: GraphNode): boolean => around?.includes(path) ?? true;
  const isChosen = ({ from, to }: GraphEdge): boolean =>
    accept(from.path ?? "") && (isNear(from) || isNear(to));
  const cycles = new Set(edges.flatMap((edge) => (isChosen(edge) ? (edge.cycle ?? []) : [])));
  return graphOf(
    [],
    edges.filter((edge) => isChosen(edge) || cycles.has(edge.cycle ?? -1)),
  );
}

/** A state under `extend` is drawn as the one that it adds to, if the tree has that. */
function drawnAs(tree: SaltTree, state: State): readonly State[] {
  const bases = state.inExtend ? extendedBy(tree, state) : [];
  return bases.length > 0 ? bases : [state];
}
