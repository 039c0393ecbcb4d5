// Which files can be unused at all, and which ones Salt or a person starts from.

import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import { fnmatch } from "../../salt/globs.ts";
import { foldersOf, isDocumentation, isTopFile } from "../../salt/paths.ts";
import { isOrchestration, isReaction } from "../references/purposes.ts";
import { daemonConfigs } from "../tree/daemon-settings.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";

/** Locations that Salt finds by itself: custom modules, saltcheck's tests and Windows package definitions. */
const FOUND_BY_SALT = /^_[a-z]+\/|(?:^|\/)saltcheck-tests\/|^win\/repo(?:-ng)?\//;
const IN_REACTOR_FOLDER = /(?:^|\/)reactors?\//;
/** Files that belong to the repository, wherever they are. */
const HOUSEKEEPING =
  /(?:^|\/)(?:\.git\w*|\.keep|LICEN[CS]E[^/]*|COPYING|FORMULA|[^/]*\.(?:example|sample)|test_[^/]+\.py|[^/]+_test\.py|conftest\.py)$/;
/** The folders of a repository that is a state root as a whole. */
const PROJECT_FOLDER = /^(?:\..*|tests?|docs?|examples?)$/i;

const rootOf = (tree: SaltTree, path: string): string | undefined =>
  tree.pillarRootOf(path) ?? tree.stateRootOf(path);

const rootsWithTop = perTree(
  (tree) => new Set(tree.paths.filter(isTopFile).map((path) => rootOf(tree, path))),
);

/** The SLS files and served files: those that are there for Salt alone, and so are unused unless it reaches them. */
export const saltFiles = perTree((tree): ReadonlySet<string> => {
  const holdsSls = memoized((folder: string) =>
    tree.pathsUnder(folder).some((path) => path.endsWith(".sls")),
  );
  const isServed = (path: string, root: string, location: string): boolean => {
    if (tree.pillarRootOf(path) !== undefined || isDocumentation(path) || HOUSEKEEPING.test(path))
      return false;
    if (root !== "." && rootsWithTop(tree).has(root)) return !location.startsWith(".");
    // A formula's root also holds its tests and tooling.
    const [folder = ""] = location.split("/");
    return !PROJECT_FOLDER.test(folder) && holdsSls(posix.join(root, folder));
  };
  return new Set(
    tree.paths.filter((path) => {
      const [root, location] = [rootOf(tree, path), tree.locationOf(path)];
      if (root === undefined || location === undefined) return false;
      return path.endsWith(".sls") || isServed(path, root, location);
    }),
  );
});

/** The files that a glob of the project file names, itself or by a folder. */
export const namedEntryPoints = (tree: SaltTree, glob: string): string[] => {
  const plain = posix.normalize(glob).replace(/^\/|\/$/g, "");
  return tree.paths.filter((path) => [path, ...foldersOf(path)].some((each) => fnmatch(each, plain)));
};

/** The files that are in use though nothing in the tree names them. */
export function entryPoints(tree: SaltTree): string[] {
  const { index } = tree;
  const isStarted = (path: string): boolean => {
    if (isTopFile(path) || FOUND_BY_SALT.test(tree.locationOf(path) ?? "")) return true;
    if (!path.endsWith(".sls")) return false;
    const root = rootOf(tree, path);
    if (root === undefined || !rootsWithTop(tree).has(root)) return true;
    // The model does not read one that is written in Python.
    if (IN_REACTOR_FOLDER.test(path) && tree.roleOf(path) === "other") return true;
    const render = index.loads.renderer.of(path);
    return (
      render.entry.kind === "top" || isOrchestration(render) || (!render.entry.isPillar && isReaction(render))
    );
  };
  return [
    ...tree.paths.filter(isStarted),
    ...daemonConfigs(tree).filter((path) => !saltFiles(tree).has(path)),
    ...tree.entryPoints.flatMap((glob) => namedEntryPoints(tree, glob)),
  ];
}
