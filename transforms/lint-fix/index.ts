import { defineTransform, UsageError } from "salt-codemod/internal";
import fileModes from "./file-modes.ts";
import { cmdQuiet, cmdWait, deprecatedStates, dockerStates } from "./from-upgrade.ts";
import nestedDicts from "./nested-dicts.ts";
import { dottedNames, irregularSpaces, leadingZeros, longLines, subscriptedGet, tabs } from "./reports.ts";
import { onchangesTypo, requireTypo } from "./requisite-typos.ts";
import { choiceOptions, idsIn, isChosen, type LintRule } from "./rule.ts";
import { commentSpacing, outputSpacing, statementSpacing } from "./tag-spacing.ts";
import trailingWhitespace from "./trailing-whitespace.ts";

const rules = [
  trailingWhitespace,
  statementSpacing,
  tabs,
  longLines,
  outputSpacing,
  fileModes,
  commentSpacing,
  leadingZeros,
  subscriptedGet,
  irregularSpaces,
  cmdWait,
  dottedNames,
  onchangesTypo,
  requireTypo,
  nestedDicts,
  cmdQuiet,
  deprecatedStates,
  dockerStates,
];

/** It is about the files that salt-lint is given, so there is nothing to do for it here. */
const EXTENSION_RULE = "205";

export default defineTransform({
  name: "lint-fix",
  summary: "Fix what salt-lint finds",
  description:
    "It fixes the findings of salt-lint 0.9.2 that have one right answer, and reports the others. Apart from " +
    "quoting file modes, a safe fix for a 2xx rule never changes the data that an SLS compiles to, or the " +
    "bytes that a template prints. Rules 213, 216, 217 and 219 change what Salt does, and wait for `--unsafe`.\n\n" +
    "As salt-lint does, it passes over lines that start with `#`, honours `# noqa: 201 206` on a line, and " +
    "reads `exclude_paths`, `skip_list`, `tags` and `rules` from `.salt-lint`. Each file goes by the nearest " +
    "`.salt-lint` above it.",
  example: {
    command: "salt-codemod apply lint-fix",
    before: "/etc/{{name}}.conf:\n  file.managed:\n    - mode: 640\n",
    after: "/etc/{{ name }}.conf:\n  file.managed:\n    - mode: '0640'\n",
  },
  limits: [
    "It reads SLS files, and `.jinja`, `.jinja2` and `.j2` files. It keeps the layout of any that some minion gets unrendered, or that a function such as `cp.get_file_str` reads.",
    "Modes, misspelt requisites and `context` are also mended in the macros and fragments that print them, where that is right for every use.",
    "salt-lint matches text, so it still finds what is not a fault: `}}` in JSON, `mode` in data, whitespace in a block scalar.",
    "It does nothing for rule 205, which is about the files that salt-lint is given, or for rules of your own.",
  ],
  options: choiceOptions,
  check({ only, skip }) {
    if (only.length > 0 && !idsIn(only).some((id) => isChosen(id, { only, skip })))
      throw new UsageError(
        "no rule is left: --skip, or `skip` in the project file, names all that --only does",
      );
    const known = new Set([EXTENSION_RULE, ...rules.flatMap(({ ids }) => ids)]);
    const unknown = idsIn([...only, ...skip]).find((id) => !known.has(id));
    if (unknown !== undefined)
      throw new UsageError(`salt-lint has no rule "${unknown}"; see \`salt-codemod explain lint-fix\``);
  },
  rules,
  usesRule: (rule, options) => (rule as LintRule).ids.some((id) => isChosen(id, options)),
  unsafeIsOptional: true,
});
