import { defineTransform, prefilter, type State } from "salt-codemod/internal";
import { calledBy, callsLegacy, MODULE_STATES } from "../module-calls.ts";
import { renameArgument } from "../renaming.ts";

const isMineSend = (name: string | undefined): boolean => name === "mine.send";

export default defineTransform({
  name: "mine-send-func",
  summary: "Give mine.send its function as m_name",
  description:
    "`mine.send` renamed `func` to `name` in 3000, so a legacy `module.run` that gives it `func` fails for a missing `m_name`.",
  example: {
    command: "salt-codemod apply mine-send-func",
    before: "mine.send:\n  module.run:\n    - func: network.ip_addrs\n",
    after: "mine.send:\n  module.run:\n    - m_name: network.ip_addrs\n",
  },
  limits: ["It edits only the legacy style."],
  since: "3000",
  select: { function: `{module,${MODULE_STATES}}`, arg: "func", whole: true },
  prefilter: prefilter.key("func"),
  file(document, context) {
    const suits = (state: State): boolean => calledBy(state, context.tree).every(isMineSend);
    for (const call of document.selected) {
      if (call.args("func").some((old) => callsLegacy(old, isMineSend, context)))
        renameArgument(call, { from: "func", to: "m_name", suits }, context);
    }
  },
});
