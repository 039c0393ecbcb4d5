import { indentUnder, labelOf, prefilter } from "salt-codemod/internal";
import { callsIn, defineLintRule, SLS } from "./rule.ts";

/** A key that no value follows on its line. */
const suspect = prefilter.value(/(?![\w"'[]|\{[^%#])/, /\b(?:context|defaults)/);

export default defineLintRule({
  ids: ["219"],
  name: "nested-dicts",
  summary: "Indent the keys of `context` and `defaults` under it",
  description:
    "Keys that line up with `context` or `defaults` are arguments of the state, and not its contents. Indenting them is unsafe, since one such as `mode` stops applying to the file.",
  reads: SLS,
  prefilter: suspect,
  file(document, { tree, applies, change, warn }) {
    for (const call of callsIn(document, tree, suspect)) {
      for (const argument of [...call.args("context"), ...call.args("defaults")]) {
        const { node, item, name, path, start } = argument;
        const keys = item.entries.filter((entry) => entry.start > start);
        const isEmpty = node.children.length === 0 && node.scalars.length === 0 && !node.flow;
        if (!isEmpty || !keys[0] || !applies("219", { path, start, end: keys[0].start })) continue;
        const made = indentUnder(node);
        const label = `${name} of ${labelOf(call)}`;
        if (made) {
          const names = keys.map(({ key }) => key?.text ?? "");
          change(`indent the keys of ${label}`, argument.own(made, ...names), {
            unsafe: "they are arguments of the state today, and one such as `mode` would stop applying to it",
          });
        } else {
          const message = `the keys after ${label} are arguments of the state. Indent them by hand, with what Jinja prints among them`;
          warn(argument, "under-indented", message);
        }
      }
    }
  },
});
