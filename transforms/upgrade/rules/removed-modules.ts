import { defineTransform, labelOf, prefilter, type StateCall } from "salt-codemod/internal";
import { leftSalt, type ReleaseContext, warnIfGone } from "../left-salt.ts";
import { legacyFunction, newStyleCalls } from "../module-calls.ts";
import { releaseOption } from "../release.ts";

const GONE_FUNCTION = prefilter.word(
  ...leftSalt("modules"),
  ...leftSalt("runners"),
  ...leftSalt("execution functions"),
);
const MENTION = prefilter.any(
  prefilter.call(...leftSalt("states"), ...leftSalt("orphaned states"), ...leftSalt("state functions")),
  prefilter.all(
    prefilter.any(prefilter.call("module", "salt.runner"), prefilter.text("__slot__", "fun:")),
    GONE_FUNCTION,
  ),
  prefilter.all(prefilter.call("file.serialize"), prefilter.word(...leftSalt("serializers"))),
);
const SLOT = /^__slot__:salt:(\w+\.\w+)\(/;

export default defineTransform({
  name: "removed-modules",
  summary: "Report states whose modules left Salt",
  description:
    "A few of Salt's modules moved to extensions in 3007, and most in 3008. This rule warns of each state that " +
    "needs one: as its own module, through `module.run`, `salt.runner`, a slot or `onlyif`, or as its serializer. " +
    "So it does of states that still ship, but whose execution functions do not. It is quiet about modules that the " +
    "tree supplies in `_states`, `_modules` and the like. The lists come from comparing releases, with `scripts/salt-data.py`.",
  limits: [
    "It cannot see which extensions are installed.",
    "It does not report a module that stays and loses a provider, such as `pkg` on Alpine.",
  ],
  since: "3007",
  options: { to: releaseOption },
  prefilter: MENTION,
  file(document, context) {
    for (const call of document.callsMentioning(MENTION))
      for (const each of [call, ...call.namesEntries]) check(each, context);
  },
});

function check(call: StateCall, context: ReleaseContext): void {
  const user = `${labelOf(call)} in ${call.path}`;
  if (!call.inExtend && !call.parent) warnIfGone(call, "states", call.function, context, user);
  if (call.function === "salt.runner") warnIfGone(call, "runners", legacyFunction(call)?.text, context, user);
  if (call.function === "file.serialize") {
    for (const given of [...call.args("serializer"), ...call.args("formatter")])
      warnIfGone(given, "serializers", given.literal?.toLowerCase(), context, user);
  }
  for (const { name, node } of call.args()) {
    for (const inner of name === "names" ? [] : node.descendants()) {
      const isTest = inner.name === "fun" && (name === "onlyif" || name === "unless");
      for (const scalar of inner.scalars)
        warnIfGone(scalar, "modules", isTest ? scalar.literal : SLOT.exec(scalar.text)?.[1], context, user);
    }
  }
  if (call.module !== "module") return;
  warnIfGone(call, "modules", legacyFunction(call)?.text, context, user);
  for (const inner of newStyleCalls(call)) warnIfGone(inner, "modules", inner.name, context, user);
}
