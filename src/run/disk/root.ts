import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UsageError } from "../../transform/diagnostic.ts";

/** The path from `root` to `absolute` with forward slashes: empty for the root, undefined outside it. */
export function within(root: string, absolute: string): string | undefined {
  if (absolute !== root && !absolute.startsWith(root.endsWith(sep) ? root : root + sep)) return undefined;
  return relative(root, absolute).replaceAll(sep, "/");
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function lineage(path: string): string[] {
  const paths: string[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) paths.push(path.slice(0, at));
  return [...paths, path];
}

/** Where the paths that the user gave really are. None means the working folder. */
export function realPaths(cwd: string, paths: readonly string[]): string[] {
  return (paths.length > 0 ? paths : ["."]).map((path) => {
    // An unset shell variable must not stand for the whole tree.
    if (path === "") throw new UsageError("a path is empty: give a file or a folder");
    const absolute = resolve(cwd, path);
    if (!existsSync(absolute))
      throw new UsageError(
        `${path} does not exist (looked for ${absolute}). Give a file or folder of the tree, or put a flag before it if it is an option's value`,
      );
    return realpathSync.native(absolute);
  });
}

/** The enclosing git repository, or else the working folder if it holds the paths, or else their folder. */
export function findRoot(cwd: string, paths: readonly string[]): string {
  const common = realPaths(cwd, paths)
    .map((path) => (statSync(path).isDirectory() ? path : dirname(path)))
    .reduce(commonFolder);
  for (let folder = common; !isTop(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  const here = realpathSync.native(cwd);
  if (!isTop(here) && within(here, common) !== undefined) return here;
  if (!isTop(common)) return common;
  throw new UsageError(
    `the tree would be all of ${common}: give paths inside one folder, or use --each for separate trees`,
  );
}

function commonFolder(a: string, b: string): string {
  return within(a, b) !== undefined || isTop(a) ? a : commonFolder(dirname(a), b);
}

function isTop(folder: string): boolean {
  return dirname(folder) === folder;
}
