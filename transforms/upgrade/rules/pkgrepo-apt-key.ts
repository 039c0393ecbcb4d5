import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { booleanOf } from "../booleans.ts";

const KEY_ARGUMENTS = ["key_url", "key_text", "keyid", "keyids"];

export default defineTransform({
  name: "pkgrepo-apt-key",
  summary: "Report apt repositories whose keys need apt-key",
  description:
    "`pkgrepo.managed` adds a repository's key with `apt-key`, which new Debian and Ubuntu releases lack. " +
    "Such a repository needs `signed-by` in its line, and `aptkey: False`.",
  limits: ["It only reports: someone must choose the key's path, and see that its folder exists."],
  since: "3006",
  select: { function: "pkgrepo.managed", whole: true },
  prefilter: prefilter.key(...KEY_ARGUMENTS),
  file(document, { warn }) {
    for (const call of document.selected) {
      const [key] = KEY_ARGUMENTS.flatMap((name) => call.args(name));
      if (!key || call.args("aptkey").some(({ node }) => booleanOf(node) !== true)) continue;
      const lines = [call.id, ...call.args("name").map(({ value }) => value)];
      const advice =
        call.has("signedby") || lines.some((line) => line.includes("signed-by"))
          ? "Set `aptkey: False`, so that the key goes to its `signed-by` path on every minion"
          : "Put `[signed-by=/etc/apt/keyrings/NAME.gpg]` in its line and set `aptkey: False`, or it fails where `apt-key` is missing";
      warn(key, "apt-key", `${labelOf(call)} adds its key with \`apt-key\`. ${advice}`);
    }
  },
});
