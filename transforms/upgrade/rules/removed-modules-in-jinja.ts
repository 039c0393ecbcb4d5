import { defineTransform, JinjaCode, saltFunctionOf, valuesInEveryRender } from "salt-codemod/internal";
import { leftSalt, warnIfGone } from "../left-salt.ts";
import { releaseOption } from "../release.ts";

const SERIALIZES = String.raw`slsutil\.(?:de)?serialize`;

export default defineTransform({
  name: "removed-modules-in-jinja",
  summary: "Report Jinja calls to modules that left Salt",
  description:
    "A call such as `salt['vault.read_secret'](...)` is a render error where its module is missing. " +
    "This rule warns of each one, unless the tree supplies the module in `_modules`. So it does of a serializer " +
    "that left, where `slsutil.serialize` or `slsutil.deserialize` is given its name.",
  limits: ["It cannot see which extensions are installed, or whether a condition guards the call."],
  since: "3007",
  options: { to: releaseOption },
  prefilter: new RegExp(
    String.raw`salt(?:\.|\[\s*["'])(?:(?:${leftSalt("modules").join("|")})\.|${leftSalt("execution functions").join("|")}|${SERIALIZES})`,
  ),
  files: (path, tree) => tree.index.isRendered(path),
  file(document, context) {
    const code = JinjaCode.of(document);
    const rendered = valuesInEveryRender(context.tree, document.path);
    for (const part of code.expressions) {
      if (part.type !== "Call") continue;
      const [at, called] = [code.placeOf(part), saltFunctionOf(part)];
      warnIfGone(at, "modules", called, context);
      if (!called?.match(`^${SERIALIZES}$`)) continue;
      const given = part.args.find(({ keyword }) => keyword === "serializer") ?? part.args[0];
      const names = (given ? rendered(given.value) : []).flatMap((shape) =>
        shape.kind === "text" ? shape.text : [],
      );
      for (const name of new Set(names)) warnIfGone(at, "serializers", name, context);
    }
  },
});
