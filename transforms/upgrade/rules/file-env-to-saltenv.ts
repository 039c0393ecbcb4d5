import { defineTransform, labelOf, matchesGlob, prefilter, type Scalar } from "salt-codemod/internal";
import { functionOf } from "../overrides.ts";
import { renameArgument } from "../renaming.ts";

const FUNCTIONS = "file.{managed,recurse,serialize}";

export default defineTransform({
  name: "file-env-to-saltenv",
  summary: "Name the environment of a file state with saltenv",
  description:
    "`env` is the old name of `saltenv` on `file` states. Salt still honours it, though its manual does not say so.",
  example: {
    command: "salt-codemod apply file-env-to-saltenv",
    before: "/etc/motd:\n  file.managed:\n    - source: salt://motd\n    - env: dev\n",
    after: "/etc/motd:\n  file.managed:\n    - source: salt://motd\n    - saltenv: dev\n",
  },
  limits: [
    "It leaves `env` on `cmd` states, where it holds environment variables, and any `env` that is, or could print as, a list or mapping.",
  ],
  since: "2017.7",
  select: { function: `{file,${FUNCTIONS}}`, arg: "env", whole: true },
  prefilter: prefilter.all(prefilter.value(/[^\s#]/, /\benv/), prefilter.call("file")),
  file(document, context) {
    for (const call of document.selected) {
      if (!matchesGlob(FUNCTIONS)(functionOf(call, context) ?? "")) continue;
      const printed = call.args("env").find(({ node }) => node.scalar && !isText(node.scalar));
      if (printed) {
        const message = `${labelOf(call)} keeps \`env\`, which still works: Jinja could print a mapping of environment variables for it`;
        context.info(printed, "not-converted", message);
      } else if (call.args("env").every(({ node }) => node.scalar))
        renameArgument(call, { from: "env", to: "saltenv" }, context);
    }
  },
});

/** Whether a value is a string, whatever Jinja prints into it. */
function isText({ style, pattern: [head], expression }: Scalar): boolean {
  const isEnvironment = expression?.type === "Name" && expression.name === "saltenv";
  return style !== "alias" && (style !== "plain" || Boolean(head) || isEnvironment);
}
