import { defineTransform, prefilter } from "salt-codemod/internal";
import { renameArgument } from "../renaming.ts";
import { USER_TO_RUNAS } from "./cmd-user-to-runas.ts";

export default defineTransform({
  name: "old-arguments-in-names",
  summary: "Rename user and show_diff under the entries of names",
  description:
    "This is `cmd-user-to-runas` and `show-diff-to-show-changes` for the entries of `names` alone. Those two " +
    "reach the entries as well, so `upgrade` runs this rule only under `--only`.",
  example: {
    command: "salt-codemod apply old-arguments-in-names",
    before: "build:\n  cmd.run:\n    - names:\n      - make:\n        - user: builder\n",
    after: "build:\n  cmd.run:\n    - names:\n      - make:\n        - runas: builder\n",
  },
  limits: ["It refuses an entry if that, or its state, has the new argument too."],
  since: "2018.3",
  select: {
    function: "{cmd.{run,wait,watch,script,wait_script},file.{managed,serialize,recurse}}",
    arg: "names",
  },
  prefilter: prefilter.all(
    prefilter.key("names"),
    prefilter.any(prefilter.key("show_diff"), prefilter.all(prefilter.call("cmd"), prefilter.key("user"))),
  ),
  file(document, context) {
    for (const entry of document.selected.flatMap(({ namesEntries }) => namesEntries))
      renameArgument(
        entry,
        entry.module === "cmd" ? USER_TO_RUNAS : { from: "show_diff", to: "show_changes" },
        context,
      );
  },
});
