import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { listTree } from "../run/disk/list.ts";
import { within } from "../run/disk/root.ts";

/** Stands among the SLS names for all that the state top file gives the minion. */
export const HIGHSTATE = "top.sls";

export interface Roots {
  readonly stateRoots: readonly string[];
  readonly pillarRoots: readonly string[];
}

const none = (): undefined => undefined;

const below = (root: string, path: string): string | undefined => {
  const rest = posix.relative(`/${root}`, `/${path}`);
  return rest === ".." || rest.startsWith("../") ? undefined : rest;
};

/** `a/b.sls`, `a/b/init.sls`, `a/b` and `a.b.init` all give `a.b`. */
export function slsName(spelling: string): string {
  return spelling.replace(/([./]init)?(\.sls)?$/, "").replaceAll("/", ".");
}

/** The scratch copy of a tree, before or after the change. */
export class Side {
  readonly folder: string;
  readonly #roots: Roots;
  readonly #paths: readonly string[];

  constructor(folder: string, roots: Roots) {
    this.folder = folder;
    this.#roots = roots;
    this.#paths = listTree(folder, none, none).paths;
  }

  /** The name of each SLS that can be applied, with its path. */
  units(holdsStates: (path: string) => boolean): Map<string, string> {
    const units = new Map<string, string>();
    const { stateRoots, pillarRoots } = this.#roots;
    for (const path of this.#paths.filter((each) => each.endsWith(".sls"))) {
      const [rest] = stateRoots
        .flatMap((root) => below(root, path) ?? [])
        .sort((a, b) => a.length - b.length);
      // Salt reads a dot in a name as a slash, so it cannot reach a path with one.
      if (rest === undefined || rest.slice(0, -4).includes(".")) continue;
      if (pillarRoots.some((root) => (below(root, path)?.length ?? Infinity) < rest.length)) continue;
      const name = rest === HIGHSTATE ? rest : slsName(rest);
      if (!units.has(name) && holdsStates(path)) units.set(name, path);
    }
    return units;
  }

  /** The real path of the file or folder that Salt would serve under this name. */
  find(name: string, kind: keyof Roots = "stateRoots"): string | undefined {
    const found = this.#roots[kind]
      .map((root) => join(this.folder, root, name))
      .find((path) => existsSync(path));
    return found && (within(this.folder, realpathSync(found)) ?? found);
  }

  /** The files under a root that only one side has, or whose bytes differ. */
  changedSince(before: Side): string[] {
    const [old, now] = [new Set(before.#paths), new Set(this.#paths)];
    const roots = [...this.#roots.stateRoots, ...this.#roots.pillarRoots];
    const same = (path: string): boolean =>
      old.has(path) &&
      now.has(path) &&
      readFileSync(join(before.folder, path)).equals(readFileSync(join(this.folder, path)));
    return [...new Set([...old, ...now])]
      .filter((path) => roots.some((root) => below(root, path) !== undefined) && !same(path))
      .sort();
  }
}
