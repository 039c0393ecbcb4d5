import {
  defineTransform,
  isWholeFile,
  kindsFrom,
  UNUSED_KINDS,
  unusedIn,
  unusedNotes,
} from "salt-codemod/internal";
import { removeFiles } from "./files.ts";
import { removeKeys } from "./keys.ts";
import { removeVariables } from "./variables.ts";

const DEFAULT_KINDS = ["variable", "import"];

export default defineTransform({
  name: "remove-unused",
  summary: "Delete what nothing in the tree reaches",
  pointsAtSecrets: true,
  description: `Deletes what [\`salt-codemod unused\`](../uses.md#unused) is sure of, by kind. By default it takes Jinja variables and imports. Macros, pillar keys, SLS files and served files may be used from outside the tree, so deleting them is unsafe.

What \`unused\` has a doubt about is left, and reported. So is a file that an unused file needs, if that one stays: \`--kind file\` alone keeps the templates of an unused SLS. \`undo\` brings deleted files back.`,
  example: {
    command: "salt-codemod apply remove-unused",
    before:
      "{% set port = 80 %}\n{% set package = 'nginx' %}\nweb:\n  pkg.installed:\n    - name: {{ package }}\n",
    after: "{% set package = 'nginx' %}\nweb:\n  pkg.installed:\n    - name: {{ package }}\n",
  },
  limits: [
    "It cannot see an SLS that is applied by hand, by `master_tops` or from another repository. Name those under `entry_points` in the project file.",
    "It refuses to delete a file that is not UTF-8 text, since the patch could not hold it.",
    "A key, macro or variable that only a deleted file read is found by the next run.",
  ],
  options: {
    kind: {
      type: "list",
      default: DEFAULT_KINDS,
      placeholder: "KIND",
      description: `What to delete, of ${UNUSED_KINDS.join(", ")}. Commas may join several`,
    },
  },
  check: ({ kind }) => void kindsFrom(kind),
  epilogue: ({ changes }, { kind }) =>
    changes.length === 0 && kind.join() === DEFAULT_KINDS.join()
      ? [
          "It looked only for variables and imports. For the rest of what `unused` lists, pass --kind and --unsafe.",
        ]
      : [],
  plan(_, context) {
    const { tree, options } = context;
    const found = unusedIn(tree, kindsFrom(options.kind)).filter(({ path }) => context.mayEdit(path));
    for (const each of found)
      if (each.doubt)
        context.info(each, "may-be-used", `\`${each.name}\` was left, as it may be in use: ${each.doubt}`);
    for (const { at, code, message } of unusedNotes(tree, found)) context.warn(at, code, message);
    const sure = found.filter(({ doubt }) => !doubt);
    const files = sure.filter(isWholeFile);
    const deleted = files.length > 0 ? removeFiles(files, context) : undefined;
    const parts = sure.filter((each) => !isWholeFile(each) && !(context.isUnsafe && deleted?.has(each.path)));
    removeKeys(
      parts.filter(({ kind }) => kind === "key"),
      context,
    );
    removeVariables(
      parts.filter(({ kind }) => kind !== "key"),
      context,
    );
  },
});
