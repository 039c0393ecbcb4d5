import { defineTransform, labelOf } from "salt-codemod/internal";
import { keepsInherited, leavesToBase } from "./extended.ts";
import { hiddenArgumentNotes, warnOfSomeBranches } from "./hidden.ts";
import { followsItsCall } from "./names.ts";
import { argOption, checkOptions, selectorFrom, selectorOptions, valueOption } from "./options.ts";

export default defineTransform({
  name: "add-arg",
  summary: "Add an argument to the calls that lack it",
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
  ],
  options: { ...selectorOptions, arg: argOption, value: valueOption },
  check: checkOptions,
  select: (options) => selectorFrom(options),
  file(document, context) {
    const { arg, value } = context.options;
    for (const call of document.selected) {
      if (followsItsCall(call, arg) || call.parent?.has(arg)) continue;
      if (call.has(arg)) {
        if (call.alwaysHas(arg))
          context.info(call, "already-set", `${labelOf(call)} has \`${arg}\` already; set-arg replaces it`);
        warnOfSomeBranches(call, arg, context);
      } else if (!keepsInherited(call, arg, context) && !leavesToBase(call, context)) {
        context.change(`add ${arg} to ${labelOf(call)}`, call.addArg(arg, value), {
          notes: hiddenArgumentNotes(call, arg),
        });
      }
    }
  },
});
