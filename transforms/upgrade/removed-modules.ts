import { clue, defineTransform, type StateCall, type TransformContext } from "salt-codemod/transform";
import { leftSalt, warnIfGone } from "./left-salt.ts";
import { legacyFunction, newStyleCalls } from "./module-calls.ts";

const GONE_FUNCTION = clue.word(...leftSalt("modules"), ...leftSalt("runners"));
const MENTION = clue.any(
  clue.call(...leftSalt("states")),
  clue.all(clue.call("module", "salt.runner"), GONE_FUNCTION),
);

export default defineTransform({
  name: "removed-modules",
  summary: "Report states whose modules left Salt in 3008",
  description:
    "Most of Salt's modules moved to extensions in 3008. This rule warns of each state that needs one: as " +
    "its own module, or through `module.run` or `salt.runner`. It is quiet about modules that the tree " +
    "supplies in `_states`, `_modules` or `_runners`. The list comes from comparing the installed releases, with `scripts/salt-data.py`.",
  limits: [
    "It cannot see which extensions are installed.",
    "It does not report a module that stays and loses a provider, such as `pkg` on Alpine.",
  ],
  since: "3008",
  mentions: MENTION,
  file(document, context) {
    for (const call of document.callsMentioning(MENTION)) check(call, context);
  },
});

function check(call: StateCall, context: Pick<TransformContext, "tree" | "warn">): void {
  if (!call.inExtend) warnIfGone(call, "states", call.module, context);
  if (call.function === "salt.runner") warnIfGone(call, "runners", legacyFunction(call)?.text, context);
  if (call.module !== "module") return;
  warnIfGone(call, "modules", legacyFunction(call)?.text, context);
  for (const inner of newStyleCalls(call)) warnIfGone(inner, "modules", inner.name, context);
}
