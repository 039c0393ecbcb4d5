import { defineTransform, unreadableNotes } from "salt-codemod/internal";

export const NOT_YAML = "not-yaml";

export default defineTransform({
  name: "unreadable-files",
  summary: "Report the files and states that the other rules cannot read",
  description:
    "The other rules parse only what mentions their subject. This one reads every SLS file, and reports broken " +
    "Jinja, states that are not valid YAML, and files for other renderers, such as `#!py`.",
  files: (path, tree) => path.endsWith(".sls") || tree.holdsStates(path),
  mendsLegacyIntegers: true,
  file(document, { tree, info, warn }) {
    const { path } = document;
    if (tree.roleOf(path) === "other")
      info({ path }, NOT_YAML, "this file is not for the YAML renderer, so its states were not looked at");
    else if (path.endsWith(".sls"))
      for (const { at, code, message } of unreadableNotes(document)) warn(at, code, message);
  },
});
