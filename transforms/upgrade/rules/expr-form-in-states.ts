import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { callsLegacy, MODULE_STATES, newStyleCalls, takesTarget } from "../module-calls.ts";
import { renameArgument } from "../renaming.ts";
import { retarget, retargeted } from "../targeting.ts";

export default defineTransform({
  name: "expr-form-in-states",
  summary: "Turn expr_form into tgt_type in orchestration and module states",
  description:
    "`expr_form` became `tgt_type`, and went in 2019.2. `salt.state` and `salt.function` ignore it, and " +
    "take the target for a glob. This rule renames it there, and in `module` states that call `mine.get`, " +
    "`publish` or `saltutil.cmd`. Unless the value is `glob`, it warns that other minions will match.",
  example: {
    command: "salt-codemod apply expr-form-in-states",
    before: "deploy:\n  salt.state:\n    - tgt: role:web\n    - expr_form: grain\n",
    after: "deploy:\n  salt.state:\n    - tgt: role:web\n    - tgt_type: grain\n",
  },
  since: "2019.2",
  select: { function: `{salt,module,salt.state,salt.function,${MODULE_STATES}}`, whole: true },
  prefilter: prefilter.key("expr_form"),
  file(document, context) {
    for (const call of document.selected) {
      if (
        call.module === "salt" ||
        call.args("expr_form").some((old) => callsLegacy(old, takesTarget, context))
      )
        renameArgument(call, { from: "expr_form", to: "tgt_type", effect: retargeted }, context);
      for (const inner of newStyleCalls(call).filter(({ name }) => takesTarget(name.split(":")[0])))
        retarget(inner.node, labelOf(call), context, (made) => inner.own(made));
    }
  },
});
