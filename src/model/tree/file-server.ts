import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import { foldersOf, isUnder } from "../../salt/paths.ts";
import { configuredRoots } from "./environments.ts";
import { locationsOf, slsNameAt } from "./location.ts";
import type { SaltTree } from "./tree.ts";

/** Finds what the state or pillar roots serve at a location. */
export class FileServer {
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  readonly #underAnyRoot = {
    state: memoized((name: string) => this.#under(this.#tree.stateRoots, name)),
    pillar: memoized((name: string) => this.#under(this.#tree.pillarRoots, name)),
  };

  readonly #environments = memoized((inPillar: boolean) =>
    configuredRoots(this.#tree, inPillar ? "pillar_roots" : "file_roots"),
  );

  /**
   * The first of some locations that the state or pillar roots serve, for the file `from`. There are several where
   * a master config has that file in several environments, and one of those overlays the location. Its own root's is first.
   */
  allServed(from: string, locations: readonly string[], inPillar: boolean, environment?: string): string[] {
    const own = inPillar ? this.#tree.pillarRootOf(from) : this.#tree.stateRootOf(from);
    const found = this.searchOrdersOf(from, inPillar, environment).flatMap(
      (roots) => locations.map((location) => this.#under(roots, location)).find(Boolean) ?? [],
    );
    if (found.length === 0) return [this.#nearest(own, locations, inPillar, environment) ?? []].flat();
    return [...new Set([...found.filter((path) => own !== undefined && isUnder(own, path)), ...found])];
  }

  served(
    from: string,
    locations: readonly string[],
    inPillar: boolean,
    environment?: string,
  ): string | undefined {
    return this.allServed(from, locations, inPillar, environment)[0];
  }

  /** Whether each environment that has the roots of two state files serves another file in the place of one. */
  excludeEachOther(a: string, b: string): boolean {
    const environments = [...this.#environments(false).values()];
    if (environments.length === 0 || a === b) return false;
    const shared = environments.filter((roots) =>
      [a, b].every((path) => roots.includes(this.#tree.stateRootOf(path) ?? "")),
    );
    return (
      shared.length > 0 &&
      shared.every((roots) => [a, b].some((path) => this.#standInFor(path, roots) !== path))
    );
  }

  /** What some roots serve under a state file's name. `a.sls` in any of them hides `a/init.sls`. */
  #standInFor(path: string, roots: readonly string[]): string | undefined {
    const location = posix.relative(this.#tree.stateRootOf(path) ?? ".", path);
    const locations = location.endsWith(".sls") ? locationsOf(slsNameAt(location)) : [location];
    return locations.map((each) => this.#under(roots, each)).find(Boolean);
  }

  /** Whether an environment serves another file under a state file's name. */
  isReplacedIn(environment: string, path: string): boolean {
    return (this.#standInFor(path, this.#environments(false).get(environment) ?? []) ?? path) !== path;
  }

  /** An environment that serves one of two state files, and another file in the place of the second. */
  environmentSeparating(a: string, b: string): string | undefined {
    const separates = (name: string, kept: string, replaced: string): boolean =>
      this.isServedIn(name, kept, false) && this.isReplacedIn(name, replaced);
    return [...this.#environments(false).keys()].find(
      (name) => separates(name, a, b) || separates(name, b, a),
    );
  }

  /** The roots that a master config gives some environment along with another. Some may have no SLS. */
  readonly overlaidRoots = memoized((inPillar: boolean): string[] => [
    ...new Set([...this.#environments(inPillar).values()].filter((roots) => roots.length > 1).flat()),
  ]);

  /** Whether a master config has an environment serve this file, and no other in its place. */
  isServedIn(environment: string, path: string, inPillar: boolean): boolean {
    const roots = this.#environments(inPillar).get(environment);
    return roots !== undefined && this.searchOrdersOf(path, inPillar).includes(roots);
  }

  /** An environment that serves the file `from`, and none of some locations. */
  environmentLacking(from: string, locations: readonly string[], inPillar: boolean): string | undefined {
    const lacking = this.searchOrdersOf(from, inPillar).find(
      (roots) => !locations.some((location) => this.#under(roots, location)),
    );
    return [...this.#environments(inPillar)].find(([, roots]) => roots === lacking)?.[0];
  }

  /** The roots of each configured environment that has a name, or else that serves `from`. */
  searchOrdersOf(from: string, inPillar: boolean, name?: string): (readonly string[])[] {
    const environments = this.#environments(inPillar);
    const own =
      environments.size === 0
        ? undefined
        : inPillar
          ? this.#tree.pillarRootOf(from)
          : this.#tree.stateRootOf(from);
    if (own === undefined) return [];
    if (name !== undefined) return environments.has(name) ? [environments.get(name) ?? []] : [];
    const location = posix.relative(own, from);
    return [...environments.values()].filter(
      (roots) => roots.includes(own) && this.#under(roots, location) === from,
    );
  }

  /** Without a config to go by, the root that an environment is named after comes first, and then the file's own. */
  #nearest(
    own: string | undefined,
    locations: readonly string[],
    inPillar: boolean,
    environment?: string,
  ): string | undefined {
    const named = environment
      ? this.#roots(inPillar).filter((root) => root.split("/").includes(environment))
      : [];
    for (const root of [...(named.length === 1 ? named : []), ...(own === undefined ? [] : [own])]) {
      for (const location of locations) {
        const path = this.#tree.find(posix.join(root, location));
        if (path) return path;
      }
    }
    return locations.map(this.#underAnyRoot[inPillar ? "pillar" : "state"]).find(Boolean);
  }

  /** The files in a folder that the roots serve. */
  servedUnder(from: string, location: string, inPillar: boolean): readonly string[] {
    const own = inPillar ? this.#tree.pillarRootOf(from) : this.#tree.stateRootOf(from);
    const merged = this.mergedUnder(from, location, inPillar);
    if (merged.length > 0) return merged;
    return this.#underFolder[inPillar ? "pillar" : "state"](own)(location);
  }

  /** As `servedUnder`, by a master config alone. An environment's folder has the files of all its roots. */
  mergedUnder(from: string, location: string, inPillar: boolean): string[] {
    const found = this.searchOrdersOf(from, inPillar).flatMap((roots) =>
      roots.flatMap((root) =>
        this.#tree
          .pathsUnder(posix.join(root, location))
          .filter((path) => this.#under(roots, posix.relative(root, path)) === path),
      ),
    );
    return [...new Set(found)];
  }

  /** By the root of the file that asks, if that is known. */
  readonly #underFolder = {
    state: memoized((own: string | undefined) => this.#listing(own, false)),
    pillar: memoized((own: string | undefined) => this.#listing(own, true)),
  };

  #listing(own: string | undefined, inPillar: boolean): (location: string) => readonly string[] {
    return memoized((location: string) => {
      for (const root of own === undefined ? this.#roots(inPillar) : [own]) {
        const paths = this.#tree.pathsUnder(posix.join(root, location));
        if (paths.length > 0) return paths;
      }
      return [];
    });
  }

  /** Whether a root has files in a folder, through any links. */
  hasFolder(root: string, location: string): boolean {
    const path = posix.join(root, location);
    const link = [path, ...foldersOf(path)].find((each) => this.#tree.links.has(each));
    return (
      this.#tree.pathsUnder(link ? this.#tree.links.get(link) + path.slice(link.length) : path).length > 0 ||
      [...this.#tree.links.keys(), ...this.#tree.unlisted].some((each) => isUnder(path, each))
    );
  }

  #roots(inPillar: boolean): readonly string[] {
    return inPillar ? this.#tree.pillarRoots : this.#tree.stateRoots;
  }

  #under(roots: readonly string[], name: string): string | undefined {
    return roots.map((root) => this.#tree.find(posix.join(root, name))).find(Boolean);
  }
}
