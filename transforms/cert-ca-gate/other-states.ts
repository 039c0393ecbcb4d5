import {
  type DataNode,
  isKnown,
  isTrue,
  labelsOf,
  overlap,
  type PartialString,
  patternOf,
  prefilter,
  type Render,
  type SaltTree,
  type State,
  type StateCall,
  type StateIndex,
  saysSomething,
  type Use,
} from "salt-codemod/internal";
import { Obstacle } from "./obstacle.ts";

/** Arguments, other than `timeout`, that Salt also applies to the `onlyif` command. */
export const LEAKING = ["cwd", "root", "runas", "env", "prepend_path", "umask", "success_retcodes", "shell"];

/** The files whose states can bear on a certificate. */
const RELATED = prefilter.any(prefilter.text("x509"), prefilter.key("ca_server", "use", "use_in", "extend"));

/** Why another state would make the gate misfire, if one would. */
export function hazardFromOthers(call: StateCall, { index }: SaltTree): Obstacle | undefined {
  // Only the whole tree's index has the states of a macro that nothing calls.
  const near = index.statesNear(RELATED);
  const states = near.at(call).length > 0 ? near : index.states;
  for (const state of states.at(call)) {
    const hazard = inheritanceHazard(state, states) ?? keyHazard(state, states);
    if (hazard) return hazard;
  }
  return undefined;
}

/** Text that is all Jinja could be anything, so it counts only within its own render. */
function isLikely(text: PartialString, render: Render, state: State): boolean {
  const fits = (label: PartialString): boolean =>
    saysSomething(label) && overlap(patternOf(text), patternOf(label));
  return (
    render === state.render || (saysSomething(text) && labelsOf(state).some((label) => fits(label.text)))
  );
}

/** The states that a reference certainly names, or else those that it is likely to. */
function namedBy(use: Use, states: StateIndex): readonly State[] {
  const answer = states.definitionsOf(use);
  return answer.certain.length > 0
    ? answer.certain
    : answer.possible.filter((state) => isLikely(use.name, use.render, state));
}

const textsOf = (node: DataNode): PartialString[] => node.scalars.flatMap(({ texts }) => texts);
const has = (state: State, name: string): boolean => state.args(name).length > 0;

function inheritanceHazard(state: State, states: StateIndex): Obstacle | undefined {
  const incoming = (via: string): Use[] =>
    states
      .usesVia(via)
      .filter(({ owner, module = state.module }) => owner !== state && module === state.module)
      .filter((use) => namedBy(use, states).includes(state));
  const keywordOf = ({ owner, via, at }: Use): DataNode | typeof at => owner?.args(via)[0] ?? at;

  const [[useIn], [use]] = [state.args("use_in"), incoming("use")];
  const heir = useIn ?? (use && keywordOf(use));
  if (heir)
    return new Obstacle(
      heir,
      "used",
      `through this \`${useIn ? "use_in" : "use"}\` another state would inherit the gate, with the wrong path. Copy the arguments instead`,
    );

  const excluded = (state.alwaysHas("cmd_opts_exclude") ? state.args("cmd_opts_exclude") : []).map((list) =>
    [list, ...list.items.filter(({ context }) => context === list.context)]
      .flatMap(textsOf)
      .map(({ text }) => text),
  );
  const leaks = LEAKING.filter(
    (name) => excluded.length === 0 || !excluded.every((list) => list.includes(name)),
  );
  const touchesGate = (other: State): boolean =>
    other.hiddenArguments.length > 0 || ["onlyif", ...leaks].some((name) => has(other, name));
  const touchesPath = (other: State): boolean =>
    ["name", "names", "ca_server", "use"].some((name) => has(other, name));
  const extension = incoming("extend")
    .flatMap(({ owner }) => owner ?? [])
    .find((other) => touchesGate(other) || touchesPath(other));
  if (extension)
    return new Obstacle(
      extension,
      "extended",
      "this `extend` changes its path, its CA or its `onlyif`. Move those arguments into the state",
    );

  const isRisky = (sources: readonly State[]): boolean => sources.length === 0 || sources.some(touchesGate);
  const own = has(state, "use")
    ? state.render.uses.filter(({ owner, via }) => owner === state && via === "use")
    : [];
  const inherited =
    incoming("use_in").find(({ owner }) => owner && touchesGate(owner)) ??
    own.find((each) => each.kind !== "state" || isRisky(namedBy(each, states)));
  return (
    inherited &&
    new Obstacle(
      keywordOf(inherited),
      "used",
      `through this \`${inherited.via}\` it may inherit an \`onlyif\`, or arguments that reach the probe. Copy the arguments instead`,
    )
  );
}

/** The states that manage a certificate's key: those that certainly do, or else those that are likely to. */
function keysOf(state: State, states: StateIndex): State[] {
  const isKey = (other: State): boolean => other.function === "x509.private_key_managed";
  return [...state.args("private_key"), ...state.args("public_key")].flatMap(textsOf).flatMap((path) => {
    const answer = states.labelled(path);
    const certain = answer.certain.filter(isKey);
    return certain.length > 0
      ? certain
      : answer.possible.filter((other) => isKey(other) && isLikely(path, state.render, other));
  });
}

/** A key that rotates on every run would no longer match a certificate that is skipped. */
function keyHazard(state: State, states: StateIndex): Obstacle | undefined {
  const rotation = (has(state, "prereq_in") ? [] : keysOf(state, states))
    .filter((key) => !has(key, "prereq"))
    .flatMap((key) => key.args("new"))
    .find((node) => !node.isDead && textsOf(node).some((value) => !isKnown(value) || isTrue(value.text)));
  return (
    rotation &&
    new Obstacle(
      rotation,
      "key-rotates",
      "its key has `new: True` and no `prereq`, so the key would be replaced while the certificate is skipped. Add a `prereq` on the certificate",
    )
  );
}
