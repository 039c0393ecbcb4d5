import { managesFiles } from "../../salt/signature.ts";
import { inheritsUnseen, mayBeGivenVariables } from "../references/purposes.ts";
import { mayBeAmended } from "../states/amendments.ts";
import { argumentsOf } from "../states/printed-lines.ts";
import type { State } from "../states/states.ts";
import { ALWAYS_GIVEN, CONTEXT_ARGUMENTS } from "../states/template-variables.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp, turnsOver } from "../values/collections.ts";
import { knownText, siteKey } from "../values/text.ts";
import { onlyText, unionOf, unknown, type Value } from "../values/value.ts";
import type { Render } from "./render.ts";

/** A render in which only the variables that Salt gives are defined. For a template, `state` gives it `names`. */
interface RenderWithKnownVariables {
  readonly render: Render;
  readonly state?: State;
  readonly names: readonly string[];
}

/** There is one for each way in which an entry is known to be rendered, and in which it could lack a variable. */
export function rendersWithKnownVariables(tree: SaltTree, open: Render): RenderWithKnownVariables[] {
  const { index } = tree;
  const { path, entry, trace } = open;
  if (inheritsUnseen(open) || trace.free.size + trace.unbound.length === 0) return [];
  if (path.endsWith(".sls")) {
    if (mayBeGivenVariables(tree, path)) return [];
    if (entry.kind === "states") return [{ render: open, names: [] }];
    const isKnownUse = entry.kind === "top" || entry.kind === "pillar" || index.runs.isNamed(path);
    return isKnownUse ? [{ render: index.rerender(open, { isClosed: true }), names: [] }] : [];
  }
  const found = new Map<string, RenderWithKnownVariables>();
  for (const { state, isJinja, isExact, mayBeSkipped } of index.fetchesOf(path)) {
    if (!isJinja || !isExact || mayBeSkipped || state.isDead || found.has(siteKey(state))) continue;
    const names = namesGivenBy(state);
    if (!names || (trace.unbound.length === 0 && [...trace.free].every((name) => names.includes(name))))
      continue;
    if (mayBeAmended(tree, state)) continue;
    const given = (name: string): Value => (names.includes(name) ? valueGivenBy(state, name) : []);
    found.set(siteKey(state), { render: index.rerender(open, { given, isClosed: true }), state, names });
  }
  return [...found.values()];
}

const contextsOf = (state: State): Value[] =>
  argumentsOf(state).flatMap((list) => (CONTEXT_ARGUMENTS.includes(list.name ?? "") ? [list.load()] : []));

/** The names that a state gives its template. Absent where its own arguments do not show them all. */
function namesGivenBy(state: State): string[] | undefined {
  if (!managesFiles(state.function) || state.inExtend) return undefined;
  const keys = contextsOf(state).flatMap((given) =>
    turnsOver(given, () => []).map(({ value }) => onlyText(value)),
  );
  const names = [...ALWAYS_GIVEN, ...keys, ...argumentsOf(state).map(({ name }) => name)];
  return names.every((name) => name !== undefined) ? [...new Set(names)] : undefined;
}

function valueGivenBy(state: State, name: string): Value {
  const values = unionOf(contextsOf(state).map((given) => lookUp(given, knownText(name)))).filter(
    ({ kind }) => kind !== "undefined",
  );
  return values.length > 0 && !ALWAYS_GIVEN.includes(name) ? values : unknown(`context ${name}`);
}
