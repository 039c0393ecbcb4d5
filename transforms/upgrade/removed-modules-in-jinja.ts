import { defineTransform, isRenderedByJinja, JinjaCode, saltFunctionOf } from "salt-codemod/internal";
import { leftSalt, warnIfGone } from "./left-salt.ts";
import { releaseOption } from "./release.ts";

export default defineTransform({
  name: "removed-modules-in-jinja",
  summary: "Report Jinja calls to modules that left Salt",
  description:
    "A call such as `salt['vault.read_secret'](...)` is a render error where its module is missing. " +
    "This rule warns of each one, unless the tree supplies the module in `_modules`.",
  limits: ["It cannot see which extensions are installed, or whether a condition guards the call."],
  since: "3007",
  options: { to: releaseOption },
  mentions: new RegExp(
    String.raw`salt(?:\.|\[\s*["'])(?:(?:${leftSalt("modules").join("|")})\.|${leftSalt("execution functions").join("|")})`,
  ),
  files: isRenderedByJinja,
  file(document, context) {
    const code = JinjaCode.of(document);
    for (const part of code.expressions) {
      if (part.type === "Call") warnIfGone(code.placeOf(part), "modules", saltFunctionOf(part), context);
    }
  },
});
