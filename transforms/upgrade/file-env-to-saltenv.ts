import { clue, defineTransform } from "salt-codemod/transform";
import { renameArgument } from "./renaming.ts";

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
    "It leaves `env` on `cmd` states, where it holds environment variables, and any `env` that is a list or mapping.",
  ],
  since: "2017.7",
  select: { function: "file.{managed,recurse,serialize}", arg: "env" },
  mentions: clue.all(clue.value(/[^\s#]/, /\benv/), clue.call("file")),
  file(document, context) {
    for (const call of document.selected) {
      if (call.args("env").every(({ node }) => node.scalar))
        renameArgument(call, { from: "env", to: "saltenv" }, context);
    }
  },
});
