import {
  defineTransform,
  isWithin,
  mentionsOf,
  nearestNames,
  Refactoring,
  saysSomething,
  UsageError,
  warnOfWrittenOut,
} from "salt-codemod/internal";
import { checkCollisions, definitionRewrites, keepNames } from "./definitions.ts";
import { reportMentions } from "./mentions.ts";
import { findsByName, referenceRewrites } from "./references.ts";
import { filesOf, type Rename } from "./rename.ts";

export default defineTransform({
  name: "rename-id",
  summary: "Rename a state ID and every reference to it",
  description: `Follows the ID into requisites of every kind, \`extend\`, \`exclude\`, \`state.sls_id\` and the return keys that Jinja reads, anywhere in the tree. \`file: x\` is changed only if the ID has a \`file\` state, and a requisite on another state's \`name\` is left alone. IDs and requisites built from \`tplroot\`, \`sls\`, variables, macro arguments, map files and the tree's own pillar count by their value.

An ID is its states' default \`name\`. A state that has none is given the old ID as its \`name\`, so it manages the same thing.

Where several files define the ID, the paths that you give choose one, and each reference goes to the definition that it is applied with. \`--all\` renames every definition in the paths.

The change is unsafe if a glob would match differently, or if Jinja, Python or a script may refer to the ID in a way that cannot be followed. Each such place gets a warning. So does a name that has to be written out in the place of a loop's variable or a macro's parameter.`,
  example: {
    command: "salt-codemod apply rename-id --from /etc/motd --to motd",
    before:
      "/etc/motd:\n  file.managed:\n    - contents: Hello\n\ngreet:\n  cmd.run:\n    - name: wall Hello\n    - onchanges:\n      - file: /etc/motd\n",
    after:
      "motd:\n  file.managed:\n    - name: /etc/motd\n    - contents: Hello\n\ngreet:\n  cmd.run:\n    - name: wall Hello\n    - onchanges:\n      - file: motd\n",
  },
  limits: [
    "It refuses an ID that Jinja builds from values outside the tree, or from a literal that something else reads too.",
    "It refuses a new ID that is applied together with the renamed one. One that is defined elsewhere makes the change unsafe.",
    "A templated requisite that is worked out like some state's ID or name is taken to mean that state.",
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
    const { tree, index, isTarget, options } = context;
    const { from, to } = options;
    const draft = new Refactoring(context);
    const withId = index.statesWithId(from).certain;
    const defined = withId.filter(({ inExtend }) => !inExtend);
    const chosen = defined.filter(({ id, render }) => isTarget(id?.path ?? "") || isTarget(render.path));
    const files = filesOf(chosen);
    const [first] = files;
    if (first === undefined) {
      const done = index
        .statesWithId(to)
        .certain.find(({ path, inExtend }) => isTarget(path) && !inExtend)?.id;
      if (done) return context.info(done, "already-done", `\`${to}\` is defined, and \`${from}\` is not`);
      const built = index.states
        .couldHaveId(from)
        .flatMap(({ state: { id, inExtend }, text }) =>
          id && !inExtend && isTarget(id.path) && saysSomething(text) ? id : [],
        );
      for (const id of built)
        draft.refuse(
          id,
          "templated-id",
          `Jinja may make \`${from}\` of \`${id.source}\`. If so, rename it by hand`,
        );
      if (built.length > 0) return;
      const [near] = defined[0] ? [] : nearestNames(from, context.tree.index.states.knownIds);
      const hint = defined[0]
        ? `It is defined in ${defined[0].path}`
        : near
          ? `Did you mean \`${near}\`?`
          : "`salt-codemod find --id '*'` lists the IDs";
      throw new UsageError(`no state in the paths given has the ID \`${from}\`. ${hint}`);
    }
    if (files.length > 1 && !options.all) {
      const message = `\`${from}\` is defined in ${files.length} files. Give the path of the one to rename, or pass --all`;
      for (const state of chosen) draft.refuse(state.id ?? state, "ambiguous-id", message);
      return;
    }

    const extensions = index.states
      .usesSpelling(from)
      .filter(
        (use) =>
          use.via === "extend" && index.definitionsOf(use).certain.every((state) => chosen.includes(state)),
      )
      .flatMap((use) => (use.owner && index.definitionsOf(use).certain.length > 0 ? use.owner : []));
    const rename: Rename = { from, to, tree, draft, renamed: new Set([...chosen, ...extensions]) };
    checkCollisions(rename);
    keepNames(rename);
    const definitions = definitionRewrites(rename);
    for (const definition of definitions) draft.coverUse(definition);
    const rewrites = [...definitions, ...referenceRewrites(rename)];
    for (const at of draft.repoint(tree, rewrites, (fixed) => warnOfWrittenOut(context, fixed))) {
      const message = `Jinja makes \`${from}\` of \`${at.source}\` in a way that cannot be rewritten. Change it by hand`;
      if (definitions.some((each) => isWithin(at, each.at))) draft.refuse(at, "templated-id", message);
      else if (!findsByName(at, rename)) draft.doubt(at, "templated-reference", message);
    }
    reportMentions(mentionsOf(tree, [from]), rename);
    const paths = [...new Set(chosen.map(({ render }) => render.path))];
    draft.submit(`rename ${from} to ${to}`, first, {
      kind: "rename-id",
      from,
      to,
      paths: [...new Set([...files, ...paths])],
    });
  },
});
