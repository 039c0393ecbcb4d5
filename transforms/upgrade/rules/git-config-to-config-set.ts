import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { renameArgument } from "../renaming.ts";

export default defineTransform({
  name: "git-config-to-config-set",
  summary: "Turn git.config into git.config_set, and is_global into global",
  description:
    "Both old names went in 2017.7, and a state that has either fails. Requisites still say `git`.",
  example: {
    command: "salt-codemod apply git-config-to-config-set",
    before: "user.name:\n  git.config:\n    - value: Deploy\n    - is_global: True\n",
    after: "user.name:\n  git.config_set:\n    - value: Deploy\n    - global: True\n",
  },
  since: "2017.7",
  select: { function: "{git,git.{config,config_set,config_unset}}", whole: true },
  prefilter: prefilter.any(prefilter.call("git.config"), prefilter.key("is_global")),
  file(document, context) {
    for (const call of document.selected) {
      if (call.function === "git.config" && !call.parent)
        context.change(`turn ${labelOf(call)} into git.config_set`, call.rename("git.config_set"));
      renameArgument(call, { from: "is_global", to: "global" }, context);
    }
  },
});
