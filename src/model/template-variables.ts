import type { StateCall } from "../salt/call.ts";
import type { DataNode } from "./node.ts";
import type { SaltTree } from "./tree.ts";
import { unknown } from "./value.ts";

const GIVERS = ["context", "defaults"];

const keysOf = (lists: readonly DataNode[]): string[] =>
  lists.flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? []));

/** The variables that a call's templates read, and that only its `context`, or only its `defaults`, gives them. */
export function variablesOnlyFrom(
  call: StateCall,
  argument: string,
  { index }: SaltTree,
): { template: string; variable: string }[] {
  if (!GIVERS.includes(argument)) return [];
  return index.statesAt(call).flatMap((state) => {
    const kept = keysOf(GIVERS.flatMap((name) => (name === argument ? [] : state.args(name))));
    const lost = keysOf(state.args(argument)).filter(
      (name) => !kept.includes(name) && state.args(name).length === 0,
    );
    const sources = state.render.uses.filter(({ owner, via }) => owner === state && via === "source");
    return sources
      .flatMap((use) => index.filesOf(use).certain)
      .filter((template) => index.isRendered(template))
      .flatMap((template) => {
        const read = new Set<string>();
        index.rerender(index.loads.renderer.of(template), {
          given(name) {
            read.add(name);
            return unknown("context");
          },
        });
        return lost.filter((name) => read.has(name)).map((variable) => ({ template, variable }));
      });
  });
}
