import {
  edit,
  type Intent,
  Refactoring,
  Relocation,
  type SaltTree,
  slsNameAt,
  type TransformContext,
  UsageError,
  warnOfWrittenOut,
} from "salt-codemod/internal";
import { intentsOfIds, reportChangedValues, reportReadUrls } from "./changed-values.ts";
import { reportCopiedFiles, reportHazards, reportPrintedSources } from "./hazards.ts";
import { reportMentions } from "./mentions.ts";
import { Move, type Request } from "./move.ts";
import { MovedReferences } from "./references.ts";
import { reportShortPaths } from "./short-paths.ts";

type Context = Pick<
  TransformContext,
  "tree" | "isTarget" | "isIgnored" | "change" | "info" | "warn" | "refuse"
>;

/** Moves the files, and makes every reference follow. False if there is nothing under either name. */
export function planMove(request: Request, context: Context): boolean {
  const { tree, isTarget } = context;
  const { from, to, file, folder } = request;
  const move = Move.find(tree, request, isTarget);
  const back: Request = {
    ...request,
    from: to,
    to: from,
    file: file && [file[1], file[0]],
    folder: folder && [folder[1], folder[0]],
  };
  const done = Move.find(tree, back, isTarget);
  // After a move into a folder of its own name, the old name still finds something.
  const isInside = move?.isFolder && !move.from.startsWith(`${move.to}/`);
  if (done && (!move || (isInside && [...move.files.keys()].every((each) => done.files.has(each))))) {
    const [location = ""] = done.files.keys();
    context.info({ path: done.pathOf(location) }, "already-done", `${to} exists, and ${from} does not`);
    return true;
  }
  if (!move) return false;

  const draft = new Refactoring(context);
  for (const path of move.obstacles)
    draft.refuse(
      { path },
      "name-taken",
      `this file has a name that moving ${from} to ${to} needs. Choose another`,
    );
  for (const { path, newPath } of move.steps) draft.add(edit.moveFile(path, newPath));
  reportHazards(move, tree, draft);
  reportPrintedSources(move, context);

  const relocations = tree.index.renders.map((render) => new Relocation(tree, render, move.locate));
  const references = new MovedReferences(move, tree, draft);
  for (const relocation of relocations) references.add(relocation);
  for (const at of draft.repoint(tree, references.rewrites, (fixed) => warnOfWrittenOut(context, fixed)))
    draft.doubt(
      at,
      "templated-reference",
      `\`${at.source}\` must change, but is built in a way that cannot be rewritten. Change it by hand`,
    );
  reportCopiedFiles(references.rewrites, context);
  reportChangedValues(relocations, context, draft);
  reportReadUrls(references.changes, context, draft);
  reportMentions(move, tree, draft);
  if (move.names.length === 0) reportShortPaths(move, tree, draft);
  const [first = ""] = move.files.keys();
  draft.submit(
    `move ${from} to ${to}`,
    move.pathOf(first),
    intentOf(move),
    ...relocations.flatMap(intentsOfIds),
  );
  return true;
}

/** No `salt://` URL names a file of pillar, and a move that renames an SLS covers the URLs under it. */
function intentOf({ from, to, names, isFolder: folder, isPillar: pillar }: Move): Intent {
  return names.length > 0 || pillar
    ? { kind: "move-sls", from: slsNameAt(from), to: slsNameAt(to), folder, pillar }
    : { kind: "move-file", from, to };
}

export function notFound(
  what: string,
  { from, isPillar }: Request,
  tree: SaltTree,
  advice: string,
): UsageError {
  const [roots, kind, flag] = isPillar
    ? [tree.pillarRoots, "pillar", "--pillar-root"]
    : [tree.stateRoots, "state", "--state-root"];
  return new UsageError(
    `found no ${what} or folder ${from} in the paths given, under the ${kind} roots (${roots.join(", ") || "none was found"}). ` +
      `${advice}, or give the root with ${flag}${isPillar ? "" : ". For pillar, pass --pillar"}`,
  );
}
