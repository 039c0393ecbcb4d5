import { addTo } from "../base/maps.ts";
import type { Span } from "../jinja/ast.ts";
import type { Render, Variant } from "./render.ts";
import { siteKey } from "./text.ts";
import type { SaltTree } from "./tree.ts";
import { union, unknown, type Value } from "./value.ts";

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

/** What each expression of a file may be, over all those renders. With `location`, as if the file stood there. */
export function valuesIn(tree: SaltTree, path: string, location?: string): (expression: Span) => Value {
  const seen = new Map<string, Value[]>();
  const observe: Variant["observe"] = ({ start, end }, value, { file }) => {
    if (file.path === path) addTo(seen, `${start}:${end}`, value);
  };
  const locate = (each: string, old: string): string => (each === path ? (location ?? old) : old);
  for (const like of rendersShowing(tree, path))
    tree.index.rerender(like, { observe, moved: { locate, like, isMadeAbsolute: () => false } });
  return ({ start, end }) => {
    const value = union(...(seen.get(`${start}:${end}`) ?? []));
    return value.length > 0 ? value : unknown("unseen");
  };
}
