import { defineTransform, labelOf } from "salt-codemod/internal";
import { argOption, checkOptions, selectorFrom, selectorOptions, valueOption } from "../common/options.ts";
import { leakOf, leavesToBase, warnOfOverrides } from "./extended.ts";
import { hiddenArgumentNotes, refusesData, refusesTemplatedKey } from "./hidden.ts";
import { followsItsCall, refusesIdleName } from "./names.ts";
import { argumentItems, checkPosition, positioned, positionOptions } from "./position.ts";

export default defineTransform({
  name: "set-arg",
  summary: "Give an argument one value, adding it where it is missing",
  isCheckedAfter: true,
  description:
    "Where only some Jinja branches have the argument, it is taken out of them and written once for all.",
  example: {
    command: "salt-codemod apply set-arg --function pkg.installed --arg refresh --value False",
    before: "nginx:\n  pkg.installed:\n    - refresh: True  # slow\n",
    after: "nginx:\n  pkg.installed:\n    - refresh: False  # slow\n",
  },
  limits: [
    "It refuses an argument that Jinja gives from data, such as pillar, and `name` beside `names`.",
    "It refuses a value that a macro or fragment starts and its caller goes on with.",
    "A change that `use` would carry to a state that is not selected needs `--unsafe`.",
  ],
  options: { ...selectorOptions, arg: argOption, value: valueOption, ...positionOptions },
  check(options) {
    checkOptions(options);
    checkPosition(options);
  },
  select: (options) => selectorFrom(options),
  file(document, context) {
    const { arg, value } = context.options;
    for (const call of document.selected) {
      if (followsItsCall(call, arg) || (!call.has(arg) && leavesToBase(call, arg, context))) continue;
      if ([refusesTemplatedKey, refusesData, refusesIdleName].some((refuses) => refuses(call, arg, context)))
        continue;
      warnOfOverrides(call, arg, ["extend"], context);
      const existing = call.args(arg);
      const edits = call.alwaysHas(arg)
        ? existing.filter((argument) => !argument.is(value)).map((argument) => argument.setValue(value))
        : [
            positioned(
              call.addArg(arg, value),
              argumentItems(call).filter((item) => item.get(arg).length === 0),
              context.options,
            ),
            ...existing.map((argument) => argument.remove()),
          ];

      context.change(`set ${arg} of ${labelOf(call)}`, edits, {
        notes: hiddenArgumentNotes(call, arg),
        unsafe: leakOf(call, arg, context),
      });
    }
  },
});
