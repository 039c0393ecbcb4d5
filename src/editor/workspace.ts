import { type Recovery, recover } from "../jinja/recover.ts";
import { SaltTree } from "../model/tree/tree.ts";
import { openWithProjectFile } from "../run/disk/project.ts";
import { Stamps } from "../run/disk/stamps.ts";
import type { Plan } from "../run/plan.ts";
import { treeOf } from "../run/planner.ts";
import { PROJECT_FILE } from "../run/project-file.ts";
import type { FileStore } from "../run/store.ts";
import { searchableText } from "../salt/files.ts";
import { foldersOf, looksLikeJinja } from "../salt/paths.ts";
import { renderersOf } from "../salt/renderers.ts";

type Settings = ReturnType<typeof openWithProjectFile>;

/** A tree on disk, with the texts of an editor's buffers over it. It writes nothing. */
export class Workspace {
  readonly root: string;
  readonly #buffers = new Map<string, { readonly text: string; readonly recovery: Recovery }>();
  /** What was read from disk, so that a snapshot does not change under its readers. */
  #disk = new Map<string, string>();
  readonly #stamps: Stamps;
  /** The files with no buffer that the editor was asked to edit, each with the text that it had. */
  readonly #awaited = new Map<string, string>();
  #settings: Settings | undefined;
  #tree: SaltTree | undefined;
  #changed = new Set<string>();
  #isStale = false;

  constructor(root: string) {
    this.root = root;
    this.#stamps = new Stamps(root);
    this.#stamps.watch([PROJECT_FILE]);
  }

  /** Throws a `UsageError` if the project file is wrong. */
  get settings(): Settings {
    if (this.#settings) return this.#settings;
    this.#settings = openWithProjectFile({ root: this.root, cwd: this.root, paths: [] });
    this.#stamps.watch(this.#settings.store.paths);
    return this.#settings;
  }

  /** Without a text, the file is as it is on disk again. */
  setBuffer(path: string, text: string | undefined): void {
    if (text === undefined) this.#buffers.delete(path);
    else
      this.#buffers.set(path, {
        text,
        recovery: this.#isJinja(path, text) ? recover(text) : { text, broken: [] },
      });
    this.#changed.add(path);
    this.#awaited.delete(path);
  }

  /** Takes in what has changed on disk. */
  reread(paths: readonly string[]): void {
    const changed = new Set(paths);
    // An editor tells of a folder that was moved or deleted, and not of each file in it.
    const isChanged = (path: string): boolean =>
      changed.has(path) || foldersOf(path).some((each) => changed.has(each));
    this.#settings = undefined;
    for (const path of [...paths, ...[...this.#disk.keys()].filter(isChanged)]) this.#changed.add(path);
    this.#disk = new Map([...this.#disk].filter(([path]) => !isChanged(path)));
    this.#isStale ||= changed.has(PROJECT_FILE);
  }

  /** Takes in what has changed on disk, without being told of it. False if nothing has. */
  poll(): boolean {
    const paths = this.#stamps.changed();
    for (const path of paths) this.#awaited.delete(path);
    if (paths.length > 0) this.reread(paths);
    return paths.length > 0;
  }

  /** Notes that the editor is to make a plan's edits. */
  awaitEdits({ files }: Plan): void {
    for (const { path, from = path, splices } of files)
      if (splices.length > 0 && !this.#buffers.has(from)) this.#awaited.set(path, this.store.read(from));
  }

  /** The files whose edits have not shown up. An editor may hold them in buffers that it does not share. */
  get unseenEdits(): string[] {
    const { store } = this;
    return [...this.#awaited].flatMap(([path, text]) =>
      store.paths.includes(path) && searchableText(store, path) === text ? path : [],
    );
  }

  get openPaths(): string[] {
    return [...this.#buffers.keys()];
  }

  /** The tags that the tree does not have, since they are half typed. */
  brokenTagsIn(path: string): Recovery["broken"] {
    return this.#buffers.get(path)?.recovery.broken ?? [];
  }

  /** The files just as they are, for a transform to edit. */
  get store(): FileStore {
    return this.#storeOf(({ text }) => text);
  }

  /** The latest snapshot. It does again only the work that the changes since the last one call for. */
  get tree(): SaltTree {
    const old = this.#tree;
    if (old && this.#changed.size === 0 && !this.#isStale) return old;
    const files = this.#storeOf(({ recovery }) => recovery.text);
    const isSameLayout =
      old?.paths.length === files.paths.length &&
      old.paths.every((path, index) => path === files.paths[index]);
    this.#tree =
      old && isSameLayout && !this.#isStale
        ? old.updated(files, this.#changed)
        : treeOf(files, this.settings, old);
    [this.#changed, this.#isStale] = [new Set(), false];
    return this.#tree;
  }

  /** As `tree`, but it works out the roots again. Where no top file shows them, they depend on what files say. */
  get settledTree(): SaltTree {
    const { tree } = this;
    const fresh = new SaltTree(tree, { ...this.settings, jinja: tree.jinja });
    const isMoved = (path: string): boolean =>
      fresh.stateRootOf(path) !== tree.stateRootOf(path) ||
      fresh.pillarRootOf(path) !== tree.pillarRootOf(path);
    this.#isStale = tree.paths.some(isMoved);
    return this.tree;
  }

  #isJinja(path: string, text: string): boolean {
    return path.endsWith(".sls") ? renderersOf(text).jinja : looksLikeJinja(path);
  }

  #storeOf(textOf: (buffer: { text: string; recovery: Recovery }) => string): FileStore {
    const { store } = this.settings;
    const [buffers, disk] = [new Map(this.#buffers), this.#disk];
    const listed = new Set(store.paths);
    const unsaved = [...buffers.keys()].filter((path) => !listed.has(path) && !store.protection(path));
    const read = (path: string): string => {
      const buffer = buffers.get(path);
      if (buffer) return textOf(buffer);
      const text = disk.get(path) ?? store.read(path);
      disk.set(path, text);
      return text;
    };
    return { ...store, paths: unsaved.length > 0 ? [...store.paths, ...unsaved].sort() : store.paths, read };
  }
}
