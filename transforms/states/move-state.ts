import { posix } from "node:path";
import {
  appendStates,
  defineTransform,
  edit,
  excerptOf,
  type Intent,
  includeEdits,
  labelOf,
  locationsOf,
  type Note,
  plainSlsName,
  readOrRefuse,
  type SaltTree,
  type State,
  siteKey,
  type TransformContext,
  UsageError,
  unaliased,
  withComment,
} from "salt-codemod/internal";
import { checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { cutStates, withoutGapAtTop } from "./cut.ts";
import type { Move } from "./move.ts";
import { missingIncludeNotes, orderNotes } from "./move-notes.ts";
import { followMove } from "./move-references.ts";
import { listOf, type Piece, type ReasonToSkip, vanishing } from "./pieces.ts";
import { type CallPlace, explain, piecesToCut, refuses, selectedIn } from "./selected.ts";

type Context = TransformContext<{ readonly to: string }>;

/** What keeps a piece in its file. `leaving` has the places of all nodes that are to move. */
function objectionsTo(
  { call, isWholeId, nodes, enclosure }: Piece,
  leaving: ReadonlySet<string>,
  { index }: SaltTree,
): ReasonToSkip[] {
  const { path, document, node } = call;
  const object = (code: string, message: string, at: ReasonToSkip["at"] = call): ReasonToSkip[] => [
    { at, code, message },
  ];
  const printer = index.states.at(call).find(({ render }) => render.path !== path);
  if (node.body !== document.main || printer || !path.endsWith(".sls"))
    return object("shared-lines", "it is in a macro or a fragment, which is printed elsewhere");
  if (!isWholeId)
    return object(
      "split-id",
      "its ID has other functions, and Salt rejects one ID in two files. Select them all",
    );
  const alias = nodes
    .flatMap((each) => each.descendants())
    .find((each) => !leaving.has(siteKey(unaliased(each))));
  if (alias) return object("anchor-in-use", "the anchor of this alias would stay behind", alias);
  const tag = document.template.tags.find(({ name }) => name === "extends");
  if (tag)
    return object("shared-lines", "the file extends another template, which decides what is printed", {
      path,
      start: tag.start,
    });
  const { sideEffect } = enclosure;
  return sideEffect?.name === "break" || sideEffect?.name === "continue"
    ? object("side-effect", `this \`${sideEffect.name}\` decides what else is printed`, {
        path,
        start: sideEffect.start,
      })
    : [];
}

/** Refuses what cannot move, and then what shares an anchor with that. Returns the rest. */
function settle(places: readonly CallPlace[], context: Context): Piece[] {
  const pieces = piecesToCut(places, context);
  const leaving = new Set(
    pieces.flatMap(({ nodes }) => nodes.flatMap((node) => node.descendants().map(siteKey))),
  );
  const open = pieces.filter(
    (piece) =>
      !refuses(piece, [...objectionsTo(piece, leaving, context.tree), ...piece.objections], "move", context),
  );
  return open.length === pieces.length
    ? open
    : settle(
        open.flatMap(({ calls }) => calls),
        context,
      );
}

function moveOf(pieces: readonly [Piece, ...Piece[]], context: Context): Move | undefined {
  const { tree, index, options, refuse } = context;
  const [{ call }] = pieces;
  const name = plainSlsName(options.to);
  const root = tree.stateRootOf(call.path);
  if (root === undefined) {
    refuse(
      call,
      "unknown-root",
      `cannot move ${listOf(pieces)}: the file's state root is not known. Name it with --state-root`,
    );
    return undefined;
  }
  const [file, init] = locationsOf(name).map((location) => posix.join(root, location)) as [string, string];
  const existing = tree.resolveSls(call.path, name);
  const path =
    existing ??
    (options.to.endsWith(".init") || tree.pathsUnder(posix.dirname(init)).length > 0 ? init : file);
  const to = existing === undefined ? undefined : readOrRefuse(existing, context, (document) => document);
  if (existing !== undefined && !to) return undefined;
  if (to && (!tree.holdsStates(path) || index.rendersOf(path).some((render) => render.path !== path))) {
    refuse(
      call,
      "not-a-state-file",
      `cannot move ${listOf(pieces)}: ${path} is not a state file, or Jinja loads it into another. Name another SLS`,
    );
    return undefined;
  }
  const declared = (each: string): State[] =>
    index.loads.renderer.of(each).states.filter(({ inExtend, isDead }) => !inExtend && !isDead);
  const moved = new Set(pieces.flatMap(({ calls }) => calls.flatMap((each) => index.states.at(each))));
  return {
    from: call.document,
    name,
    path,
    to,
    moved: [...moved],
    staying: declared(call.path).filter((state) => !moved.has(state)),
    present: to ? declared(path) : [],
    isUpward: index.runs.includes(path, call.path) && !index.runs.includes(call.path, path),
  };
}

function propose(pieces: readonly [Piece, ...Piece[]], move: Move, context: Context): void {
  const { tree, change, refuse, isIgnored } = context;
  const { from, name, path, to, isUpward } = move;
  const [{ call }] = pieces;
  const description = `move ${listOf(pieces)} to ${name}`;
  const nodes = pieces.flatMap((piece) => piece.nodes);
  const stretches = pieces.map(({ enclosure }) => {
    const rest = /[ \t]+#(?:(?!\{[{%#])[^\r\n])*|[ \t]*/y;
    rest.lastIndex = enclosure.end;
    rest.test(from.source);
    return { start: withComment(from, enclosure).start, end: rest.lastIndex };
  });
  const excerpt = excerptOf(tree, from, stretches, nodes, {
    location: tree.locationOf(path) ?? path,
    document: to,
  });
  if (excerpt.kind === "refusal") {
    refuse(call, excerpt.code, `cannot ${description}: ${excerpt.reason}. It needs editing by hand`);
    return;
  }
  const followed = followMove(tree, move);
  const includes = isUpward ? [] : includeEdits(tree, from, [name]);
  const calls = pieces.flatMap((piece) => piece.calls);
  const intents = calls.map(
    ({ idPattern, module }): Intent => ({
      kind: "move-state",
      id: idPattern,
      module,
      to: name,
      paths: [from.path, path],
    }),
  );
  const unsteady = excerpt.unsteady.map((tag) => ({
    at: { path: from.path, start: tag.start },
    message: "the Jinja that it needs would run once for each file, and may give them different values",
  }));
  const environment = to && tree.fileServer.environmentSeparating(from.path, path);
  const overlaid = environment
    ? [
        {
          at: call,
          message: `the environment ${environment} serves only one of the two files, so what it runs would change`,
        },
      ]
    : [];
  const doubts = [
    ...pieces.flatMap(({ objections }) => objections),
    ...followed.objections,
    ...unsteady,
    ...overlaid,
  ];
  const doubt = doubts.find(({ at }) => !isIgnored(at));
  const left: Note = {
    at: call,
    severity: "warning",
    code: "no-longer-applied",
    message: `${name} includes this file, so no include was added. Applying this file alone no longer runs ${listOf(pieces)}`,
  };
  const written = edit.intending(
    appendStates(from, excerpt.text, path, to),
    ...intents,
    ...(isUpward ? vanishing(calls) : []),
  );
  const cuts = cutStates(tree, from, nodes, includes);
  change(
    description,
    [...cuts, ...includes.map((each) => withoutGapAtTop(each, cuts)), written, ...followed.edits],
    {
      unsafe: doubt && explain(doubt, context),
      notes: [
        ...orderNotes(tree, move, includes),
        ...missingIncludeNotes(tree, move),
        ...(isUpward ? [left] : []),
      ],
    },
  );
}

export default defineTransform({
  name: "move-state",
  summary: "Move states to another SLS, with the Jinja that they need",
  description: `The states go to the end of the other file, which is made if need be. They take their comments, the \`if\`s and loops around
them, and the imports, \`set\`s, \`do\`s and macros that they read. With a glob for \`--id\`, this splits a long file.

- The old file gains the \`include\` that keeps them applied, and loses the blocks, \`set\`s and imports that served only them.
- Where \`sls\`, \`tpldir\` or the like would differ, a \`set\` keeps the old value. A relative import is written from the root.
- A requisite on the old SLS gains one on the new.
- Salt runs included states first. It warns where that changes the order.

The change needs \`--unsafe\` where some minion would get other states than before, or where an \`sls:\` requisite or an
\`exclude\` would cover other states.`,
  example: {
    command: "salt-codemod apply move-state --id nginx --to packages",
    before: "nginx:\n  pkg.installed: []\n\n/etc/motd:\n  file.managed:\n    - contents: Welcome\n",
    after: "include:\n  - packages\n\n/etc/motd:\n  file.managed:\n    - contents: Welcome\n",
  },
  limits: [
    "The states must come from one file, and an ID moves with all its functions. An `extend` stays, as does a state in a macro or a fragment.",
    "Jinja that both files need is copied, and so runs twice. Where it runs a command, draws a random value or appends to a list of pillar, the change needs `--unsafe`.",
    "A macro is copied, and stays in the old file too. It refuses where a macro call that stays changes a list or mapping that the states read.",
    "The new file does not include the old one, so it cannot be applied alone if its states require what stays. It says so.",
  ],
  options: {
    ...selectorOptions,
    to: {
      type: "string",
      required: true,
      placeholder: "SLS",
      description: "The SLS to move them to, such as `web.config`",
    },
  },
  check(options) {
    checkOptions(options);
    if (!/^[\w@+-]+(?:[./][\w@+-]+)*$/.test(options.to) || /\.sls$|^(?:top|init)$/.test(options.to))
      throw new UsageError(`--to takes the full name of an SLS, such as web.config, and not "${options.to}"`);
  },
  select: (options) => selectorFrom(options),
  scan(document, context): CallPlace[] {
    const { tree, options, isTarget, info } = context;
    if (!isTarget(document.path)) return [];
    if (tree.resolveSls(document.path, plainSlsName(options.to)) === document.path) {
      for (const call of document.selected)
        info(call, "already-there", `${labelOf(call)} is in ${options.to} already`);
      return [];
    }
    const extending = document.selected.filter(({ inExtend, parent }) => inExtend && !parent);
    for (const call of extending) info(call, "extends", `${labelOf(call)} extends a state, so it stays`);
    const starts = new Set(extending.map(({ start }) => start));
    return selectedIn(document, context, "move").filter(({ start }) => !starts.has(start));
  },
  plan(places, context) {
    const [one, other] = new Set(places.map(({ path }) => path));
    if (other !== undefined)
      throw new UsageError(
        `move-state: the selected states are in several files, such as ${one} and ${other}. Give the path of one`,
      );
    const [first, ...more] = settle(places, context);
    const move = first && moveOf([first, ...more], context);
    if (first && move) propose([first, ...more], move, context);
  },
});
