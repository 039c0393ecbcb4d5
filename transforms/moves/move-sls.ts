import { defineTransform, locationOfUrl, type SaltTree, UsageError } from "salt-codemod/internal";
import { Move, type Request } from "./move.ts";
import { notFound, planMove } from "./plan.ts";

/** `a.b`, `a/b` and `a/b.sls` are all `a/b`. */
const stemOf = (name: string): string => name.replace(/\.sls$|\/$/, "").replaceAll(".", "/");

export default defineTransform({
  name: "move-sls",
  summary: "Move an SLS file or folder, and update every reference to it",
  description: `\`--from a.b\` means the file \`a/b.sls\` or, if there is none, the folder \`a/b\` with all that is in it. Write \`a/b/\` for the folder where both exist, and \`a.b.init\` for its \`init.sls\` alone.

It updates includes, top files, \`sls:\` requisites, excludes, Jinja imports, \`salt://\` URLs, orchestrations, reactors, schedules, calls such as \`state.apply\`, and master and minion settings. Each keeps its spelling: dots or slashes, relative or absolute. A file's saltcheck tests move with it. For a file that is no SLS, use \`move-file\`.

References built from \`tpldir\`, \`slspath\`, variables, macro arguments, map files and the tree's own pillar count by their
value, and mean the same file afterwards.

The change is unsafe if a glob would match differently, if the move changes a path, a pillar key or anything else that is
built from \`sls\`, \`tpldir\` or a URL that changes, or if Jinja, Python or a script may refer to the old name in a way that cannot be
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
        throw new UsageError(
          `${JSON.stringify(name)} is not an SLS name such as web.ssl. To move any other file, use move-file`,
        );
    }
    if (stemOf(from) === stemOf(to)) throw new UsageError("--from and --to are the same name");
  },
  plan(_, context) {
    const { tree, isTarget } = context;
    const { from, to, pillar: isPillar } = context.options;
    const [old, now] = [stemOf(from), stemOf(to)];
    const request: Request = {
      from,
      to,
      isPillar,
      file: from.endsWith("/") ? undefined : [`${old}.sls`, `${now}.sls`],
      folder: from.endsWith(".sls") ? undefined : [old, now],
    };
    const asPaths = [locationOfUrl(from), locationOfUrl(to)] as const;
    if (
      !Move.find(tree, request, isTarget) &&
      Move.find(tree, { ...request, file: asPaths, folder: asPaths }, isTarget)
    )
      throw new UsageError(
        `${from} is not an SLS. Use: salt-codemod apply move-file --from ${from} --to ${to}${isPillar ? " --pillar" : ""}`,
      );
    if (!planMove(request, context)) throw notFound("SLS", request, tree, adviceOn(old, tree));
  },
});

/** The usual slip is to give the path in the repository. */
function adviceOn(stem: string, tree: SaltTree): string {
  const root = [...tree.stateRoots, ...tree.pillarRoots].find((each) => stem.startsWith(`${each}/`));
  return root === undefined
    ? "Check the name"
    : `Name both as an include does, as in ${stem.slice(root.length + 1).replaceAll("/", ".")}`;
}
