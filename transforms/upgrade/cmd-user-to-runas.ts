import { clue, defineTransform } from "salt-codemod/transform";
import { renameArgument } from "./renaming.ts";

export default defineTransform({
  name: "cmd-user-to-runas",
  summary: "Run commands as the user that they name",
  description:
    "The `cmd` states stopped reading `user` in 2018.3. They still accept it, and run the command as the " +
    "minion's own user, which is usually root. This rule renames it to `runas`, and warns that the running " +
    "user changes. Where `runas` is there already, it drops `user`.",
  example: {
    command: "salt-codemod apply cmd-user-to-runas",
    before: "make:\n  cmd.run:\n    - user: builder\n",
    after: "make:\n  cmd.run:\n    - runas: builder\n",
  },
  limits: ["It leaves `group`, which Salt still reads."],
  since: "2018.3",
  select: { function: "{cmd,cmd.{run,wait,watch,script,wait_script}}", arg: "user" },
  mentions: clue.all(clue.call("cmd"), clue.key("user")),
  file(document, context) {
    const effect = (user: string): string =>
      user === "root"
        ? "will run as root by `runas`, which gives it root's login environment. It ran as the minion's user, in the minion's environment"
        : `will run as ${user}: the running user changes, since Salt ignored \`user\` and ran it as the minion's user. Check that ${user} has the rights that it needs`;
    for (const call of document.selected)
      renameArgument(call, { from: "user", to: "runas", effect }, context);
  },
});
