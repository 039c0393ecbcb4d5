import { addTo } from "../../base/maps.ts";
import type { Body } from "../../document/context.ts";
import { canCoexist } from "../../document/logic.ts";
import type { Render } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { type Site, siteKey } from "../values/text.ts";
import { rootsOf } from "../values/value.ts";
import type { State } from "./states.ts";

/** Where a node stands among the arguments of a state, or of an entry of its `names`. */
export interface ArgumentPath {
  /** Absent where Jinja prints it. */
  readonly module: string | undefined;
  readonly argument: string;
  /** How many keys down from the argument's it is. In `require: [pkg: a]`, `pkg` has 1. */
  readonly depth: number;
}

/** A node as it is written, or as it is printed. */
interface Node<T> {
  readonly kind: string;
  readonly name: string | undefined;
  readonly children: readonly T[];
}

/** Each node of these arguments, with the argument that holds it. */
export function positionsUnder<T extends Node<T>>(
  args: readonly T[],
  module: string | undefined,
): { node: T; holder: T; position: ArgumentPath }[] {
  return args.flatMap((outer) => {
    const found = new Map([[outer, { holder: outer, depth: 0 }]]);
    for (const [node, { holder, depth }] of found) {
      for (const child of node.children.filter((each) => !found.has(each))) {
        const below = depth + Number(child.kind === "entry");
        const isOwnArgument = holder === outer && outer.name === "names" && below === 2;
        found.set(child, isOwnArgument ? { holder: child, depth: 0 } : { holder, depth: below });
      }
    }
    return [...found].map(([node, { holder, depth }]) => ({
      node,
      holder,
      position: { module, argument: holder.name ?? "", depth },
    }));
  });
}

interface Printing {
  readonly state: State;
  readonly position: ArgumentPath;
  /** The names of the other arguments in the same list. */
  neighbours(): string[];
}

/** Each time that a key or a value of a file ends up in the arguments of a state, by its start. */
export function positionsIn(path: string, { index }: SaltTree): Map<number, Printing[]> {
  const found = new Map<number, Printing[]>();
  for (const state of index.rendersOf(path).flatMap(({ states }) => states)) {
    const args = state.args();
    for (const { node, holder, position } of positionsUnder(args, state.module)) {
      const neighbours = (): string[] =>
        (args.includes(holder)
          ? args
          : (holder.parent?.parent?.items.flatMap(({ entries }) => entries) ?? [])
        )
          .filter((other) => other !== holder && canCoexist(other.context, holder.context))
          .flatMap(({ name }) => name ?? []);
      for (const at of [...(node.key ? [node.key] : []), ...node.scalars])
        if (at.path === path && at.style !== "data") addTo(found, at.start, { state, position, neighbours });
    }
  }
  return found;
}

/** The values of arguments that only Jinja makes fit `accept`, in the renders of the files that match a prefilter. */
export function computedArguments(
  tree: SaltTree,
  prefilter: RegExp,
  accept: (text: string, position: ArgumentPath) => boolean,
): NameValue[] {
  const renders = new Set(tree.search(prefilter).flatMap((path) => tree.index.rendersOf(path)));
  return [...renders]
    .flatMap(({ states }) => states)
    .flatMap((state) => positionsUnder(state.args(), state.module))
    .flatMap(({ node, position }) =>
      node.scalars.filter(
        ({ source, texts }) => !accept(source, position) && texts.some(({ text }) => accept(text, position)),
      ),
    );
}

/** A place that takes some lines of a macro, a block or a fragment as text or as data, and not as parts of states. */
export function usedAsData(at: Site, { scope }: Body, { index }: SaltTree): Site | undefined {
  if (!scope && !index.prefilters.isNamedInJinja(at.path)) return undefined;
  const holds = (roots: readonly DataNode[]): boolean =>
    roots
      .flatMap((root) => root.descendants())
      .some(({ path, start, end }) => path === at.path && start <= at.start && at.start < end);
  const runs = ({ trace }: Render): boolean =>
    scope?.tag.name !== "macro" || trace.macros.called.has(siteKey({ path: at.path, start: scope.start }));
  for (const render of index.rendersWith(at.path).filter(({ entry }) => entry.macro === undefined)) {
    if (!runs(render)) continue;
    if (render.entry.kind !== "states") return { path: render.path, start: 0, end: 0 };
    const load = render.trace.loads.find(({ isText, files }) => isText && files.includes(at.path));
    // The lines of a `set` block are data only if they are loaded, or are not printed among the states.
    const data = render.trace.parts
      .flatMap(({ data, loaded }) => (holds(render.roots) ? loaded.flatMap(rootsOf) : data))
      .find((root) => holds([root]));
    const text = render.roots
      .flatMap((root) => root.descendants())
      .flatMap(({ written }) => written.filter(({ printed }) => !printed))
      .find(({ parts = [] }) =>
        parts.some(({ value }) => value.some((shape) => shape.kind === "yaml" && holds(shape.roots))),
      );
    const place = load?.at ?? data ?? text;
    if (place) return place;
  }
  return undefined;
}
