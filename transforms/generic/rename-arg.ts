import { defineTransform, labelOf, UsageError } from "salt-codemod/internal";
import { hiddenArgumentNotes } from "./hidden.ts";

import { argOption, checkOptions, selectorFrom, selectorOptions } from "./options.ts";

export default defineTransform({
  name: "rename-arg",
  summary: "Rename an argument, and keep its value",
  example: {
    command: "salt-codemod apply rename-arg --function file.serialize --arg formatter --to serializer",
    before: "/etc/app.json:\n  file.serialize:\n    - formatter: json\n",
    after: "/etc/app.json:\n  file.serialize:\n    - serializer: json\n",
  },
  limits: ["It refuses a call that has the new name in the same Jinja branch."],
  options: { ...selectorOptions, arg: argOption, to: { ...argOption, description: "The new name" } },
  check(options) {
    checkOptions(options);
    if (options.to === options.arg) throw new UsageError("--to is the same as --arg");
  },
  select: (options) => selectorFrom(options, options.arg),
  file(document, { options: { arg, to }, change, refuse }) {
    for (const call of document.selected) {
      const renamed = call.args(arg);
      const taken = [...call.args(to), ...(call.parent?.args(to) ?? [])].find((other) =>
        renamed.some((argument) => argument.coexistsWith(other)),
      );
      if (taken) {
        refuse(
          taken,
          "name-taken",
          `${labelOf(call)} has both \`${arg}\` and \`${to}\`. Remove the one that should go`,
        );
        continue;
      }
      const edits = renamed.map((argument) => argument.rename(to));
      const notes = hiddenArgumentNotes(call, to);
      change(`rename ${arg} to ${to} in ${labelOf(call)}`, edits, { notes });
    }
  },
});
