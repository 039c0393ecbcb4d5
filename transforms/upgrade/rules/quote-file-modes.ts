import {
  type ArgumentScalar,
  defineTransform,
  prefilter,
  type ScalarQuery,
  type TransformContext,
  yamlString,
} from "salt-codemod/internal";
import { eachScalar, ownerOf } from "../argument-rule.ts";

export const MODE_ARGUMENTS = ["mode", "dir_mode", "file_mode"];
const OCTAL = /^0*([0-7]{3,4})$/;

export const ODD_MODE: ScalarQuery = {
  // Passes over modes that are right already, that Jinja prints, or that are words such as `keep`.
  prefilter: prefilter.value(/(?!["']\d{4}["']|["']?(?:\{\{|[a-z]))/, "mode"),
  isCandidate: ({ style, literal = "" }, { name = "" }) =>
    MODE_ARGUMENTS.includes(name) &&
    OCTAL.test(literal) &&
    (style === "plain" || (literal.length === 3 && style !== "block")),
  accepts: ({ module = "file", argument, depth }) =>
    module === "file" && depth === 0 && MODE_ARGUMENTS.includes(argument),
};

export function quoteMode(
  found: ArgumentScalar,
  { change, info }: Pick<TransformContext, "change" | "info">,
): void {
  const { node, scalar } = found;
  const [, digits = ""] = OCTAL.exec(scalar.text) ?? [];
  const isBare = scalar.style === "plain";
  const label = `${node.name} of ${ownerOf(found)}`;
  if (found.positions.some(({ module }) => module === undefined)) {
    info(node, "templated-function", `the ${label} was left alone: Jinja prints the state's module`);
  } else if (!node.scalar) {
    if (isBare) info(node, "templated-value", `Jinja picks the ${label}. Quote each choice by hand`);
  } else if (isBare && Number(digits) === 0) {
    const message = `the ${label} is the number 0, which some file states take for no mode. Write '0000' if that is meant`;
    info(node, "zero-mode", message);
  } else {
    const quoted = yamlString(digits.padStart(4, "0"), isBare ? "single" : scalar.style);
    change(`write the ${label} as ${quoted}`, found.respell(quoted));
  }
}

export default defineTransform({
  name: "quote-file-modes",
  summary: "Write file modes as quoted strings of four digits",
  description:
    "Salt reads `640`, `0640` and `'0640'` as the same mode, but other YAML tools read `0640` as 416. This " +
    "rule writes the last form, from the digits in the source, for `mode`, `dir_mode` and `file_mode` as " +
    "arguments of `file` states, or of an entry of their `names`.",
  example: {
    command: "salt-codemod apply quote-file-modes",
    before: "/etc/app.conf:\n  file.managed:\n    - mode: 640\n",
    after: "/etc/app.conf:\n  file.managed:\n    - mode: '0640'\n",
  },
  limits: [
    "It leaves modes that Jinja prints.",
    "It leaves an unquoted `000`, which some file states take for no mode at all.",
  ],
  ...eachScalar(ODD_MODE, quoteMode),
});
