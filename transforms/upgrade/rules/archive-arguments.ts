import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { renameArgument } from "../renaming.ts";

export default defineTransform({
  name: "archive-arguments",
  summary: "Give archive.extracted its options and keep_source by today's names",
  description:
    "`tar_options` and `zip_options` became `options`, and have been ignored since 2018.3. Renaming them " +
    "passes them to the program again, and the rule warns of that. `keep` becomes `keep_source`, which means the same.",
  example: {
    command: "salt-codemod apply archive-arguments",
    before: "/opt/app:\n  archive.extracted:\n    - tar_options: --strip-components=1\n    - keep: False\n",
    after: "/opt/app:\n  archive.extracted:\n    - options: --strip-components=1\n    - keep_source: False\n",
  },
  limits: ["It refuses a state that has both `tar_options` and `zip_options`."],
  since: "2018.3",
  select: { function: "{archive,archive.extracted}", whole: true },
  prefilter: prefilter.key("tar_options", "zip_options", "keep"),
  file(document, context) {
    const effect = (options: string): string => `will extract with \`${options}\`, which Salt ignored`;
    for (const call of document.selected) {
      renameArgument(call, { from: "keep", to: "keep_source" }, context);
      const both = call
        .args("zip_options")
        .find((zip) => call.args("tar_options").some((tar) => tar.coexistsWith(zip)));
      if (both) {
        const message = `${labelOf(call)} has both \`tar_options\` and \`zip_options\`, and Salt ignores them. Keep the one that suits the archive, as \`options\``;
        context.refuse(both, "name-taken", message);
        continue;
      }
      for (const from of ["tar_options", "zip_options"])
        renameArgument(call, { from, to: "options", effect }, context);
    }
  },
});
