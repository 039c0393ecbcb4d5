import { posix } from "node:path";
import { foldersOf, locationsOf, once, type SaltTree, slsNameAt, UsageError } from "salt-codemod/internal";

type Locations = readonly [from: string, to: string];

/** What a command asks to move: a file if there is one, or else a folder. */
export interface Request {
  /** What the user called the two. */
  readonly from: string;
  readonly to: string;
  readonly isPillar: boolean;
  readonly file: Locations | undefined;
  readonly folder: Locations | undefined;
}

/** Which files go where. A location is a path under a state or pillar root. */
export class Move {
  /** Several where roots overlay one another, and each has the name. */
  readonly roots: readonly string[];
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

  /** Absent if the paths given hold no such file or folder. */
  static find(
    tree: SaltTree,
    { from, isPillar, file, folder }: Request,
    isTarget: (path: string) => boolean,
  ): Move | undefined {
    const overlaid = tree.fileServer.overlaidRoots(isPillar);
    const all = new Set([...(isPillar ? tree.pillarRoots : tree.stateRoots), ...overlaid]);
    const found = [...all].flatMap((root) => {
      const isFile = file !== undefined && tree.paths.includes(posix.join(root, file[0]));
      const locations = isFile ? file : folder;
      if (!locations) return [];
      const path = posix.join(root, locations[0]);
      const paths = isFile ? [path] : tree.pathsUnder(path);
      return paths.some((path) => isPillar || tree.pillarRootOf(path) === undefined)
        ? [{ root, isFile, paths, locations }]
        : [];
    });
    const chosen = found.filter(({ paths }) => paths.some(isTarget));
    const [first, second] = chosen;
    const areTwins = chosen.every(({ root, isFile }) => isFile === first?.isFile && overlaid.includes(root));
    if (first && second && !areTwins)
      throw new UsageError(
        `${from} is under both ${first.root} and ${second.root}. Give the path of the one to move`,
      );
    const roots = chosen.map(({ root }) => root);
    const otherRoots = found.flatMap(({ root }) => (roots.includes(root) ? [] : root));
    const moved = chosen.flatMap(({ root, paths }) =>
      paths.map((path) => posix.relative(`/${root}`, `/${path}`)),
    );
    return first && new Move(tree, { ...first, roots, moved, isPillar, otherRoots });
  }

  private constructor(
    tree: SaltTree,
    parts: Pick<Move, "roots" | "isPillar" | "otherRoots"> & {
      locations: Locations;
      isFile: boolean;
      moved: string[];
    },
  ) {
    ({ roots: this.roots, isPillar: this.isPillar, otherRoots: this.otherRoots } = parts);
    this.#tree = tree;
    this.isFolder = !parts.isFile;
    [this.from, this.to] = parts.locations;
    for (const location of parts.moved) this.files.set(location, this.located(location));
    const checks = (location: string): string =>
      posix.join(posix.dirname(location), "saltcheck-tests", `${posix.basename(location, ".sls")}.tst`);
    const isSls = parts.isFile && parts.locations.every((each) => each.endsWith(".sls"));
    if (isSls && this.has(checks(this.from))) this.files.set(checks(this.from), checks(this.to));
  }

  /** A location's path under each root. */
  pathsOf(location: string): string[] {
    return this.roots.map((root) => posix.join(root, location));
  }

  /** The first of those that is a file, if any is. */
  pathOf(location: string): string {
    const paths = this.pathsOf(location);
    return paths.find((path) => this.#tree.has(path)) ?? (paths[0] as string);
  }

  /** Each file that moves, under each root that has it. */
  get steps(): { from: string; to: string; path: string; newPath: string }[] {
    return this.roots.flatMap((root) =>
      [...this.files]
        .map(([from, to]) => ({ from, to, path: posix.join(root, from), newPath: posix.join(root, to) }))
        .filter(({ path }) => this.#tree.has(path)),
    );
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
    this.pathsOf(location).includes(path) ? (this.files.get(location) ?? location) : location;

  /** What an SLS will be called, spelt as it was: with dots or slashes, with or without `init`. */
  named(name: string): string {
    const stem = name.replaceAll(".", "/");
    const isFile = this.has(`${stem}.sls`) || (this.isFolder && stem.startsWith(`${this.from}/`));
    const location = isFile ? `${stem}.sls` : `${stem}/init.sls`;
    const moved = this.located(location);
    if (moved === location || !moved.endsWith(".sls")) return name;
    const now = slsNameAt(moved) + (stem.endsWith("/init") && moved.endsWith("/init.sls") ? ".init" : "");
    return name.includes("/") ? now.replaceAll(".", "/") : now;
  }

  /** The start of a name or a glob, if it lies in the folder that moves. */
  namedBelow(head: string): string | undefined {
    if (!this.isFolder || !head.replaceAll(".", "/").startsWith(`${this.from}/`)) return undefined;
    const hasSlashes = head.slice(0, this.from.length + 1).includes("/");
    return (hasSlashes ? this.to : this.to.replaceAll("/", ".")) + head.slice(this.from.length);
  }

  get hasSls(): boolean {
    return [...this.files].flat().some((location) => location.endsWith(".sls"));
  }

  /** The names that change, old and new. */
  get names(): [string, string][] {
    return this.#names();
  }

  readonly #names = once(() =>
    [...this.files]
      .filter((both) => both.every((each) => each.endsWith(".sls")))
      .map(([from, to]): [string, string] => [slsNameAt(from), slsNameAt(to)])
      .filter(([from, to]) => from !== to),
  );

  /** The files that stay, and that a moved one would replace, hide or be hidden by, or that are in the way of its folders. */
  get obstacles(): string[] {
    const found = [...this.files.values()].flatMap((to) => {
      const rivals = new Set([to, ...(to.endsWith(".sls") ? locationsOf(slsNameAt(to)) : [])]);
      const taken = [...rivals].filter((each) => this.has(each) && (each === to || !this.files.has(each)));
      const above = foldersOf(to).filter((each) => this.has(each));
      const [below] = this.pathsOf(to).flatMap((path) => this.#tree.pathsUnder(path));
      return [...[...taken, ...above].map((each) => this.pathOf(each)), ...(below ? [below] : [])];
    });
    return [...new Set(found)];
  }
}
