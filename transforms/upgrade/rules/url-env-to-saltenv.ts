import { computedArguments, defineTransform, prefilter, type ScalarQuery } from "salt-codemod/internal";
import { eachScalar, ownerOf } from "../argument-rule.ts";
import { behaviourNote } from "../behaviour.ts";

/** These hold text for a managed file, where a URL means whatever its reader makes of it. */
const CONTENT = new Set(["contents", "content", "text", "dataset", "context", "defaults"]);

const OLD_URL: ScalarQuery = {
  prefilter: prefilter.text("?env="),
  isCandidate: ({ text, pattern }) =>
    text.startsWith("salt://") && pattern.some((part) => part.includes("?env=")),
  accepts: ({ argument }) => !CONTENT.has(argument),
};

const inArguments = eachScalar(OLD_URL, (found, { change }) => {
  const label = ownerOf(found);
  const note = behaviourNote(
    found.scalar,
    `${label} will get ${found.scalar.text} from the environment that the URL names. Salt ignored \`?env=\`, so check that the file is there`,
  );
  change(`turn ?env= into ?saltenv= in ${label}`, found.replaceText("?env=", "?saltenv="), { notes: [note] });
});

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
    "It edits URLs that are written in a state's arguments, warns of those that Jinja prints into one, and does not see those in pillar.",
  ],
  since: "2017.7",
  ...inArguments,
  file(document, context) {
    inArguments.file(document, context);
    for (const call of document.callsMentioning(OLD_URL.prefilter)) {
      if (call.id.startsWith("salt://") && call.id.includes("?env=") && !call.has("name")) {
        const message = `Salt ignores \`?env=\` in the ID ${call.id}. Write \`?saltenv=\` there, and in the requisites that name it`;
        context.warn(call, "url-in-id", message);
      }
    }
  },
  plan(_, { tree, isTarget, warn }) {
    const computed = computedArguments(
      tree,
      OLD_URL.prefilter,
      (text, position) => /^salt:\/\/.*\?env=/.test(text) && OLD_URL.accepts(position),
    );
    for (const at of computed.filter(({ path }) => isTarget(path)))
      warn(
        at,
        "templated-url",
        "Jinja prints a URL here whose `?env=` Salt ignores. Write `?saltenv=` in it",
      );
  },
});
