import { defineTransform, labelOf, variablesOnlyFrom } from "salt-codemod/internal";
import { argOption, checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { leakOf, warnOfOverrides } from "./extended.ts";
import { refusesData } from "./hidden.ts";
import { refusesToUncover } from "./names.ts";

export default defineTransform({
  name: "remove-arg",
  summary: "Remove an argument from every branch",
  isCheckedAfter: true,
  description:
    "Jinja blocks that held nothing else go with it, but `set` and `do` statements stay. A list that empties becomes `[]`.",
  example: {
    command: "salt-codemod apply remove-arg --function 'cmd.*' --arg cwd",
    before:
      "build:\n  cmd.run:\n    - name: make\n    {%- if src %}\n    - cwd: {{ src }}\n    {%- endif %}\n",
    after: "build:\n  cmd.run:\n    - name: make\n",
  },
  limits: [
    "It refuses where the list would be empty in some branches and not in others.",
    "It refuses an argument that Jinja also gives from data, or that a macro or fragment starts and its caller goes on with.",
    "It warns where a template reads a variable that only the removed `context` or `defaults` gave it.",
    "A change that `use` would carry to a state that is not selected needs `--unsafe`.",
  ],
  options: { ...selectorOptions, arg: argOption },
  check: checkOptions,
  select: (options) => selectorFrom(options, options.arg),
  file(document, context) {
    const {
      options: { arg },
      tree,
      change,
      refuse,
    } = context;
    for (const call of document.selected) {
      if (call.parent && !document.selected.includes(call.parent) && refusesToUncover(call, arg, { refuse }))
        continue;
      if (refusesData(call, arg, context)) continue;
      warnOfOverrides(call, arg, ["extend", "use", "base"], context);
      const edits = call.args(arg).map((argument) => argument.remove());
      const notes = variablesOnlyFrom(call, arg, tree).map(({ template, variable }) => ({
        at: call,
        severity: "warning" as const,
        code: "unbound-name",
        message: `${template} reads \`${variable}\`, which ${labelOf(call)} no longer gives it`,
      }));
      change(`remove ${arg} from ${labelOf(call)}`, edits, { notes, unsafe: leakOf(call, arg, context) });
    }
  },
});
