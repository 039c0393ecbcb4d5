import { defineTransform, prefilter } from "salt-codemod/internal";
import { renameArgument } from "../renaming.ts";

export default defineTransform({
  name: "show-diff-to-show-changes",
  summary: "Keep the contents of secret files out of job returns",
  description:
    "`file.managed`, `file.recurse` and `file.serialize` ignore `show_diff: False`, and print the changes, " +
    "secrets included. This rule renames it to `show_changes`. Where that is there already, it drops `show_diff`.",
  example: {
    command: "salt-codemod apply show-diff-to-show-changes",
    before: "/etc/app/token:\n  file.managed:\n    - show_diff: False\n",
    after: "/etc/app/token:\n  file.managed:\n    - show_changes: False\n",
  },
  limits: ["Diffs that were printed before stay in the job cache and in logs."],
  since: "2018.3",
  select: { function: "{file,file.{managed,serialize,recurse}}", arg: "show_diff", whole: true },
  prefilter: prefilter.key("show_diff"),
  file(document, context) {
    for (const call of document.selected)
      renameArgument(call, { from: "show_diff", to: "show_changes" }, context);
  },
});
