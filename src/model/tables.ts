// Look-ups across a whole tree, from what each render puts under a key.
import { addTo, memoized, NONE, once } from "../base/maps.ts";
import type { Queries } from "../base/queries.ts";
import type { Render } from "./render/render.ts";

export interface Table<Item> {
  /** In the order of the renders. */
  get(key: string): readonly Item[];
  has(key: string): boolean;
  keys(): Iterable<string>;
}

type Fill<Item> = (render: Render, add: (key: string, item: Item) => void) => void;

/** Makes a table, which is filled when it is first asked. */
export type Tables = <Item>(name: string, fill: Fill<Item>) => Table<Item>;

function filled<Item>(renders: readonly Render[], fill: Fill<Item>): Map<string, Item[]> {
  const rows = new Map<string, Item[]>();
  const add = (key: string, item: Item): void => addTo(rows, key, item);
  for (const render of renders) fill(render, add);
  return rows;
}

export const tablesOver =
  (renders: () => readonly Render[]): Tables =>
  (_, fill) => {
    const rows = once(() => filled(renders(), fill));
    return {
      get: (key) => rows().get(key) ?? NONE,
      has: (key) => rows().has(key),
      keys: () => rows().keys(),
    };
  };

/** As `tablesOver`, for the files' own renders. If each file's keys are kept, a look-up renders only those that have its key. */
export function tablesOfFiles(
  queries: Queries,
  paths: () => readonly string[],
  renderOf: (path: string) => Render,
): Tables {
  if (!queries.areCached) return tablesOver(() => paths().map(renderOf));
  return (name, fill) => {
    const rowsAt = memoized((path: string) => filled([renderOf(path)], fill));
    const keysOf = queries.define(`${name} keys`, (path) => [...rowsAt(path).keys()]);
    const pathsByKey = once(() => {
      const byKey = new Map<string, string[]>();
      for (const path of paths()) for (const key of keysOf(path)) addTo(byKey, key, path);
      return byKey;
    });
    const pathsWith = queries.define(name, (key) => pathsByKey().get(key) ?? NONE);
    return {
      get: memoized((key: string) => pathsWith(key).flatMap((path) => rowsAt(path).get(key) ?? [])),
      has: (key) => pathsWith(key).length > 0,
      keys: () => pathsByKey().keys(),
    };
  };
}

export const rowsOf = <Item>(table: Table<Item>): Item[] =>
  [...table.keys()].flatMap((key) => table.get(key));
