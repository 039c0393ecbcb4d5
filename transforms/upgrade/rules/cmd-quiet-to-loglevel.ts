import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { booleanIn, booleanOf } from "../booleans.ts";
import { overriddenBy, overridingKey, overridingKeys } from "../overrides.ts";

export default defineTransform({
  name: "cmd-quiet-to-loglevel",
  summary: "Keep the output of quiet commands out of the log",
  description:
    "The `cmd` states have ignored `quiet` since 3000, and log the command and its output. This rule turns " +
    "`quiet: True` into `output_loglevel: quiet`, and removes a `quiet` that asks for nothing new. " +
    "A `quiet: False` that overrides a true one, under `names`, `extend` or `use`, becomes the default, `output_loglevel: debug`.",
  example: {
    command: "salt-codemod apply cmd-quiet-to-loglevel",
    before: "unseal:\n  cmd.run:\n    - quiet: True\n",
    after: "unseal:\n  cmd.run:\n    - output_loglevel: quiet\n",
  },
  limits: [
    "It only warns where Jinja prints the value, or the state has another `output_loglevel`.",
    "The output stays in the state's return. `hide_output: True` keeps it out of that.",
  ],
  since: "3000",
  select: { function: "{cmd,cmd.{run,wait,watch,script,wait_script}}", arg: "quiet", whole: true },
  prefilter: prefilter.key("quiet"),
  file(document, { tree, change, warn }) {
    for (const call of document.selected) {
      const label = labelOf(call);
      for (const quiet of call.args("quiet")) {
        const isQuiet = booleanOf(quiet.node);
        const levels = call.args("output_loglevel").filter((level) => level.coexistsWith(quiet));
        const inherited = overriddenBy(call, "output_loglevel", tree);
        const overridden = overriddenBy(call, "quiet", tree).map(({ value }) => booleanIn(value));
        const own = levels.filter((level) => level.accompanies(quiet));
        const isNeedless =
          isQuiet === false && (own.length > 0 || overridden.every((each) => each === false));
        const isKnown = isQuiet || (isQuiet === false && !overridden.includes(undefined));
        const level = isQuiet ? "quiet" : "debug";
        if (isNeedless || own.some(({ literal }) => literal === "quiet")) {
          change(`remove quiet from ${label}`, quiet.remove());
        } else if (isKnown && levels.length === 0 && inherited.every(({ value }) => value === level)) {
          change(`turn quiet into output_loglevel in ${label}`, quiet.replace("output_loglevel", level), {
            ...overridingKey(quiet, tree),
            needs: isQuiet ? overridingKeys(quiet, "output_loglevel", tree) : [],
          });
        } else {
          const message = `Salt ignores \`quiet\` in ${label}. Remove it, and set \`output_loglevel: quiet\` where the output must not be logged`;
          warn(quiet, "ignored-argument", message);
        }
      }
    }
  },
});
