import { defineTransform, edit, labelOf, prefilter } from "salt-codemod/internal";
import { behaviourNote } from "./behaviour.ts";

/** These hold text for a managed file, where a URL means whatever its reader makes of it. */
const CONTENT = new Set(["contents", "content", "text", "dataset", "context", "defaults"]);

const MENTION = prefilter.text("?env=");

export default defineTransform({
  name: "url-env-to-saltenv",
  summary: "Serve salt:// URLs from the environment that they name",
  description:
    "Salt drops `?env=dev` from a `salt://` URL, and serves the file from the state's own environment. " +
    "This rule writes `?saltenv=dev`, and warns that another file may be served.",
  example: {
    command: "salt-codemod apply url-env-to-saltenv",
    before: "/etc/motd:\n  file.managed:\n    - source: salt://motd?env=dev\n",
    after: "/etc/motd:\n  file.managed:\n    - source: salt://motd?saltenv=dev\n",
  },
  limits: [
    "It edits URLs that are written in a state's arguments, and not those in Jinja strings or in pillar.",
  ],
  since: "2017.7",
  prefilter: MENTION,
  file(document, { change, warn }) {
    for (const call of document.callsMentioning(MENTION)) {
      if (call.id.startsWith("salt://") && call.id.includes("?env=") && !call.has("name")) {
        const message = `Salt ignores \`?env=\` in the ID ${call.id}. Write \`?saltenv=\` there, and in the requisites that name it`;
        warn(call, "url-in-id", message);
      }
      for (const argument of call.args().filter(({ name }) => !CONTENT.has(name))) {
        for (const node of argument.node.descendants()) {
          for (const url of node.key ? [node.key, ...node.scalars] : node.scalars) {
            if (!url.text.startsWith("salt://") || !url.pattern.some((part) => part.includes("?env=")))
              continue;
            const note = behaviourNote(
              url,
              `${labelOf(call)} will get ${url.text} from the environment that the URL names. Salt ignored \`?env=\`, so check that the file is there`,
            );
            const made = argument.own(edit.replaceText(node, url, "?env=", "?saltenv="));
            change(`turn ?env= into ?saltenv= in ${labelOf(call)}`, made, { notes: [note] });
          }
        }
      }
    }
  },
});
