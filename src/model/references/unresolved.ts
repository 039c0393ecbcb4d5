// What it means when a reference names nothing. `check` and the proof of the whole tree both ask.

import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import type { Use } from "./uses.ts";
import { wayOf } from "./via.ts";

/** Whether Salt fails if a reference names nothing. */
export const mustResolve = ({ via, load }: Use): boolean => wayOf(via).mustResolve && !load?.isOptional;

/** Whether the first part of a name is the tree's own, and so not that of another formula. */
export function isInOwnFolder(tree: SaltTree, { render, inPillar }: Use, top: string): boolean {
  const root = inPillar ? tree.pillarRootOf(render.path) : tree.stateRootOf(render.path);
  return (
    tree.fileServer.servedUnder(render.path, top, inPillar).length > 0 ||
    (root !== undefined && tree.has(posix.join(root, `${top}.sls`)))
  );
}

/**
 * A target of a top file that applies a requisite's SLS and none of `homes`. It is sure if no other target could give
 * one of those to the same minions, and all that they get can be seen.
 */
export function targetLacking(
  { index }: SaltTree,
  { render }: Use,
  homes: readonly string[],
): { target: DataNode; isSure: boolean } | undefined {
  const { runs } = index;
  const target = runs.targetsOf(render.path).find((each) => !homes.some((path) => runs.gives(each, path)));
  if (!target) return undefined;
  const mayGet = (path: string): boolean =>
    runs.targetsOf(path).some((other) => runs.couldMeet(target, other));
  return { target, isSure: !homes.some(mayGet) && !runs.isOpen(target, (path) => index.isRead(path)) };
}

/** An environment that applies a reference's SLS, and serves none of the files that it means in the others. */
export function environmentLacking(tree: SaltTree, use: Use): string | undefined {
  const { index, fileServer } = tree;
  const { render, node, load, environment, owner, via } = use;
  const isChoice = via === "source" && (node?.kind !== "entry" || owner?.args("saltenv").length !== 0);
  if (
    fileServer.overlaidRoots(false).length === 0 ||
    environment !== undefined ||
    isChoice ||
    use.at.texts.length > 1
  )
    return undefined;
  // A test may well ask which environment this is, and a loaded file may be another one there.
  const isAlways =
    use.path === render.path && (load ? !load.isUnderTest : node !== undefined && !node.context.fork);
  const { certain } = index.filesOf(use);
  if (!isAlways || certain.length === 0) return undefined;
  return index.runs
    .environmentsApplying(render.path)
    .find((name) => !certain.some((path) => fileServer.isServedIn(name, path, false)));
}

/** An environment that applies a requisite's SLS, and has other files in the place of all that have its target. */
export function environmentLackingState(tree: SaltTree, use: Use): string | undefined {
  const { index, fileServer } = tree;
  if (use.kind !== "state" || fileServer.overlaidRoots(false).length === 0) return undefined;
  const answer = index.definitionsOf(use);
  const lacks = (name: string): boolean =>
    answer.certain.length > 0 &&
    [...answer.certain, ...index.states.labelled(use.name).certain].every(
      ({ render }) =>
        fileServer.isReplacedIn(name, render.path) && !index.runs.isIncludedWithEnvironment(render.path),
    ) &&
    !answer.possible.some(({ render }) => fileServer.isServedIn(name, render.path, false));
  return index.runs.environmentsApplying(use.render.path).find(lacks);
}

/** The text of the SLS files whose states cannot be seen: those in Python, and those that are broken. */
const unreadTexts = perTree((tree) =>
  tree.paths
    .filter((path) => path.endsWith(".sls") && tree.index.hasUnreadStates(path))
    .map((path) => searchableText(tree, path)),
);

export function isInUnreadSls(tree: SaltTree, text: string): boolean {
  return unreadTexts(tree).some((each) => each.includes(text));
}

const namedByBuild = perTree((tree) => {
  const scripts = tree.paths
    .filter((path) => /\.(?:py|sh|mk|spec)$|(?:^|\/)Makefile$/.test(path))
    .map((path) => searchableText(tree, path));
  return memoized((location: string) => scripts.some((text) => text.includes(location)));
});

/** Whether a script of the tree spells out a missing file's path, and so may make it. */
export function isNamedByBuild(tree: SaltTree, location: string): boolean {
  return namedByBuild(tree)(location);
}
