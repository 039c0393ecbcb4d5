import {
  couldPrint,
  Draft,
  defineTransform,
  mentionsOf,
  References,
  referringFiles,
  UsageError,
} from "salt-codemod/internal";
import { checkCollisions } from "./definitions.ts";
import { reportMentions } from "./mentions.ts";
import { doubtHiddenRequisites, renameIn } from "./references.ts";
import { filesOf, idOf, type Rename } from "./rename.ts";
import { couldBe, Survey } from "./survey.ts";

export default defineTransform({
  name: "rename-id",
  summary: "Rename a state ID and every reference to it",
  description: `Follows the ID into requisites of every kind, \`extend\`, \`exclude\`, \`state.sls_id\` and the return keys that Jinja reads, anywhere in the tree. \`file: x\` is changed only if the ID has a \`file\` state, and a requisite on another state's \`name\` is left alone. IDs built from \`tplroot\`, \`sls\` and literal \`set\` variables count by their value.

An ID is its states' default \`name\`. A state that has none is given the old ID as its \`name\`, so it manages the same thing.

Where several files define the ID, the paths that you give choose one, and each reference goes to the definition that it is applied with. \`--all\` renames every definition in the paths.

The change is unsafe if a glob would match differently, or if Jinja, Python or a script may refer to the ID in a way that cannot be followed. Each such place gets a warning.`,
  example: {
    command: "salt-codemod apply rename-id --from /etc/motd --to motd",
    before:
      "/etc/motd:\n  file.managed:\n    - contents: Hello\n\ngreet:\n  cmd.run:\n    - name: wall Hello\n    - onchanges:\n      - file: /etc/motd\n",
    after:
      "motd:\n  file.managed:\n    - name: /etc/motd\n    - contents: Hello\n\ngreet:\n  cmd.run:\n    - name: wall Hello\n    - onchanges:\n      - file: motd\n",
  },
  limits: [
    "It refuses an ID that Jinja builds from pillar, grains or a macro's arguments.",
    "It refuses a new ID that is applied together with the renamed one. One that is defined elsewhere makes the change unsafe.",
    "A templated requisite that is spelt like some state's ID or name is taken to mean that state.",
    "An ID such as `{{ sls }}-conf` is written out in full if the new one does not start the same way.",
    "It cannot see references outside the tree, such as those in external pillar or in another repository.",
  ],
  options: {
    from: { type: "string", required: true, placeholder: "ID", description: "The ID as it is now" },
    to: { type: "string", required: true, placeholder: "ID", description: "The new ID" },
    all: { type: "boolean", description: "Rename it in each of several files that define it" },
  },
  check({ from, to }) {
    if (from === to) throw new UsageError("--from and --to are the same ID");
    for (const id of [from, to]) {
      if (/^(?:\s*|include|exclude|extend|__.*)$|_\|-|\p{Cc}/u.test(id))
        throw new UsageError(`${JSON.stringify(id)} cannot be a state's ID`);
      if (/\{[{%#]/.test(id))
        throw new UsageError(`give the ID as Salt sees it, without Jinja, not as ${id}`);
    }
  },
  plan(_, context) {
    const { tree, isTarget, options } = context;
    const { from, to } = options;
    const survey = new Survey(tree);
    const draft = new Draft(context);
    const defined = survey.states.filter((state) => idOf(state, from));
    const renamed = defined.filter(({ path }) => isTarget(path));
    const files = filesOf(renamed);
    const [first] = files;

    if (first === undefined) {
      const ids = survey.states.flatMap((state) => (isTarget(state.path) ? state.ids : []));
      const done = ids.find((id) => couldBe(id, to));
      if (done) return context.info(done, "already-done", `\`${to}\` is defined, and \`${from}\` is not`);
      const isLikely = (pattern: readonly string[]): boolean =>
        /\w/.test(pattern.join("")) && couldPrint(pattern, from);
      const built = ids.filter(({ patterns }) => patterns.some(isLikely));
      for (const id of built)
        draft.refuse(
          id,
          "templated-id",
          `Jinja may make \`${from}\` of \`${id.text}\`. If so, rename it by hand`,
        );
      if (built.length > 0) return;
      const hint = defined[0] ? `It is defined in ${defined[0].path}` : "Check it with `salt-codemod find`";
      throw new UsageError(`no state in the paths given has the ID \`${from}\`. ${hint}`);
    }
    if (files.length > 1 && !options.all) {
      const message = `\`${from}\` is defined in ${files.length} files. Give the path of the one to rename, or pass --all`;
      for (const state of renamed) draft.refuse(idOf(state, from) ?? state, "ambiguous-id", message);
      return;
    }

    const rivals = defined.filter(({ path }) => !isTarget(path));
    const namesakes = survey.states.filter(
      (state) => !idOf(state, from) && state.names.some((name) => couldBe(name, from)),
    );
    const rename: Rename = { from, to, tree, survey, draft, renamed, files, rivals, namesakes };
    checkCollisions(rename);
    const mentions = mentionsOf(tree, [from]);
    const concerned = new Set([
      ...files,
      ...survey.indirect,
      ...[...mentions, ...mentionsOf(tree, [to, "sls_id", "id_exists", "exclude"])].map(({ path }) => path),
    ]);
    for (const path of referringFiles(tree).filter((each) => concerned.has(each))) {
      References.read(tree, path, (references) => {
        renameIn(references, rename);
        if (tree.holdsStates(path)) doubtHiddenRequisites(references, rename);
      });
    }
    reportMentions(mentions, rename);
    draft.submit(`rename ${from} to ${to}`, first, { kind: "rename-id", from, to, paths: files });
  },
});
