import { defineTransform, prefilter } from "salt-codemod/internal";
import { renameArgument } from "../renaming.ts";

export default defineTransform({
  name: "hash-hostname-to-hash-known-hosts",
  summary: "Rename hash_hostname in ssh_known_hosts.present",
  description: "`hash_hostname` became `hash_known_hosts`, and the old name went in 2016.11.",
  example: {
    command: "salt-codemod apply hash-hostname-to-hash-known-hosts",
    before: "git.example.org:\n  ssh_known_hosts.present:\n    - hash_hostname: False\n",
    after: "git.example.org:\n  ssh_known_hosts.present:\n    - hash_known_hosts: False\n",
  },
  since: "2016.11",
  select: { function: "{ssh_known_hosts,ssh_known_hosts.present}", arg: "hash_hostname", whole: true },
  prefilter: prefilter.key("hash_hostname"),
  file(document, context) {
    for (const call of document.selected)
      renameArgument(call, { from: "hash_hostname", to: "hash_known_hosts" }, context);
  },
});
