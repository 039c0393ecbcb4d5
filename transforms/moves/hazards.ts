import { posix } from "node:path";
import {
  daemonSettings,
  loadsInContents,
  type Refactoring,
  type ReferenceRewrite,
  type SaltTree,
  type State,
  type TransformContext,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";

/** Salt syncs all that is in `_modules`, `_states` and their kin, and runs a state's tests from `saltcheck-tests`. */
const FOUND_BY_PLACE = /^_[a-z]+\/.*\.py$|(?:^|\/)saltcheck-tests\//;

/** Reports what a move changes though no reference shows it. */
export function reportHazards(move: Move, tree: SaltTree, draft: Refactoring): void {
  const { index } = tree;
  const isMoved = (path: string): boolean =>
    move.pathsOf(move.from).some((each) => `${path}/`.startsWith(`${each}/`));
  if ([move.from, move.to].includes("top.sls"))
    draft.doubt(
      { path: move.pathOf(move.from) },
      "top-file",
      "Salt takes `top.sls` for the top file, so this changes what every minion gets. Check `state_top` on the master",
    );
  for (const link of tree.links) {
    if (link.some(isMoved))
      draft.doubt(
        { path: link[0] },
        "link-left",
        `this link to ${link[1]} is not moved or changed. Mend it by hand`,
      );
  }
  for (const each of tree.unlisted.filter(isMoved))
    draft.doubt(
      { path: each },
      "left-behind",
      "this is never listed or followed, so it would stay in the old folder. Move it by hand",
    );
  for (const setting of move.isPillar || move.names.length === 0 ? [] : daemonSettings(tree, "master_tops"))
    if (setting.entries.some(({ name }) => name))
      draft.doubt(
        setting,
        "outside-tree",
        "`master_tops` assigns states from outside the tree. Check what it gives",
      );
  const paths = new Set(move.steps.map(({ path }) => path));
  for (const { at, files } of loadsInContents(tree)) {
    const loaded = files.find((each) => paths.has(each));
    if (loaded !== undefined)
      draft.doubt(
        at,
        "possible-reference",
        `this text is rendered again, and then may load ${loaded}. Change it by hand`,
      );
  }

  const [placed] = [...move.files].find((both) => both.some((each) => FOUND_BY_PLACE.test(each))) ?? [];
  if (placed !== undefined && move.names.length === 0 && !move.isPillar)
    draft.doubt(
      { path: move.pathOf(placed) },
      "found-by-place",
      "Salt finds modules and saltcheck tests by their folder and name, so this changes what it loads. Check what calls them",
    );
  const hasSlsName = (location: string): boolean => /^[^.]*\.sls$/.test(location);
  for (const { from, to, path } of move.steps) {
    const at = { path };
    if (/\.(?:sls|jinja)$/.test(from) && index.isBroken(at.path))
      draft.doubt(
        at,
        "unread-file",
        "this file is broken, so what it refers to was not followed. Check it by hand",
      );
    for (const { state } of index.fetchesOf(at.path).filter(({ isGuess }) => !isGuess))
      if (goesByName(state, from, to))
        draft.doubt(
          state,
          "name-matters",
          `\`archive.extracted\` goes by the name of \`${from}\`, for its format or its line in \`source_hash\`. Give \`archive_format\` or \`source_hash_name\``,
        );
    if (hasSlsName(from) && !hasSlsName(to) && index.loads.isEntry(at.path))
      draft.doubt(
        at,
        "no-sls-name",
        `no SLS name means \`${to}\`, so nothing could apply it. Choose a path with no dot but that of \`.sls\``,
      );
  }
}

/** Whether a state works something out from the part of its source's name that changes. */
function goesByName(state: State, from: string, to: string): boolean {
  if (state.function !== "archive.extracted") return false;
  const formatOf = (location: string): string | undefined => /(?:\.tar)?\.[^./]*$/.exec(location)?.[0];
  const hasHashFile = state
    .args("source_hash")
    .some(({ scalars }) => scalars.some(({ source }) => source.includes("/")));
  return (
    (formatOf(from) !== formatOf(to) && !state.alwaysHas("archive_format")) ||
    (posix.basename(from) !== posix.basename(to) && hasHashFile && !state.alwaysHas("source_hash_name"))
  );
}

/** Salt gives a template its URL as `source`, which many print in a header. That is meant to follow, so it is no doubt. */
export function reportPrintedSources(
  move: Move,
  { tree: { index }, warn }: Pick<TransformContext, "tree" | "warn">,
): void {
  const [first, ...more] = move.steps
    .map(({ path }) => path)
    .filter((path) => index.loads.isTemplate(path) && index.loads.renderer.of(path).trace.free.has("source"));
  if (first === undefined) return;
  const others = more.length > 0 ? `. So it is with ${more.length} more` : "";
  warn(
    { path: first },
    "source-printed",
    `this template reads \`source\`, its own URL, so the file changes on minions and what watches it runs${others}`,
  );
}

/** A file that is copied as it is takes its Jinja tags along, so an edit to one shows on minions. */
export function reportCopiedFiles(
  rewrites: readonly ReferenceRewrite[],
  { tree: { index }, warn }: Pick<TransformContext, "tree" | "warn">,
): void {
  for (const at of new Map(rewrites.map(({ at }) => [at.path, at])).values())
    if (index.isCopied(at.path))
      warn(
        at,
        "copied-file",
        "a state copies this file as it is, so it changes on minions and what watches it runs",
      );
}
