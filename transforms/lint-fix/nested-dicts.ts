import { indentUnder, prefilter, type ScalarQuery, scalarsInArguments } from "salt-codemod/internal";
import { ownerOf } from "../upgrade/argument-rule.ts";
import { ARGUMENTS, defineLintRule } from "./rule.ts";

const EMPTY: ScalarQuery = {
  // A key that no value follows on its line.
  prefilter: prefilter.value(/(?![\w"'[]|\{[^%#])/, /\b(?:context|defaults)/),
  isCandidate: (_, { name, children, scalars, flow }) =>
    (name === "context" || name === "defaults") && children.length === 0 && scalars.length === 0 && !flow,
  accepts: ({ depth }) => depth === 0,
};

export default defineLintRule({
  ids: ["219"],
  name: "nested-dicts",
  summary: "Indent the keys of `context` and `defaults` under it",
  description:
    "Keys that line up with `context` or `defaults` are arguments of the state, and not its contents. Indenting them is unsafe, since one such as `mode` stops applying to the file.",
  reads: ARGUMENTS,
  prefilter: EMPTY.prefilter,
  file(document, context) {
    for (const found of scalarsInArguments(document, context, EMPTY)) {
      const { node } = found;
      const { name, path, start } = node;
      const keys = node.parents[0]?.entries.filter((entry) => entry.start > start) ?? [];
      if (!keys[0] || !context.applies("219", { path, start, end: keys[0].start })) continue;
      const made = indentUnder(node);
      const label = `${name} of ${ownerOf(found)}`;
      if (made) {
        const names = keys.map(({ key }) => key?.text ?? "");
        context.change(`indent the keys of ${label}`, found.own(made, ...names), {
          unsafe: "they are arguments of the state today, and one such as `mode` would stop applying to it",
        });
      } else {
        const message = `the keys after ${label} are arguments of the state. Indent them by hand, with what Jinja prints among them`;
        context.warn(node, "under-indented", message);
      }
    }
  },
});
