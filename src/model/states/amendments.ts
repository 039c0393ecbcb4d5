// What other states and declarations may do to a state before Salt runs it.

import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import type { Site } from "../values/text.ts";
import { requisitesOf } from "./requisites-of.ts";
import { couldBeMeantBy } from "./state-index.ts";
import type { State } from "./states.ts";
import { excludersOf } from "./sure-targets.ts";

/** Whether a state may have arguments that are not among its own: hidden ones, or those of a `use` or an `extend`. */
export function mayBeAmended(tree: SaltTree, state: State): boolean {
  return (
    state.hiddenArguments.length > 0 ||
    state.args("use").length > 0 ||
    !state.render.isWhole ||
    tree.index.states.amending(state).length > 0
  );
}

/** Whether a state may be excluded, or get another function or another value for an argument from an `extend`. */
export function mayBeOverridden(tree: SaltTree, state: State, argument?: string): boolean {
  const overrides = ({ owner }: Use): boolean =>
    owner?.inExtend === true &&
    (argument === undefined
      ? (owner.function ?? state.function) !== state.function
      : owner.args(argument).length > 0);
  return excludersOf(tree).has(state) || tree.index.states.amending(state).some(overrides);
}

/** One thing that an `extend` or an `exclude` does to a state. */
export interface Amendment {
  /** The ID under `extend`, or the item of `exclude`. */
  readonly at: Site;
  readonly state: State;
  /** Whether it is under an `if` or a loop that may skip it. */
  readonly isConditional: boolean;
  readonly kind: "argument" | "function" | "exclude";
  /** The argument or the function. Absent where Jinja prints it. */
  readonly name?: string | undefined;
  /** Where the argument is a requisite, one of its items. */
  readonly requisite?: Use;
}

/** The states that a reference means or, if none is certain, those that it could. */
export function statesMeantBy({ index }: SaltTree, use: Use): State[] {
  const { certain, possible } = index.definitionsOf(use);
  const meant = certain.length > 0 ? certain : possible.filter((state) => couldBeMeantBy(state, use));
  return meant.filter(({ inExtend, isDead }) => !inExtend && !isDead);
}

/** What a state under `extend` changes. Another module that it adds to the ID is a state of its own, and changes none. */
export function amendmentsBy(tree: SaltTree, giver: State): Amendment[] {
  const { id: at, module, render } = giver;
  if (!giver.inExtend || giver.isDead || !at) return [];
  const states = render.uses
    .filter(({ owner, via }) => owner === giver && via === "extend")
    .flatMap((use) => statesMeantBy(tree, use))
    .filter((state) => (module ?? state.module) === (state.module ?? module));
  return [...new Set(states)].flatMap((state): Amendment[] => {
    const isAlone = tree.index.states.amending(state).every(({ owner }) => owner === giver);
    const given = giver
      .args()
      .filter(({ name, isDead }) => !isDead && name !== undefined && !isRequisiteKeyword(name))
      .filter((argument) => !(isAlone && hasAlready(state, argument)));
    const hasFunction = (giver.function ?? state.function) !== state.function;
    const isConditional = giver.context.fork !== undefined;
    const argument = { at, state, isConditional, kind: "argument" } as const;
    return [
      ...(hasFunction ? [{ ...argument, kind: "function", name: giver.function } as const] : []),
      ...given.map(({ name }) => ({ ...argument, name })),
      ...requisitesOf(giver).flatMap((requisite) =>
        requisite.isDead ? [] : { ...argument, name: requisite.via, requisite },
      ),
      ...(giver.hiddenArguments.length > 0 ? [argument] : []),
    ];
  });
}

/** Whether a state always has an argument, with the same scalar written in the same way. */
function hasAlready(state: State, argument: DataNode): boolean {
  const spellingOf = ({ scalars: [only, other], children }: DataNode): string | undefined =>
    only?.known !== undefined && !only.printed && !other && children.length === 0
      ? `${only.style} ${only.known}`
      : undefined;
  const { name = "" } = argument;
  const spelling = spellingOf(argument);
  return (
    spelling !== undefined &&
    state.alwaysHas(name) &&
    state.args(name).every((own) => spellingOf(own) === spelling)
  );
}

/** What the `extend` and the `exclude` of an SLS do to states. */
export function amendmentsIn(tree: SaltTree, { states, uses }: Render): Amendment[] {
  return [
    ...states.flatMap((state) => amendmentsBy(tree, state)),
    ...uses
      .filter(({ via, isDead }) => via === "exclude" && !isDead)
      .flatMap((use) =>
        statesMeantBy(tree, use).map(
          (state): Amendment => ({
            at: use.at,
            state,
            isConditional: use.node?.context.fork !== undefined,
            kind: "exclude",
          }),
        ),
      ),
  ];
}

/** Whether an amendment is missed once it is gone: its state stays and, for a requisite, so does one that it names. */
export function isMissed(
  tree: SaltTree,
  { state, requisite }: Amendment,
  stays: (state: State) => boolean,
): boolean {
  const named = requisite ? statesMeantBy(tree, requisite) : [];
  return stays(state) && (named.length === 0 || named.some(stays));
}
