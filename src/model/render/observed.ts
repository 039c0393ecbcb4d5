import { addTo, once } from "../../base/maps.ts";
import type { Span } from "../../jinja/ast.ts";
import type { SaltTree } from "../tree/tree.ts";
import { siteKey } from "../values/text.ts";
import { union, unknown, type Value } from "../values/value.ts";
import type { Render, Variant } from "./render.ts";

/** The renders that show each expression of a file: those that it takes part in or else its own, and one for each macro that they do not call. */
export function rendersShowing({ index }: SaltTree, path: string): Render[] {
  const taking = index.rendersOf(path);
  const own = index.loads.renderer.of(path);
  const renders = taking.length > 0 ? taking : [own];
  const isUncalled = (macro: { path: string; start: number }): boolean =>
    macro.path === path && renders.every(({ trace }) => !trace.macros.called.has(siteKey(macro)));
  const uncalled = [...own.trace.macros.defined.values()].filter(isUncalled);
  return [
    ...renders,
    ...uncalled.map(({ start }) => index.loads.renderer.render({ ...own.entry, macro: start })),
  ];
}

/** All that an expression may be. It is unknown for one that no render reaches. */
export type ValueOf = (expression: Span) => Value;

/** For the expressions of a file, over `rendersShowing` it. With `location`, as if the file stood there. */
export const valuesIn = (tree: SaltTree, path: string, location?: string): ValueOf =>
  observedIn(tree, path, () => rendersShowing(tree, path), location);

/** As `valuesIn`, with the templates that load the file. Once a value is asked for, it renders the whole tree. */
export const valuesInEveryRender = (tree: SaltTree, path: string): ValueOf =>
  observedIn(tree, path, () => tree.index.rendersWith(path));

function observedIn(
  tree: SaltTree,
  path: string,
  renders: () => readonly Render[],
  location?: string,
): ValueOf {
  const values = once(() => {
    const seen = new Map<string, Value[]>();
    const observe: Variant["observe"] = ({ start, end }, value, { file }) => {
      if (file.path === path) addTo(seen, `${start}:${end}`, value);
    };
    const locate = (each: string, old: string): string => (each === path ? (location ?? old) : old);
    for (const like of renders())
      tree.index.rerender(like, { observe, moved: { locate, like, isMadeAbsolute: () => false } });
    return seen;
  });
  return ({ start, end }) => {
    const value = union(...(values().get(`${start}:${end}`) ?? []));
    return value.length > 0 ? value : unknown("unseen");
  };
}
