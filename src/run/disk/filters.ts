import { lstatSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import picomatch from "picomatch";
import { memoized } from "../../base/maps.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import { lineage, within } from "./root.ts";

/** Says why a path is filtered out, if it is. A folder's path ends in a slash. */
export type Filter = (path: string) => string | undefined;

/** Follows git: the nearest `.gitignore` with an opinion wins, and nothing leaves an ignored folder. */
export function gitignoreFilter(root: string): Filter {
  function rulesIn(folder: string): Ignore | undefined {
    const file = `${root}/${folder}.gitignore`;
    try {
      if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
      return ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, "utf8"));
    } catch {
      // Git, too, goes on without rules that it cannot read.
      return undefined;
    }
  }
  /** Nearest first. */
  const rulesOver: (folder: string) => readonly { folder: string; rules: Ignore }[] = memoized((folder) => {
    const rules = rulesIn(folder);
    const above = folder ? rulesOver(parentOf(folder)) : [];
    return rules ? [{ folder, rules }, ...above] : above;
  });
  const filter: Filter = memoized((path) => {
    const parent = parentOf(path);
    const inherited = parent && filter(parent);
    if (inherited) return inherited;
    for (const { folder, rules } of rulesOver(parent)) {
      const name = path.slice(folder.length);
      let verdict = rules.test(name);
      // These rules ignore a folder above, which nearer rules took back: ask about the path alone.
      if (verdict.ignored && parent !== folder && rules.ignores(parent.slice(folder.length))) {
        const above = lineage(parent.slice(folder.length, -1)).map((each) => `!/${literal(each)}/`);
        verdict = ignore({ ignorecase: false, allowRelativePaths: true }).add(rules).add(above).test(name);
      }
      if (verdict.ignored) return `is ignored by ${folder}.gitignore (--no-gitignore lifts that)`;
      if (verdict.unignored) break;
    }
    return undefined;
  });
  return filter;
}

/**
 * A glob excludes the files and folders that it matches, counted from the root or from the working folder.
 * One without a slash matches a name at any depth.
 */
export function excludeFilter(root: string, cwd: string, globs: readonly string[], origin: string): Filter {
  const here = within(root, cwd);
  const tests = globs.map((glob) => {
    const pattern = posix.normalize(glob).replace(/(?<=.)\/$/, "");
    if (glob === "") throw new UsageError("--exclude is empty: give a glob, such as vendor/**");
    const matches = picomatch(pattern, { dot: true, nonegate: true });
    const spellings = (path: string): string[] => [
      path,
      ...(glob.startsWith("/") ? [`/${path}`] : []),
      posix.join(root, path),
      ...(here ? [posix.relative(`/${here}`, `/${path}`) || "."] : []),
      ...(glob.replace(/\/$/, "").includes("/") ? [] : [posix.basename(path)]),
    ];
    return { glob, test: (path: string) => spellings(path).some((each) => matches(each)) };
  });
  return (path) => {
    const found = tests.find(({ test }) => lineage(path.replace(/\/$/, "")).some(test));
    return found && `is excluded by ${origin} ${found.glob}`;
  };
}

/** With its final slash. The root is empty. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

function literal(path: string): string {
  return path.replace(/[\\*?[]/g, "\\$&");
}
