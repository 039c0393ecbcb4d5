import { addTo, type Expression, once, type Span, type TreeIndex, type Value } from "salt-codemod/internal";

/** All that an expression may be. It is empty for one that no render reaches. */
export type ValueOf = (expression: Expression) => Value;

const keyOf = ({ start, end }: Span): string => `${start}:${end}`;

/** The values of one file's expressions. Nothing is rendered until one is asked for. */
export function valuesIn(path: string, index: TreeIndex): ValueOf {
  const values = once(() => {
    const found = new Map<string, Value[]>();
    for (const render of index.rendersWith(path)) {
      index.rerender(render, {
        observe(expression, value, { file }) {
          if (file.path === path) addTo(found, keyOf(expression), value);
        },
      });
    }
    return found;
  });
  return (expression) => values().get(keyOf(expression))?.flat() ?? [];
}
