import { daemonSettings, type Refactoring, type SaltTree } from "salt-codemod/internal";
import type { Move } from "./move.ts";

/** Salt syncs all that is in `_modules`, `_states` and their kin, and runs a state's tests from `saltcheck-tests`. */
const FOUND_BY_PLACE = /^_[a-z]+\/.*\.py$|(?:^|\/)saltcheck-tests\//;

/** Reports what a move changes though no reference shows it. */
export function reportHazards(move: Move, tree: SaltTree, draft: Refactoring): void {
  const { index } = tree;
  const path = move.pathOf(move.from);
  if ([move.from, move.to].includes("top.sls"))
    draft.doubt(
      { path },
      "top-file",
      "Salt takes `top.sls` for the top file, so this changes what every minion gets. Check `state_top` on the master",
    );
  for (const link of tree.links) {
    if (link.some((each) => `${each}/`.startsWith(`${path}/`)))
      draft.doubt(
        { path: link[0] },
        "link-left",
        `this link to ${link[1]} is not moved or changed. Mend it by hand`,
      );
  }
  for (const each of tree.unlisted.filter((other) => other.startsWith(`${path}/`)))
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

  const [placed] = [...move.files].find((both) => both.some((each) => FOUND_BY_PLACE.test(each))) ?? [];
  if (placed !== undefined && move.names.length === 0 && !move.isPillar)
    draft.doubt(
      { path: move.pathOf(placed) },
      "found-by-place",
      "Salt finds modules and saltcheck tests by their folder and name, so this changes what it loads. Check what calls them",
    );
  const hasSlsName = (location: string): boolean => /^[^.]*\.sls$/.test(location);
  for (const [from, to] of move.files) {
    const at = { path: move.pathOf(from) };
    if (/\.(?:sls|jinja)$/.test(from) && index.isBroken(at.path))
      draft.doubt(
        at,
        "unread-file",
        "this file is broken, so what it refers to was not followed. Check it by hand",
      );
    if (hasSlsName(from) && !hasSlsName(to) && index.loads.isEntry(at.path))
      draft.doubt(
        at,
        "no-sls-name",
        `no SLS name means \`${to}\`, so nothing could apply it. Choose a path with no dot but that of \`.sls\``,
      );
  }
}
