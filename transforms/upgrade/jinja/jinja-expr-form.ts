import { defineTransform, edit, JinjaCode, saltFunctionOf } from "salt-codemod/internal";
import { takesTarget } from "../module-calls.ts";

const TARGETING_RUNNERS =
  /^(?:mine\.(?:get|update)|cache\.(?:grains|pillar|mine|clear_\w+)|manage\.(?:status|up|down)|salt\.execute)$/;

export default defineTransform({
  name: "jinja-expr-form",
  summary: "Rename expr_form to tgt_type in Jinja calls to Salt",
  description:
    "`expr_form` became `tgt_type` in 2017.7 and went in 2019.2. A template that gives it to `mine.get`, " +
    "`publish.publish`, `publish.full_data`, `saltutil.cmd` or a runner that takes a target fails to render, or " +
    "matches the target as a glob.",
  example: {
    command: "salt-codemod apply jinja-expr-form",
    before: "{% set peers = salt['mine.get']('role:db', 'ip', expr_form='grain') %}\n",
    after: "{% set peers = salt['mine.get']('role:db', 'ip', tgt_type='grain') %}\n",
  },
  limits: ["It leaves your own macros and modules, and arguments that are passed with `**`."],
  since: "2019.2",
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: /\bexpr_form\s*=/,
  file(document, { change, warn }) {
    const code = JinjaCode.of(document);
    for (const call of code.expressions) {
      if (call.type !== "Call") continue;
      const old = call.args.find(({ keyword }) => keyword === "expr_form");
      const name = saltFunctionOf(call) ?? "";
      const first = call.args[0]?.value;
      const runner = name === "saltutil.runner" && first?.type === "Literal" ? String(first.value) : "";
      if (!old || !(takesTarget(name) || TARGETING_RUNNERS.test(runner))) continue;
      if (call.args.some(({ keyword }) => keyword === "tgt_type")) {
        const message = `${name} is given both \`expr_form\` and \`tgt_type\`. Remove \`expr_form\``;
        warn(code.placeOf(old), "name-taken", message);
        continue;
      }
      const renamed = code.textOf(call, [[old, code.textOf(old).replace("expr_form", "tgt_type")]]);
      change(`rename expr_form to tgt_type in ${name}`, edit.replaceExpression(document, call, renamed));
    }
  },
});
