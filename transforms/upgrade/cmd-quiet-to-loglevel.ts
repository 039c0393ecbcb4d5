import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { booleanOf } from "./booleans.ts";

export default defineTransform({
  name: "cmd-quiet-to-loglevel",
  summary: "Keep the output of quiet commands out of the log",
  description:
    "The `cmd` states have ignored `quiet` since 3000, and log the command and its output. This rule turns " +
    "`quiet: True` into `output_loglevel: quiet`, and removes a `quiet` that asks for nothing new.",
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
  select: { function: "cmd.{run,wait,watch,script,wait_script}", arg: "quiet", whole: true },
  prefilter: prefilter.key("quiet"),
  file(document, { change, warn }) {
    for (const call of document.selected) {
      const label = labelOf(call);
      for (const quiet of call.args("quiet")) {
        const isQuiet = booleanOf(quiet.node);
        const levels = call.args("output_loglevel").filter((level) => level.coexistsWith(quiet));
        if (
          isQuiet === false ||
          levels.some((level) => level.literal === "quiet" && level.accompanies(quiet))
        ) {
          change(`remove quiet from ${label}`, quiet.remove());
        } else if (isQuiet && levels.length === 0) {
          change(`turn quiet into output_loglevel in ${label}`, quiet.replace("output_loglevel", "quiet"));
        } else {
          const message = `Salt ignores \`quiet\` in ${label}. Remove it, and set \`output_loglevel: quiet\` where the output must not be logged`;
          warn(quiet, "ignored-argument", message);
        }
      }
    }
  },
});
