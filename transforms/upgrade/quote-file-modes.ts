import {
  type Argument,
  defineTransform,
  labelOf,
  prefilter,
  type StateCall,
  yamlString,
} from "salt-codemod/internal";

export const MODE_ARGUMENTS = ["mode", "dir_mode", "file_mode"];
/** Passes over modes that are right already, that Jinja prints, or that are words such as `keep`. */
export const ODD_MODE = prefilter.value(/(?!["']\d{4}["']|["']?(?:\{\{|[a-z]))/, "mode");
const OCTAL = /^0*([0-7]{3,4})$/;

/** The modes among a call's arguments, and among those of each entry of its `names`. */
export function modesOf(call: StateCall): Argument[] {
  return [call, ...call.namesEntries]
    .flatMap((each) => each.args())
    .filter(({ name }) => MODE_ARGUMENTS.includes(name));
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
  select: { function: "{file,file.*}" },
  prefilter: ODD_MODE,
  file(document, { change, info }) {
    for (const call of document.selected) {
      for (const argument of modesOf(call)) {
        const mode = argument.node;
        const { scalar, scalars } = mode;
        const unquoted = scalars.some(({ style, literal }) => style === "plain" && OCTAL.test(literal ?? ""));
        const digits = OCTAL.exec(scalar?.literal ?? "")?.[1];
        const label = `${mode.name} of ${labelOf(call)}`;
        if (!scalar || !digits) {
          if (unquoted) info(mode, "templated-value", `Jinja picks the ${label}. Quote each choice by hand`);
        } else if (unquoted && Number(digits) === 0) {
          const message = `the ${label} is the number 0, which some file states take for no mode. Write '0000' if that is meant`;
          info(mode, "zero-mode", message);
        } else if (unquoted || (scalar.literal?.length === 3 && scalar.style !== "block")) {
          const quoted = yamlString(digits.padStart(4, "0"), unquoted ? "single" : scalar.style);
          change(`write the ${label} as ${quoted}`, argument.setValue(quoted));
        }
      }
    }
  },
});
