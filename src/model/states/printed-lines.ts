import { addTo, closure, groupBy, memoized } from "../../base/maps.ts";
import type { YamlNode } from "../../document/node.ts";
import type { Render } from "../render/render.ts";
import type { TreeIndex } from "../tree-index.ts";
import type { DataNode } from "../values/node.ts";
import { type Site, siteKey } from "../values/text.ts";
import type { State } from "./states.ts";

/** A state that has a node, and the argument that has it there. */
export interface User {
  readonly state: State;
  readonly argument: string | undefined;
}

export const isInside = (site: Site, { path, start, end }: Site): boolean =>
  site.path === path && start <= site.start && site.start < end;

const isWritten = ({ kind, written }: DataNode): boolean =>
  kind !== "hole" && written.every(({ style }) => style !== "data");

/** The items that a macro, a fragment, an alias or the caller brings into one copy of a list. */
export function itemsBroughtInto(copy: DataNode, list: YamlNode): DataNode[] {
  const own = new Set([...list.children, ...list.scalars].map(siteKey));
  return copy.items.filter((item) => !own.has(siteKey(item)));
}

/** A node, and those that it is printed under. */
const ancestry = (node: DataNode): DataNode[] => [
  ...closure([node], ({ parent }) => (parent ? [parent] : [])),
];

/** What becomes of the lines of a file once macros, fragments and aliases have put them together. */
export class PrintedLines {
  readonly #index: TreeIndex;

  constructor(index: TreeIndex) {
    this.#index = index;
  }

  readonly #nodesIn = memoized(({ roots }: Render) => {
    const nodes = [...closure(roots, ({ nested }) => nested)];
    const byTag = new Map<string, DataNode[]>();
    const holders = new Map<DataNode, DataNode[]>();
    for (const node of nodes) for (const child of node.nested) addTo(holders, child, node);
    for (const node of nodes) for (const tag of node.printedBy) addTo(byTag, siteKey(tag), node);
    return {
      bySite: groupBy(nodes, siteKey),
      byTag,
      holders,
      continued: nodes.filter(({ continuedAt }) => continuedAt.length > 0),
    };
  });

  readonly #rendersOf = memoized((path: string) => this.#index.rendersOf(path));

  /** Each time that some render prints a node. */
  copiesOf(node: YamlNode): DataNode[] {
    return this.#rendersOf(node.path)
      .flatMap((render) => this.#nodesIn(render).bySite.get(siteKey(node)) ?? [])
      .filter(({ kind }) => kind === node.kind);
  }

  /** The nodes that a node is printed under, in each render and branch. */
  holdersOf(node: YamlNode): DataNode[] {
    return this.#rendersOf(node.path).flatMap((render) => {
      const { bySite, holders } = this.#nodesIn(render);
      return (
        bySite.get(siteKey(node))?.flatMap((copy) => (copy.kind === node.kind && holders.get(copy)) || []) ??
        []
      );
    });
  }

  /** The nodes at the top level of what a macro call or an include prints. Absent unless all of it is spelt out. */
  outputOf(hole: YamlNode): DataNode[] | undefined {
    const nodes = this.#rendersOf(hole.path).flatMap(
      (render) => this.#nodesIn(render).byTag.get(siteKey(hole)) ?? [],
    );
    const isOneTag = nodes.some(({ printedBy }) =>
      printedBy.some((tag) => isInside(tag, hole) && tag.end >= hole.end),
    );
    const isKnown = this.copiesOf(hole).length === 0 && nodes.every(isWritten);
    return isOneTag && isKnown ? nodes : undefined;
  }

  /** Whether a tag prints nodes into a node, and nothing outside it. */
  printsInto(hole: YamlNode, node: YamlNode): boolean {
    const isUnder = (each: DataNode): boolean =>
      ancestry(each).some((above) => siteKey(above) === siteKey(node));
    return this.outputOf(hole)?.every(isUnder) ?? false;
  }

  /** The places outside a node's own text that go on with it. */
  continuationsOf(node: YamlNode): Site[] {
    return this.copiesOf(node).flatMap(({ continuedAt }) =>
      continuedAt.filter((site) => !isInside(site, node)),
    );
  }

  /** The places in a node's own text that go on with something else, which a macro or fragment has opened. */
  intrusionsIn(node: YamlNode): Site[] {
    const above = new Set(this.copiesOf(node).flatMap(ancestry));
    const isRelated = (other: DataNode): boolean =>
      above.has(other) || ancestry(other).some((each) => siteKey(each) === siteKey(node));
    return this.#rendersOf(node.path)
      .flatMap((render) => this.#nodesIn(render).continued)
      .flatMap((other) =>
        other.continuedAt.filter(
          (site) => isInside(site, node) && site.start > node.start && !isRelated(other),
        ),
      );
  }

  /** The lines that go on with a node and are not valid YAML in their own file. */
  unreadAfter(node: YamlNode): Site[] {
    const isRead = (site: Site): boolean =>
      this.#rendersOf(node.path).some((render) => {
        const { bySite, byTag } = this.#nodesIn(render);
        return bySite.has(siteKey(site)) || byTag.has(siteKey(site));
      });
    return this.continuationsOf(node).filter((site) => !isRead(site));
  }

  /** Every state that has a node among its arguments, or inside one. */
  usersOf(node: Site): User[] {
    return this.#rendersOf(node.path).flatMap((render) => this.#usersIn(render).get(siteKey(node)) ?? []);
  }

  readonly #usersIn = memoized(({ states }: Render) => {
    const users = new Map<string, User[]>();
    for (const state of states) {
      for (const argument of argumentsOf(state)) {
        const inside = argument.name === "names" ? [argument, ...argument.items] : argument.descendants();
        for (const node of inside) addTo(users, siteKey(node), { state, argument: argument.name });
      }
    }
    return users;
  });
}

/** A state's arguments, and those of the entries of its `names`. */
export function argumentsOf(state: State): DataNode[] {
  return [
    ...state.args(),
    ...state.namesEntries.flatMap(({ items }) => items.flatMap(({ entries }) => entries)),
  ];
}
