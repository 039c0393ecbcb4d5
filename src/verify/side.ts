import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { addTo } from "../base/maps.ts";
import { locationsOf, slsNameAt } from "../model/location.ts";
import { readText } from "../run/disk/read.ts";
import { lineage, within } from "../run/disk/root.ts";
import { treeOf } from "../run/planner.ts";
import type { JinjaSettings } from "../salt/settings.ts";
import { listFiles } from "./copies.ts";

/** Stands among the SLS names for all that the state top file gives the minion. */
export const HIGHSTATE = "top.sls";

export interface Roots {
  readonly stateRoots: readonly string[];
  readonly pillarRoots: readonly string[];
}

const below = (root: string, path: string): string | undefined => {
  const rest = posix.relative(`/${root}`, `/${path}`);
  return rest === ".." || rest.startsWith("../") ? undefined : rest;
};

/** `a/b.sls`, `a/b/init.sls`, `a/b` and `a.b.init` all give `a.b`. */
export function slsName(spelling: string): string {
  return slsNameAt(locationsOf(spelling.replace(/\.sls$/, ""))[0]);
}

/** The scratch copy of a tree, before or after the change. */
export class Side {
  readonly folder: string;
  /** As given, or else as its own master config has them, since that may be what changed. */
  readonly jinja: JinjaSettings;
  readonly #roots: Roots;
  /** Each path that leads to a file, straight or through a link, with its real path. */
  readonly #files = new Map<string, string>();

  constructor(folder: string, roots: Roots, jinja?: JinjaSettings) {
    this.folder = folder;
    this.#roots = roots;
    const { paths, links } = listFiles(folder);
    const read = (path: string): string => readText(join(folder, path));
    this.jinja = treeOf({ root: folder, paths, links, read }, { jinja }).jinja;
    const linksTo = new Map<string, string[]>();
    for (const [link, real] of links) addTo(linksTo, real, link);
    for (const path of paths) {
      this.#files.set(path, path);
      for (const real of lineage(path))
        for (const link of linksTo.get(real) ?? []) this.#files.set(link + path.slice(real.length), path);
    }
  }

  /** The name of each SLS that can be applied, with its path. */
  units(inScope: (path: string) => boolean): Map<string, string> {
    const units = new Map<string, string>();
    const { stateRoots, pillarRoots } = this.#roots;
    for (const [path, real] of this.#files) {
      if (!path.endsWith(".sls")) continue;
      const [rest] = stateRoots
        .flatMap((root) => below(root, path) ?? [])
        .sort((a, b) => a.length - b.length);
      // Salt reads a dot in a name as a slash, so it cannot reach a path with one.
      if (rest === undefined || rest.slice(0, -4).includes(".")) continue;
      if (pillarRoots.some((root) => (below(root, path)?.length ?? Infinity) < rest.length)) continue;
      const name = rest === HIGHSTATE ? rest : slsName(rest);
      if (!units.has(name) && inScope(real)) units.set(name, real);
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
    const roots = [...this.#roots.stateRoots, ...this.#roots.pillarRoots];
    const served = [...before.#files, ...this.#files].flatMap(([path, real]) =>
      roots.some((root) => below(root, path) !== undefined) ? real : [],
    );
    const same = (path: string): boolean =>
      before.#files.has(path) &&
      this.#files.has(path) &&
      readFileSync(join(before.folder, path)).equals(readFileSync(join(this.folder, path)));
    return [...new Set(served)].filter((path) => !same(path)).sort();
  }
}
