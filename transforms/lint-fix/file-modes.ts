import { scalarsInArguments } from "salt-codemod/internal";
import quoteFileModes, { ODD_MODE, quoteMode } from "../upgrade/rules/quote-file-modes.ts";
import { ARGUMENTS, defineLintRule } from "./rule.ts";

export default defineLintRule({
  ids: ["207", "208", "210"],
  name: quoteFileModes.name,
  summary: "Write file modes in quotes, with a leading zero",
  description:
    "It writes `mode: 640` as `mode: '0640'`, from the digits in the source. It takes only `mode`, `dir_mode` and `file_mode` that are arguments of `file` states.",
  reads: ARGUMENTS,
  prefilter: ODD_MODE.prefilter,
  file(document, context) {
    const { applies, isExempt } = context;
    for (const found of scalarsInArguments(document, context, ODD_MODE)) {
      const { node: mode, scalar } = found;
      const digits = scalar.text;
      const isBare = scalar.style === "plain";
      const quotes = isBare && (applies("207", mode) || (digits.startsWith("0") && applies("210", mode)));
      // A zero in front of bare digits would break 210, so it brings quotes with it.
      const pads = digits.length === 3 && applies("208", mode) && !(isBare && isExempt("207", mode));
      quoteMode(found, {
        info: (at, ...note) => void (applies("207", at) && context.info(at, ...note)),
        change(description, made) {
          if (pads || (quotes && digits.length > 3)) context.change(description, made);
          else if (quotes) context.change(`quote the ${mode.name} ${digits}`, found.respell(`'${digits}'`));
        },
      });
    }
  },
});
