import { posix } from "node:path";
import { locationsOf, once, type SaltTree, slsNameAt, UsageError } from "salt-codemod/internal";

/** `a.b`, `a/b` and `a/b.sls` are all `a/b`. */
export const stemOf = (name: string): string => name.replace(/\.sls$|\/$/, "").replaceAll(".", "/");

/** Which files go where. A location is a path under a state or pillar root. */
export class Move {
  readonly root: string;
  readonly isPillar: boolean;
  readonly isFolder: boolean;
  /** The locations of the file or the folder. */
  readonly from: string;
  readonly to: string;
  /** From old location to new. */
  readonly files = new Map<string, string>();
  /** Other roots that serve the same name, to another environment. */
  readonly otherRoots: readonly string[];
  readonly #tree: SaltTree;

  /** Absent if the paths given hold no such SLS or folder. */
  static find(
    tree: SaltTree,
    from: string,
    to: string,
    isPillar: boolean,
    isTarget: (path: string) => boolean,
  ): Move | undefined {
    const stem = stemOf(from);
    const found = (isPillar ? tree.pillarRoots : tree.stateRoots).flatMap((root) => {
      const [file, folder] = [posix.join(root, `${stem}.sls`), posix.join(root, `${stem}/`)];
      const isFile = !from.endsWith("/") && tree.paths.includes(file);
      const paths = isFile ? [file] : from.endsWith(".sls") ? [] : tree.pathsUnder(folder.slice(0, -1));
      return paths.some((path) => isPillar || tree.pillarRootOf(path) === undefined)
        ? [{ root, isFile, paths }]
        : [];
    });
    const [chosen, second] = found.filter(({ paths }) => paths.some(isTarget));
    if (chosen && second)
      throw new UsageError(
        `${from} is under both ${chosen.root} and ${second.root}. Give the path of the one to move`,
      );
    const otherRoots = found.flatMap((each) => (each === chosen ? [] : each.root));
    return chosen && new Move(tree, { ...chosen, isPillar, otherRoots, from: stem, to: stemOf(to) });
  }

  private constructor(
    tree: SaltTree,
    parts: Pick<Move, "root" | "isPillar" | "otherRoots" | "from" | "to"> & {
      isFile: boolean;
      paths: string[];
    },
  ) {
    const extension = parts.isFile ? ".sls" : "";
    ({ root: this.root, isPillar: this.isPillar, otherRoots: this.otherRoots } = parts);
    this.#tree = tree;
    this.isFolder = !parts.isFile;
    this.from = parts.from + extension;
    this.to = parts.to + extension;
    for (const path of parts.paths) {
      const location = posix.relative(`/${this.root}`, `/${path}`);
      this.files.set(location, this.located(location));
    }
    const checks = (location: string): string =>
      posix.join(posix.dirname(location), "saltcheck-tests", `${posix.basename(location, ".sls")}.tst`);
    if (parts.isFile && this.has(checks(this.from))) this.files.set(checks(this.from), checks(this.to));
  }

  pathOf(location: string): string {
    return posix.join(this.root, location);
  }

  has(location: string): boolean {
    return this.#tree.has(this.pathOf(location));
  }

  /** Where a file or folder will be. */
  located(location: string): string {
    const isMoved = location === this.from || (this.isFolder && location.startsWith(`${this.from}/`));
    return isMoved ? this.to + location.slice(this.from.length) : location;
  }

  /** As `located`, for any file of the tree. */
  readonly locate = (path: string, location: string): string =>
    this.pathOf(location) === path ? (this.files.get(location) ?? location) : location;

  /** What an SLS will be called, spelt as it was: with dots or slashes, with or without `init`. */
  named(name: string): string {
    const stem = name.replaceAll(".", "/");
    const isFile = this.has(`${stem}.sls`) || (this.isFolder && stem.startsWith(`${this.from}/`));
    const location = isFile ? `${stem}.sls` : `${stem}/init.sls`;
    const moved = this.located(location);
    if (moved === location) return name;
    const now = slsNameAt(moved) + (stem.endsWith("/init") && moved.endsWith("/init.sls") ? ".init" : "");
    return name.includes("/") ? now.replaceAll(".", "/") : now;
  }

  /** The start of a name or a glob, if it lies in the folder that moves. */
  namedBelow(head: string): string | undefined {
    if (!this.isFolder || !head.replaceAll(".", "/").startsWith(`${this.from}/`)) return undefined;
    const hasSlashes = head.slice(0, this.from.length + 1).includes("/");
    return (hasSlashes ? this.to : this.to.replaceAll("/", ".")) + head.slice(this.from.length);
  }

  /** The names that change, old and new. */
  get names(): [string, string][] {
    return this.#names();
  }

  readonly #names = once(() =>
    [...this.files]
      .filter(([from]) => from.endsWith(".sls"))
      .map(([from, to]): [string, string] => [slsNameAt(from), slsNameAt(to)])
      .filter(([from, to]) => from !== to),
  );

  /** The files that stay, and that a moved one would replace, hide or be hidden by. */
  get obstacles(): string[] {
    return [...this.files.values()].flatMap((to) => {
      const rivals = new Set([to, ...(to.endsWith(".sls") ? locationsOf(slsNameAt(to)) : [])]);
      return [...rivals]
        .filter((each) => this.has(each) && (each === to || !this.files.has(each)))
        .map((each) => this.pathOf(each));
    });
  }
}
