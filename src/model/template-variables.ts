import { memoized } from "../base/maps.ts";
import type { StateCall } from "../salt/call.ts";
import { overlap } from "../salt/globs.ts";
import { turnsOver } from "./collections.ts";
import type { DataNode } from "./node.ts";
import { perTree } from "./per-tree.ts";
import { argumentsOf } from "./printed-lines.ts";
import { mayBeGivenVariables } from "./purposes.ts";
import type { Render } from "./render.ts";
import { labelsOf } from "./state-index.ts";
import type { State } from "./states.ts";
import { patternOf } from "./text.ts";
import type { SaltTree } from "./tree.ts";
import { onlyText, unknown, type Value } from "./value.ts";

const GIVERS = ["context", "defaults"];

const keysOf = (lists: readonly DataNode[]): string[] =>
  lists.flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? []));

/** The variables that a call's templates read, and that only its `context`, or only its `defaults`, gives them. */
export function variablesOnlyFrom(
  call: StateCall,
  argument: string,
  tree: SaltTree,
): { template: string; variable: string }[] {
  const { index } = tree;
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

/** Whether a state may have arguments that are not among its own: hidden ones, or those of a `use` or an `extend`. */
export function mayBeAmended({ index }: SaltTree, state: State): boolean {
  if (state.hiddenArguments.length > 0 || state.args("use").length > 0 || !state.render.isWhole) return true;
  const amending = [...index.states.usesVia("extend"), ...index.states.usesVia("use_in")];
  return amending.some(
    ({ name, module }) =>
      (!module || module === state.module) &&
      labelsOf(state).some(({ text }) => overlap(patternOf(name), patternOf(text))),
  );
}

/** Whether a state's templates may read one of its arguments, as those of `file.managed` can. */
export function templatesMayRead(tree: SaltTree, state: State, name: string): boolean {
  if (state.args("template").length === 0) return false;
  const sources = state.render.uses.filter(({ owner, via }) => owner === state && via === "source");
  const templates = sources.flatMap((use) => tree.index.filesOf(use).certain);
  return templates.some((path) => freeNamesOf(tree)(path).has(name));
}

/** The functions whose templates are known to get `context` and `defaults`, these names, and nothing but other arguments. */
const RENDERING = /^file\.(?:managed|recurse)$/;
const ALWAYS_GIVEN = ["name", "source", "user", "group", "mode", "attrs"];

/** The names that a state gives its template. Absent where they cannot all be seen. */
function namesGivenBy(tree: SaltTree, state: State): string[] | undefined {
  if (!RENDERING.test(state.function ?? "") || state.inExtend || mayBeAmended(tree, state)) return undefined;
  const all = argumentsOf(state);
  if (all.some(({ name = "" }) => name.endsWith("clude_pat") || name === "maxdepth")) return undefined;
  const givers = all.filter(({ name = "" }) => GIVERS.includes(name));
  const keys = givers.flatMap((list) => turnsOver(list.load(), () => []).map(({ value }) => onlyText(value)));
  const names = [...ALWAYS_GIVEN, ...keys, ...all.map(({ name }) => name)];
  return names.every((name) => name !== undefined) ? [...new Set(names)].sort() : undefined;
}

/** A render in which only the variables that Salt gives are defined. For a template, `state` gives it `names`. */
interface ClosedRender {
  readonly render: Render;
  readonly state?: State;
  readonly names: readonly string[];
}

/** There is one for each way in which an entry is known to be rendered, and in which it could lack a variable. */
export function closedRenders(tree: SaltTree, open: Render): ClosedRender[] {
  const { index } = tree;
  const { path, entry, trace } = open;
  if (path.endsWith(".sls")) {
    if (mayBeGivenVariables(tree, path)) return [];
    if (entry.kind === "states") return [{ render: open, names: [] }];
    const isKnownUse = entry.kind === "top" || entry.kind === "pillar" || index.runs.isNamed(path);
    return isKnownUse && (trace.free.size > 0 || trace.unbound.length > 0)
      ? [{ render: index.rerender(open, { isClosed: true }), names: [] }]
      : [];
  }
  const found = new Map<string, ClosedRender>();
  for (const { state, isJinja, isExact } of trace.free.size > 0 || trace.unbound.length > 0
    ? index.fetchesOf(path)
    : []) {
    const names = isJinja && isExact && !state.isDead ? namesGivenBy(tree, state) : undefined;
    if (!names || found.has(names.join())) continue;
    if (trace.unbound.length === 0 && [...trace.free].every((name) => names.includes(name))) continue;
    const given = (name: string): Value => (names.includes(name) ? unknown(`context ${name}`) : []);
    found.set(names.join(), { render: index.rerender(open, { given, isClosed: true }), state, names });
  }
  return [...found.values()];
}
