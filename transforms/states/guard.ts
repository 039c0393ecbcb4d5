import {
  armsTo,
  type Context,
  defineTransform,
  isUnderCondition,
  labelOf,
  namesIn,
  parseExpression,
  type SaltTree,
  type State,
  type StateCall,
  scalarAt,
  type Use,
  variableDiffering,
  variableDifferingAround,
} from "salt-codemod/internal";
import { checkCondition } from "../arguments/position.ts";
import { checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { lossesWith } from "./gates.ts";
import { type Candidate, candidatesAmong } from "./guarding/candidates.ts";
import { decide } from "./guarding/decide.ts";
import { Consequences } from "./guarding/objections.ts";
import { mentionOf, warnOfHiddenRequisites } from "./hidden.ts";
import { listOf } from "./pieces.ts";

/** Whether a variable of the condition gets another value inside the blocks around a call. */
function isSetAgain({ document, name: { context, start } }: StateCall, condition: string): boolean {
  const within = { start: armsTo(context)[0]?.fork.branch.start ?? start, end: start };
  return namesIn(parseExpression(condition)).some((name) =>
    document.bindings.writersOf(name, within).some(({ type }) => type !== "For"),
  );
}

/** The arms that lead to a reference. A render has none for a test that the tree decides, so those written around it count too. */
function contextsOf(tree: SaltTree, { node, owner, path, start }: Use): Context[] {
  const written = tree.tryDocument(path, (document) => scalarAt(document, start)?.scalar.context);
  return [node?.context, owner?.context, written].filter((context) => context !== undefined);
}

/** A variable that differs between a state's new guard and each guard in the same words that a reference has or gets. */
function differing(
  tree: SaltTree,
  condition: string,
  state: State,
  use: Use,
  isGuardedToo: boolean,
): string | undefined {
  const { owner, render } = use;
  const test = parseExpression(condition);
  const names = [
    ...contextsOf(tree, use)
      .filter((context) => isUnderCondition(context, condition))
      .map((context) => variableDifferingAround(tree, test, state, { render, context })),
    ...(owner && isGuardedToo ? [variableDiffering(tree, test, state, owner)] : []),
  ];
  return names.includes(undefined) ? undefined : names[0];
}

export default defineTransform({
  name: "guard",
  summary: "Wrap states in a Jinja condition",
  description: `Neighbours share one block, with their comments. Where only some functions of an ID are selected, only those are wrapped.
A state that is under the condition already is left alone.

It refuses, and names the place, where a state that vanishes would break something:

- a requisite or an \`extend\` names it, unless that is under the same condition, or is guarded with it;
- it holds a YAML anchor that another state uses, or a \`set\` or \`do\` that matters later;
- its SLS is required, and could be left with no state.`,
  example: {
    command: `salt-codemod apply guard --id 'apt-*' --if "grains.os_family == 'Debian'"`,
    before:
      "apt-utils:\n  pkg.installed: []\n\napt-file:\n  pkg.installed: []\n\ncurl:\n  pkg.installed: []\n",
    after:
      "{% if grains.os_family == 'Debian' %}\napt-utils:\n  pkg.installed: []\n\napt-file:\n  pkg.installed: []\n{% endif %}\n\ncurl:\n  pkg.installed: []\n",
  },
  limits: [
    "Conditions are compared by their words, though spacing, quotes and `a['b']` for `a.b` do not count. One that only implies the other does not count as the same.",
    "Where the words agree, each variable must come from the same import, or be set in the same way. Otherwise the guard needs `--unsafe`.",
    "The variables that the condition reads must be defined where the state is, in every Jinja branch. No import is added.",
    "An `extend` gets no guard of its own.",
  ],
  options: {
    ...selectorOptions,
    if: {
      type: "string",
      required: true,
      placeholder: "CONDITION",
      description: "A Jinja expression, without `{% if %}`",
    },
  },
  check(options) {
    checkOptions(options);
    checkCondition(options.if);
  },
  select: (options) => selectorFrom(options),
  scan(document, { options, tree, isTarget, isIgnored, info, refuse }): Candidate[] {
    if (!isTarget(document.path)) return [];
    const condition = options.if.trim();
    const unguarded = new Map<StateCall, string>();
    for (const call of document.selected) {
      if (call.parent) {
        if (!document.selected.includes(call.parent))
          refuse(call, "names-differ", `${labelOf(call)} is one of several \`names\`. Guard it by hand`);
      } else if (isUnderCondition(call.name.context, condition) && !isSetAgain(call, condition))
        info(call, "already-guarded", `${labelOf(call)} is under that condition already`);
      else if (call.inExtend)
        info(call, "extends", `${labelOf(call)} extends a state, so it gets no guard of its own`);
      else if (isIgnored(call))
        info(call, "ignored", `did not guard ${labelOf(call)}: an ignore comment covers it`);
      else unguarded.set(call, condition);
    }
    return candidatesAmong(unguarded, document, tree, "neighbours");
  },
  plan(candidates, context) {
    if (candidates.length === 0) return;
    const { index } = context;
    const statesOf = (some: readonly Candidate[]) =>
      some.flatMap(({ calls }) => calls.flatMap((call) => index.states.at(call)));
    warnOfHiddenRequisites(context, mentionOf(statesOf(candidates)));
    const { dependents } = new Consequences(index, candidates, {
      isGuarded: (use, condition) =>
        contextsOf(context.tree, use).some((each) => isUnderCondition(each, condition)),
      differing: (...args) => differing(context.tree, context.options.if, ...args),
      objectionsTo: () => [],
    });
    decide(candidates, dependents, context, (members) => ({
      description: `guard ${listOf(members)}`,
      notes: lossesWith(context.tree, statesOf(members)),
      isFreeform: true,
    }));
  },
});
