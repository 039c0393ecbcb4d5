import { memoized } from "../../base/maps.ts";
import type { StateCall } from "../../salt/call.ts";
import { searchableText } from "../../salt/files.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { unknown } from "../values/value.ts";
import type { State } from "./states.ts";

export const CONTEXT_ARGUMENTS = ["context", "defaults"];
/** What `file.managed` and `file.recurse` give every template. */
export const ALWAYS_GIVEN = ["name", "source", "user", "group", "mode", "attrs"];

const keysOf = (lists: readonly DataNode[]): string[] =>
  lists.flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? []));

/** The variables that a call's templates read, and that only its `context`, or only its `defaults`, gives them. */
export function variablesOnlyFrom(
  call: StateCall,
  argument: string,
  tree: SaltTree,
): { template: string; variable: string }[] {
  const { index } = tree;
  if (!CONTEXT_ARGUMENTS.includes(argument)) return [];
  return index.statesAt(call).flatMap((state) => {
    const kept = keysOf(CONTEXT_ARGUMENTS.flatMap((name) => (name === argument ? [] : state.args(name))));
    const lost = keysOf(state.args(argument)).filter(
      (name) => !kept.includes(name) && state.args(name).length === 0,
    );
    const sources = state.render.uses.filter(({ owner, via }) => owner === state && via === "source");
    return sources
      .flatMap((use) => index.filesOf(use).certain)
      .filter((template) => index.isRendered(template))
      .flatMap((template) => {
        const read = freeNamesOf(tree)(template);
        return lost.filter((name) => read.has(name)).map((variable) => ({ template, variable }));
      });
  });
}

/** The names that a template, with all that it loads, takes from outside. */
const freeNamesOf = perTree(({ index }) =>
  memoized((template: string): ReadonlySet<string> => {
    const read = new Set<string>();
    index.rerender(index.loads.renderer.of(template), {
      given(name) {
        read.add(name);
        return unknown("context");
      },
    });
    return read;
  }),
);

/** Whether a state's templates may read one of its arguments, as those of `file.managed` can. */
export function templatesMayRead(tree: SaltTree, state: State, name: string): boolean {
  const languages = state.args("template").flatMap(({ scalars }) => scalars);
  if (languages.length === 0) return false;
  if (state.args("contents").some(({ scalars }) => scalars.some(({ source }) => source.includes(name))))
    return true;
  const sources = state.render.uses.filter(({ owner, via }) => owner === state && via === "source");
  const answers = sources.map((use) => tree.index.filesOf(use));
  const paths = answers.flatMap(({ certain, possible }) => [...certain, ...possible]);
  if (paths.length === 0) return state.args("source").length + state.args("contents_pillar").length > 0;
  return paths.some((path) =>
    languages.every(({ known }) => known === "jinja")
      ? freeNamesOf(tree)(path).has(name)
      : searchableText(tree, path).includes(name),
  );
}
