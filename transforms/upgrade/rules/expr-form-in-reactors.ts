import { defineTransform, intendingFile, prefilter } from "salt-codemod/internal";
import { retarget } from "../targeting.ts";

const MENTION = prefilter.key("expr_form");
/** `cmd` is the old name of `local`. */
const REACTION = /^(?:local|cmd)\.[^.]+\..|^runner\.(?:manage|cache|ssh)\./;

export default defineTransform({
  name: "expr-form-in-reactors",
  summary: "Turn expr_form into tgt_type in reactor files",
  description:
    "A reaction such as `local.state.apply` ignores `expr_form`, and takes its target for a glob. " +
    "This rule renames it to `tgt_type`. Unless the value is `glob`, it warns that other minions will match.",
  example: {
    command: "salt-codemod apply expr-form-in-reactors",
    before: "sync:\n  local.state.apply:\n    - tgt: role:web\n    - expr_form: grain\n",
    after: "sync:\n  local.state.apply:\n    - tgt: role:web\n    - tgt_type: grain\n",
  },
  limits: ["It leaves an `expr_form` in what a reaction passes on to its function, such as pillar."],
  since: "2019.2",
  prefilter: MENTION,
  files: (path) => path.endsWith(".sls"),
  file(document, context) {
    if (context.tree.roleOf(document.path) === "other") return;
    for (const id of document.outline.bodies.flatMap((body) => document.roots(body, MENTION))) {
      for (const reaction of id.entries.filter(({ key }) => REACTION.test(key?.text ?? "")))
        retarget(reaction, `${reaction.key?.text} of ${id.key?.text}`, context, intendingFile);
    }
  },
});
