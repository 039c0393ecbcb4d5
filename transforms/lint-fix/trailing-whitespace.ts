import { trimLines } from "salt-codemod/internal";
import { defineLintRule, SLS_OR_JINJA } from "./rule.ts";

export default defineLintRule({
  ids: ["201"],
  name: "trailing-whitespace",
  summary: "Remove whitespace at the end of a line, unless it is data",
  description:
    "It keeps whitespace that is part of a block scalar or of the text that a template prints, and notes it once for each file.",
  reads: SLS_OR_JINJA,
  isLayout: true,
  prefilter: /[ \t]\r?$/m,
  file(document, { tree, applies, change, info }) {
    const spaces = trimLines(document, tree).filter((space) => applies("201", space));
    for (const { trim } of spaces) if (trim) change("remove trailing whitespace", trim);
    const [kept, ...more] = spaces.filter(({ trim }) => !trim);
    if (!kept) return;
    const where = more.length > 0 ? `here and on ${more.length} more of this file's lines` : "here";
    const message = `trailing whitespace was kept ${where}: it may be part of a value, or of the text that a template prints`;
    info(kept, "whitespace-is-data", message);
  },
});
