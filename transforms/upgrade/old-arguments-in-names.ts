import { canCoexist, clue, defineTransform, edit, labelOf, type YamlNode } from "salt-codemod/transform";
import { behaviourNote } from "./behaviour.ts";

const RENAMED: Readonly<Record<string, { readonly from: string; readonly to: string }>> = {
  cmd: { from: "user", to: "runas" },
  file: { from: "show_diff", to: "show_changes" },
};

export default defineTransform({
  name: "old-arguments-in-names",
  summary: "Rename user and show_diff under the entries of names",
  description:
    "An entry of `names` can have arguments of its own. This rule does for those what `cmd-user-to-runas` " +
    "and `show-diff-to-show-changes` do for the state's.",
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
  mentions: clue.all(
    clue.key("names"),
    clue.any(clue.key("show_diff"), clue.all(clue.call("cmd"), clue.key("user"))),
  ),
  file(document, { change, refuse }) {
    for (const call of document.selected) {
      const renamed = RENAMED[call.module];
      if (!renamed) continue;
      const { from, to } = renamed;
      for (const names of call.args("names")) {
        for (const name of names.node.items.flatMap(({ entries }) => entries)) {
          const label = `${name.key?.text} in ${labelOf(call)}`;
          const given = (key: string): YamlNode[] => name.items.flatMap((item) => item.get(key));
          const rivals = [...given(to), ...call.args(to).map(({ node }) => node)];
          for (const old of given(from)) {
            if (!old.key || rivals.some(({ context }) => canCoexist(context, old.context))) {
              refuse(
                old,
                "name-taken",
                `${label} has both \`${from}\` and \`${to}\`. Keep the value that is meant, as \`${to}\``,
              );
              continue;
            }
            const made = names.own(edit.replaceText(old, old.key, from, to), from, to);
            const effect = `${label} will run as ${old.scalar?.text ?? "its `user`"}: the running user changes, since Salt ignored \`user\``;
            change(`rename ${from} to ${to} for ${label}`, made, {
              notes: from === "user" ? [behaviourNote(old, effect)] : [],
            });
          }
        }
      }
    }
  },
});
