import {
  daemonSettings,
  defineTransform,
  edit,
  Refactoring,
  Relocation,
  slsNameAt,
  UsageError,
} from "salt-codemod/internal";
import { intentsOfIds, reportChangedValues } from "./changed-values.ts";
import { reportMentions } from "./mentions.ts";
import { Move, stemOf } from "./move.ts";
import { MovedReferences } from "./references.ts";

export default defineTransform({
  name: "move-sls",
  summary: "Move an SLS file or folder, and update every reference to it",
  description: `\`--from a.b\` means the file \`a/b.sls\` or, if there is none, the folder \`a/b\` with all that is in it. Write \`a/b/\` for the folder where both exist, and \`a.b.init\` for its \`init.sls\` alone.

It updates includes, top files, \`sls:\` requisites, excludes, Jinja imports, \`salt://\` URLs, orchestrations, reactors, schedules, calls such as \`state.apply\`, and master and minion settings. Each keeps its spelling: dots or slashes, relative or absolute. A file's saltcheck tests move with it.

References built from \`tpldir\`, \`slspath\`, variables, macro arguments, map files and the tree's own pillar count by their
value, and mean the same file afterwards.

The change is unsafe if a glob would match differently, if the move changes a path, a pillar key or anything else that is
built from \`sls\` or \`tpldir\`, or if Jinja, Python or a script may refer to the old name in a way that cannot be
followed. Each such place gets a warning. An ID that is built from them may change, if its state has a \`name\`.`,
  example: {
    command: "salt-codemod apply move-sls --from web.ssl --to web.tls",
    before: "include:\n  - .ssl\n\nnginx:\n  service.running:\n    - watch:\n      - sls: web.ssl\n",
    after: "include:\n  - .tls\n\nnginx:\n  service.running:\n    - watch:\n      - sls: web.tls\n",
  },
  limits: [
    "It refuses to replace a file, or to put `a.sls` beside `a/init.sls`, which it would hide.",
    "Command lines in scripts and states are reported, and not edited.",
    "A templated URL or import is taken to name an SLS file only if the end of it is written out.",
    "A name that `tplroot` or `tpldir` can no longer give is written out in full.",
    "It cannot see references outside the tree, such as those in `master_tops` or in another repository.",
  ],
  options: {
    from: { type: "string", required: true, placeholder: "a.b", description: "The SLS or folder to move" },
    to: { type: "string", required: true, placeholder: "c.d", description: "Its new name" },
    pillar: { type: "boolean", description: "Move it in the pillar tree, and not the state tree" },
  },
  check({ from, to }) {
    for (const name of [from, to]) {
      if (
        !stemOf(name)
          .split("/")
          .every((part) => /^[\p{L}\p{N}_@+][\p{L}\p{N}_@+-]*$/u.test(part))
      )
        throw new UsageError(`${JSON.stringify(name)} is not an SLS name such as web.ssl`);
    }
    if (stemOf(from) === stemOf(to)) throw new UsageError("--from and --to are the same name");
  },
  plan(_, context) {
    const { tree, index, isTarget } = context;
    const { from, to, pillar } = context.options;
    const move = Move.find(tree, from, to, pillar, isTarget);
    // After a move into a folder of its own name, the old name still finds something.
    const done = Move.find(tree, to, from, pillar, isTarget);
    if (done && (!move || (move.isFolder && [...move.files.keys()].every((each) => done.files.has(each))))) {
      const [location = ""] = done.files.keys();
      return context.info(
        { path: done.pathOf(location) },
        "already-done",
        `${to} exists, and ${from} does not`,
      );
    }
    if (!move) {
      const [roots, kind, flag] = pillar
        ? [tree.pillarRoots, "pillar", "--pillar-root"]
        : [tree.stateRoots, "state", "--state-root"];
      throw new UsageError(
        `found no SLS or folder ${from} in the paths given, under the ${kind} roots (${roots.join(", ") || "none was found"}). ` +
          `Check the name, or give the root with ${flag}${pillar ? "" : ". For pillar, pass --pillar"}`,
      );
    }

    const draft = new Refactoring(context);
    for (const path of move.obstacles)
      draft.refuse(
        { path },
        "name-taken",
        `this file has a name that moving ${from} to ${to} needs. Choose another`,
      );
    const moved = new Set([...move.files.keys()].map((location) => move.pathOf(location)));
    for (const [old, location] of move.files)
      draft.add(edit.moveFile(move.pathOf(old), move.pathOf(location)));
    if ([move.from, move.to].includes("top.sls"))
      draft.doubt(
        { path: move.pathOf(move.from) },
        "top-file",
        "Salt takes `top.sls` for the top file, so this changes what every minion gets. Check `state_top` on the master",
      );
    for (const link of tree.links) {
      if (link.some((path) => `${path}/`.startsWith(`${move.pathOf(move.from)}/`)))
        draft.doubt(
          { path: link[0] },
          "link-left",
          `this link to ${link[1]} is not moved or changed. Mend it by hand`,
        );
    }
    for (const path of tree.unlisted.filter((each) => each.startsWith(`${move.pathOf(move.from)}/`)))
      draft.doubt(
        { path },
        "left-behind",
        "this is never listed or followed, so it would stay in the old folder. Move it by hand",
      );
    for (const setting of pillar ? [] : daemonSettings(tree, "master_tops"))
      if (setting.entries.some(({ name }) => name))
        draft.doubt(
          setting,
          "outside-tree",
          "`master_tops` assigns states from outside the tree. Check what it gives",
        );
    for (const path of moved) {
      if (/\.(?:sls|jinja)$/.test(path) && index.isBroken(path))
        draft.doubt(
          { path },
          "unread-file",
          "this file is broken, so what it refers to was not followed. Check it by hand",
        );
    }

    const relocations = index.renders.map((render) => new Relocation(tree, render, move.locate));
    const references = new MovedReferences(move, tree, draft);
    for (const relocation of relocations) references.add(relocation);
    for (const at of draft.repoint(tree, references.rewrites))
      draft.doubt(
        at,
        "templated-reference",
        `\`${at.source}\` must change, but is built in a way that cannot be rewritten. Change it by hand`,
      );
    reportChangedValues(relocations, context, draft);
    reportMentions(move, tree, draft);
    const [first = ""] = moved;
    draft.submit(
      `move ${from} to ${to}`,
      first,
      {
        kind: "move-sls",
        from: slsNameAt(move.from),
        to: slsNameAt(move.to),
        folder: move.isFolder,
        pillar,
      },
      ...relocations.flatMap(intentsOfIds),
    );
  },
});
