import { defineTransform, labelOf } from "salt-codemod/internal";
import { warnOfOverrides } from "./extended.ts";

import { refusesToUncover } from "./names.ts";
import { argOption, checkOptions, selectorFrom, selectorOptions } from "./options.ts";

export default defineTransform({
  name: "remove-arg",
  summary: "Remove an argument from every branch",
  description:
    "Jinja blocks that held nothing else go with it, but `set` and `do` statements stay. A list that empties becomes `[]`.",
  example: {
    command: "salt-codemod apply remove-arg --function 'cmd.*' --arg cwd",
    before:
      "build:\n  cmd.run:\n    - name: make\n    {%- if src %}\n    - cwd: {{ src }}\n    {%- endif %}\n",
    after: "build:\n  cmd.run:\n    - name: make\n",
  },
  limits: ["It refuses where the list would be empty in some branches and not in others."],
  options: { ...selectorOptions, arg: argOption },
  check: checkOptions,
  select: (options) => selectorFrom(options, options.arg),
  file(document, context) {
    const {
      options: { arg },
      change,
      refuse,
    } = context;
    for (const call of document.selected) {
      if (call.parent && !document.selected.includes(call.parent) && refusesToUncover(call, arg, { refuse }))
        continue;
      warnOfOverrides(call, arg, ["extend", "use"], context);
      const edits = call.args(arg).map((argument) => argument.remove());
      change(`remove ${arg} from ${labelOf(call)}`, edits);
    }
  },
});
