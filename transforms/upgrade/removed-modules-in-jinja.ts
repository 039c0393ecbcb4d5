import { defineTransform, type Expression, walkExpression } from "salt-codemod/transform";
import { leftSalt, warnIfGone } from "./left-salt.ts";

export default defineTransform({
  name: "removed-modules-in-jinja",
  summary: "Report Jinja calls to modules that left Salt in 3008",
  description:
    "A call such as `salt['vault.read_secret'](...)` is a render error where its module is missing. " +
    "This rule warns of each one, unless the tree supplies the module in `_modules`.",
  limits: ["It cannot see which extensions are installed, or whether a condition guards the call."],
  since: "3008",
  mentions: new RegExp(String.raw`salt(?:\.|\[\s*["'])(?:${leftSalt("modules").join("|")})\.`),
  files: (path) => /\.(?:sls|jinja2?|j2)$/.test(path),
  file({ path, template }, context) {
    for (const root of template.tags.flatMap(({ expressions }) => expressions)) {
      walkExpression(root, (part) => {
        if (part.type === "Call")
          warnIfGone({ path, start: part.start }, "modules", saltFunction(part.callee), context);
      });
    }
  },
});

/** The module, or `module.function`, in `salt.module.function` or `salt['module.function']`. */
function saltFunction(callee: Expression): string | undefined {
  const isSalt = (node: Expression): boolean => node.type === "Name" && node.name === "salt";
  if (callee.type === "Item" && isSalt(callee.object) && callee.key.type === "Literal")
    return String(callee.key.value);
  const module = callee.type === "Attribute" ? callee.object : undefined;
  return module?.type === "Attribute" && isSalt(module.object) ? module.name : undefined;
}
