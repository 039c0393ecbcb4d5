import {
  addTo,
  type Expression,
  once,
  type Render,
  type Span,
  type TreeIndex,
  type Value,
} from "salt-codemod/internal";

/** All that an expression may be. It is empty for one that no render reaches. */
export type ValueOf = (expression: Expression) => Value;

const keyOf = ({ start, end }: Span): string => `${start}:${end}`;

/** Every render that runs a file's Jinja: those of SLS files, of templates, and of macros that nothing calls. */
export function rendersRunning(path: string, index: TreeIndex): Render[] {
  return index.renders.filter(({ trace }) => trace.files.has(path));
}

/** The values of one file's expressions. Nothing is rendered until one is asked for. */
export function valuesIn(path: string, index: TreeIndex): ValueOf {
  const values = once(() => {
    const found = new Map<string, Value[]>();
    for (const render of rendersRunning(path, index)) {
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
