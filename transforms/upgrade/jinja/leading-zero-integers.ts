import {
  defineTransform,
  type Expression,
  edit,
  JinjaCode,
  namePath,
  saltFunctionOf,
  ungrouped,
} from "salt-codemod/internal";
import { integersUsedAsNumbers } from "./numeric-uses.ts";

const MODE_NAME = /(?:^|[_:.-])(?:mode|perms?|permissions|umask)$/i;
const MODE_DIGITS = /^0[0-7]{3,4}$/;

export default defineTransform({
  name: "leading-zero-integers",
  summary: "Mend Jinja integers such as 0600, which Jinja2 3 rejects",
  description:
    "Jinja2 2 read `0600` as six hundred, and Jinja2 3 refuses the whole file. A file mode becomes the string " +
    "`'0600'`. A number that cannot be octal, or is the same in octal, loses its zeros. Any other is reported, " +
    "since only its author knows which was meant.",
  example: {
    command: "salt-codemod apply leading-zero-integers",
    before: "{% set key_mode = conf.get('mode', 0600) %}\n",
    after: "{% set key_mode = conf.get('mode', '0600') %}\n",
  },
  limits: [
    "It knows a mode by the name of its key, variable or argument: `mode`, `umask`, `perms`, or one that ends so.",
    "It quotes no mode that is later compared, tested, formatted or computed with. It follows the value through variables, macros and imports, but not into the `context` of a file template.",
  ],
  since: "3006",
  mendsLegacyIntegers: true,
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: /(?<![\w.])0[0_]*[1-9]/,
  file(document, { tree, change, warn }) {
    const { legacyIntegers } = document.template;
    if (legacyIntegers.length === 0) return;
    const code = JinjaCode.of(document);
    const starts = new Set(legacyIntegers.map(({ start }) => start));
    const asNumbers = integersUsedAsNumbers(document.path, starts, MODE_NAME, tree.index);
    for (const integer of code.expressions) {
      if (integer.type !== "Literal" || !starts.has(integer.start)) continue;
      const digits = code.textOf(integer);
      const decimal = digits.replace(/^[0_]+/, "");
      if (MODE_DIGITS.test(digits) && isMode(code, integer) && !asNumbers.has(integer.start)) {
        change(`quote the mode ${digits}`, edit.replaceExpression(document, integer, `'${digits}'`));
      } else if (/^\d$|[89]/.test(decimal)) {
        change(`write ${digits} as ${decimal}`, edit.replaceExpression(document, integer, decimal));
      } else {
        const message =
          `Jinja2 3 rejects this file for the integer ${digits}. Write ${decimal} for the value that it used to ` +
          `have, '${digits}' for text, or 0o${decimal} for octal`;
        warn(code.placeOf(integer), "leading-zero", message);
      }
    }
  },
});

/** Whether a value goes, as it is, to something that is named as a mode. */
function isMode(code: JinjaCode, value: Expression): boolean {
  const named = (name: unknown): boolean => typeof name === "string" && MODE_NAME.test(name);
  const names = (part: Expression | undefined): boolean =>
    part !== undefined && named(part.type === "Literal" ? part.value : namePath(part)?.at(-1));
  const parent = code.parentOf(value);
  switch (parent?.type) {
    case undefined: {
      const node = code.nodeOf(value);
      if (node?.type === "Set") return names(node.target);
      return node?.type === "Output" ? named(code.argumentAt(node)?.name) : named(code.parameterOf(value));
    }
    case "Dict":
      return parent.pairs.some((pair) => ungrouped(pair.value) === value && names(pair.key));
    case "Conditional":
      return ungrouped(parent.test) !== value && isMode(code, parent);
    case "Binary":
      return parent.operator === "or" && (names(parent.left) || isMode(code, parent));
    case "Filter":
      return ["default", "d"].includes(parent.name) && (names(parent.operand) || isMode(code, parent));
    case "Call": {
      const position = parent.args.findIndex((argument) => ungrouped(argument.value) === value);
      const keyword = parent.args[position]?.keyword;
      const callee = code.textOf(parent.callee);
      const isDefault = /\b(?:get|setdefault)\W*$/.test(callee) && (position === 1 || keyword === "default");
      if (isDefault) return names(parent.args[0]?.value) || isMode(code, parent);
      return named(keyword) || (saltFunctionOf(parent) === "file.set_mode" && position === 1);
    }
    default:
      return false;
  }
}
