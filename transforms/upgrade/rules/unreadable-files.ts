import {
  daemonConfigs,
  defineTransform,
  type Note,
  type SaltTree,
  SourceError,
  type TransformContext,
  unfollowedLinks,
  unreadableNotes,
} from "salt-codemod/internal";
import { rejectionsIn } from "../rejections.ts";

export const NOT_YAML = "not-yaml";
export const NOT_FOLLOWED = "link-not-followed";

/** One mistake can break every state after it. */
const MOST_WARNINGS = 3;

export default defineTransform({
  name: "unreadable-files",
  summary: "Report the files and states that the other rules cannot read",
  description:
    "The other rules parse only what mentions their subject. This one reads every SLS file and every master or " +
    "minion config. It reports broken Jinja, text that is not valid YAML, files for other renderers, such as " +
    "`#!py`, and links that dangle or leave the tree. It also reports what makes Salt reject a file: a repeated " +
    "ID or key, an alias with no anchor, and two functions of one module under an ID.",
  limits: [
    "It gives at most three warnings for a file, and counts the rest.",
    "It reports a repeat only where one is printed whenever the other is.",
  ],
  files: (path, tree) => path.endsWith(".sls") || tree.holdsStates(path),
  mendsLegacyIntegers: true,
  file(document, { tree, info, warn }) {
    const { path } = document;
    const unreadable =
      path.endsWith(".sls") && tree.roleOf(path) !== "other" ? unreadableNotes(document) : [];
    if (tree.roleOf(path) === "other")
      info({ path }, NOT_YAML, "this file is not for the YAML renderer, so its states were not looked at");
    else if (path.endsWith(".sls"))
      warnOfFirst([...unreadable, ...rejectionNotes(path, tree, unreadable.length > 0)], warn);
  },
  plan(_, { tree, isTarget, warn }) {
    for (const path of daemonConfigs(tree).filter(isTarget)) warnOfFirst(configNotes(path, tree), warn);
    const roots = [...tree.stateRoots, ...tree.pillarRoots];
    for (const path of unfollowedLinks(tree, roots, isTarget))
      warn(
        { path },
        NOT_FOLLOWED,
        "this was not looked at, since it dangles or leads out of the tree. Upgrade what it stands for separately",
      );
  },
});

function rejectionNotes(path: string, tree: SaltTree, isSyntaxTold: boolean): Note[] {
  return rejectionsIn(tree)(path)
    .filter(({ code }) => !(isSyntaxTold && code === "yaml-syntax"))
    .map(({ at, message }) => ({ at, severity: "warning", code: "rejected-file", message }));
}

function configNotes(path: string, tree: SaltTree): Note[] {
  try {
    return unreadableNotes(tree.document(path));
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const message = `this config was not looked at: ${error.message}. Mend it, or check it by hand`;
    return [{ at: { path }, severity: "warning", code: "invalid-yaml", message }];
  }
}

function warnOfFirst(notes: readonly Note[], warn: TransformContext["warn"]): void {
  const first = notes.toSorted((a, b) => (a.at.start ?? 0) - (b.at.start ?? 0)).slice(0, MOST_WARNINGS);
  const rest = notes.length - first.length;
  for (const note of first) {
    const more = rest > 0 && note === first.at(-1) ? `. This file has ${rest} more after it` : "";
    warn(note.at, note.code, note.message + more);
  }
}
