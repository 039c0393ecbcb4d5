import { defineTransform, prefilter } from "salt-codemod/internal";
import { type Renaming, renameArgument } from "../renaming.ts";

export const USER_TO_RUNAS: Renaming = {
  from: "user",
  to: "runas",
  effect: (user) =>
    user === "root"
      ? "will run as root by `runas`, which gives it root's login environment. It ran in the minion's environment"
      : `will run as ${user}: the running user changes, since Salt ignored \`user\` and ran it as the minion's user. Check that ${user} has the rights that it needs`,
  unsafe: (user) =>
    user === "root"
      ? "a minion runs as root already, and `runas` would give the command root's login environment"
      : undefined,
};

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
  limits: [
    "It leaves `group`, which Salt still reads.",
    "`user: root` waits for `--unsafe`: the command runs as root already, and `runas` changes its environment. It does not wait where it overrides another user, under `names`, `extend` or `use`.",
  ],
  unsafeIsOptional: true,
  since: "2018.3",
  select: { function: "{cmd,cmd.{run,wait,watch,script,wait_script}}", arg: "user", whole: true },
  prefilter: prefilter.all(prefilter.call("cmd"), prefilter.key("user")),
  file(document, context) {
    for (const call of document.selected) renameArgument(call, USER_TO_RUNAS, context);
  },
});
