import { defineTransform } from "salt-codemod/internal";

const OLD_CODE = /\{[{%][^{}\n]*?\b(iter(?:items|keys|values)(?=\()|has_key(?=\()|expr_form(?=\s*=))/;
/** Files of these kinds quote Jinja far more often than they are rendered. */
const QUOTING = /\.(?:sls|md|rst|adoc|py|js|ts|go|rb|png|jpg|gz|zip)$/;

export default defineTransform({
  name: "unclaimed-templates",
  summary: "Report old Jinja code in files that no state is seen to render",
  description:
    "The rules for Jinja edit only files that Jinja is known to render. Where a `source` comes from pillar or " +
    "a map file, that cannot be told. This rule warns of each such file that calls `iteritems()`, `has_key()` " +
    "and the like, or passes `expr_form`, in what looks like a Jinja tag.",
  limits: ["It passes over documentation, program sources, and files that a state copies as they are."],
  since: "3001",
  plan(_, { tree, isTarget, warn }) {
    for (const path of tree.search(OLD_CODE, (each) => !QUOTING.test(each))) {
      if (!isTarget(path) || tree.index.isRendered(path) || tree.index.isCopied(path)) continue;
      const { index: start, 1: word } = OLD_CODE.exec(tree.read(path)) as RegExpExecArray;
      const message = `no state is seen to render this file, so it was left alone. If Jinja does, \`${word}\` fails: mend it by hand`;
      warn({ path, start }, "unclaimed-template", message);
    }
  },
});
