import { defineTransform, labelOf } from "salt-codemod/internal";
import { leavesToBase, warnOfOverrides } from "./extended.ts";
import { hiddenArgumentNotes, refusesBlurred } from "./hidden.ts";
import { followsItsCall } from "./names.ts";
import { argOption, checkOptions, selectorFrom, selectorOptions, valueOption } from "./options.ts";

export default defineTransform({
  name: "set-arg",
  summary: "Give an argument one value, adding it where it is missing",
  description:
    "Where only some Jinja branches have the argument, it is taken out of them and written once for all.",
  example: {
    command: "salt-codemod apply set-arg --function pkg.installed --arg refresh --value False",
    before: "nginx:\n  pkg.installed:\n    - refresh: True  # slow\n",
    after: "nginx:\n  pkg.installed:\n    - refresh: False  # slow\n",
  },
  options: { ...selectorOptions, arg: argOption, value: valueOption },
  check: checkOptions,
  select: (options) => selectorFrom(options),
  file(document, context) {
    const { arg, value } = context.options;
    for (const call of document.selected) {
      if (followsItsCall(call, arg) || leavesToBase(call, context) || refusesBlurred(call, arg, context))
        continue;
      warnOfOverrides(call, arg, ["extend"], context);
      const existing = call.args(arg);
      const edits = call.alwaysHas(arg)
        ? existing.filter((argument) => !argument.is(value)).map((argument) => argument.setValue(value))
        : [call.addArg(arg, value), ...existing.map((argument) => argument.remove())];

      context.change(`set ${arg} of ${labelOf(call)}`, edits, { notes: hiddenArgumentNotes(call, arg) });
    }
  },
});
