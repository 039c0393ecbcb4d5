import { defineTransform, labelOf } from "salt-codemod/internal";
import { argOption, checkOptions, selectorFrom, selectorOptions, valueOption } from "../common/options.ts";
import { keepsInherited, leakOf, leavesToBase } from "./extended.ts";
import { givenByData, hiddenArgumentNotes, warnOfSomeBranches } from "./hidden.ts";
import { followsItsCall, refusesIdleName } from "./names.ts";
import {
  argumentItems,
  checkCondition,
  checkPosition,
  conditional,
  positioned,
  positionOptions,
} from "./position.ts";

export default defineTransform({
  name: "add-arg",
  summary: "Add an argument to the calls that lack it",
  isCheckedAfter: true,
  description:
    "The argument goes after the last one, outside any Jinja block around that one, so every branch gets it.",
  example: {
    command: "salt-codemod apply add-arg --function file.managed --arg makedirs --value True",
    before: "/etc/motd:\n  file.managed:\n    - source: salt://motd\n",
    after: "/etc/motd:\n  file.managed:\n    - source: salt://motd\n    - makedirs: True\n",
  },
  limits: [
    "A call that has the argument is left alone, with a warning if only some branches have it.",
    "So is one that gets it from a macro, a fragment, an alias or `use`, and an `extend` of a state that sets it.",
    "Where the caller of a macro or fragment goes on with the last argument, the new one goes first.",
    "A change that `use` would carry to a state that is not selected needs `--unsafe`.",
  ],
  options: {
    ...selectorOptions,
    arg: argOption,
    value: valueOption,
    ...positionOptions,
    if: {
      type: "string",
      placeholder: "CONDITION",
      description: "Write the argument inside this Jinja `if`",
    },
  },
  check(options) {
    checkOptions(options);
    checkPosition(options);
    if (options.if !== undefined) checkCondition(options.if);
  },
  select: (options) => selectorFrom(options),
  file(document, context) {
    const { arg, value, if: condition } = context.options;
    for (const call of document.selected) {
      if (followsItsCall(call, arg) || call.parent?.has(arg)) continue;
      const fromData = givenByData(call, arg, context);
      if (call.has(arg)) {
        if (call.alwaysHas(arg))
          context.info(call, "already-set", `${labelOf(call)} has \`${arg}\` already; set-arg replaces it`);
        const isAsAsked = call
          .args(arg)
          .every(({ conditions }) => conditions.at(-1) === `if ${condition?.trim()}`);
        if (!isAsAsked) warnOfSomeBranches(call, arg, context);
      } else if (fromData) {
        context.warn(
          call,
          "set-by-data",
          `${fromData}, so it was left alone. Give the data a default if some minions lack it`,
        );
      } else if (
        !keepsInherited(call, arg, context) &&
        !leavesToBase(call, arg, context) &&
        !refusesIdleName(call, arg, context)
      ) {
        const made = positioned(call.addArg(arg, value), argumentItems(call), context.options);
        context.change(
          `add ${arg} to ${labelOf(call)}`,
          condition === undefined ? made : conditional(made, call, condition),
          {
            notes: hiddenArgumentNotes(call, arg),
            unsafe: leakOf(call, arg, context),
          },
        );
      }
    }
  },
});
