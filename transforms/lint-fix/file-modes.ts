import type { Edit } from "salt-codemod/internal";
import quoteFileModes, { modesOf, ODD_MODE } from "../upgrade/quote-file-modes.ts";
import { callsIn, defineLintRule, SLS } from "./rule.ts";

export default defineLintRule({
  ids: ["207", "208", "210"],
  name: quoteFileModes.name,
  summary: "Write file modes in quotes, with a leading zero",
  description:
    "It writes `mode: 640` as `mode: '0640'`, from the digits in the source. It takes only `mode`, `dir_mode` and `file_mode` that are arguments of `file` states.",
  reads: SLS,
  prefilter: ODD_MODE,
  file(document, context) {
    const { tree, applies, isExempt } = context;
    const calls = callsIn(document, tree, ODD_MODE).filter(({ module }) => module === "file");
    const modes = new Map(calls.flatMap(modesOf).map((mode) => [mode.node.start, mode]));
    document.selected = calls;
    quoteFileModes.file?.(document, {
      ...context,
      info: (at, ...note) => void (applies("207", at) && context.info(at, ...note)),
      change(description, made) {
        const argument = modes.get((made as Edit).start);
        if (!argument) return;
        const mode = argument.node;
        const { style, literal = "" } = mode.scalar ?? {};
        const isBare = style === "plain";
        const quotes = isBare && (applies("207", mode) || (literal.startsWith("0") && applies("210", mode)));
        // A zero in front of bare digits would break 210, so it brings quotes with it.
        const pads = literal.length === 3 && applies("208", mode) && !(isBare && isExempt("207", mode));
        if (pads || (quotes && literal.length > 3)) context.change(description, made);
        else if (quotes)
          context.change(`quote the ${mode.name} ${literal}`, argument.setValue(`'${literal}'`));
      },
    });
  },
});
