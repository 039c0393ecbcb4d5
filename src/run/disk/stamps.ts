import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { foldersOf } from "../../salt/paths.ts";

/** When some files of a tree, and their folders, last changed. A folder changes when a file comes into it or goes. */
export class Stamps {
  readonly #root: string;
  readonly #stamps = new Map<string, string>();

  constructor(root: string) {
    this.#root = root;
  }

  watch(paths: readonly string[]): void {
    const folders = new Set(paths.flatMap(foldersOf));
    for (const path of [...paths, ...folders]) this.#stamp(path);
    for (const folder of folders) this.#watchEmptyFolders(folder, folders);
  }

  /** Those that changed since they were watched, or since this was last asked. */
  changed(): string[] {
    return [...this.#stamps].flatMap(([path, old]) => {
      const stamp = this.#stampOf(path);
      this.#stamps.set(path, stamp);
      return stamp === old ? [] : path;
    });
  }

  /** No listed file leads to these, and a file may come into one. */
  #watchEmptyFolders(folder: string, listed: ReadonlySet<string>): void {
    for (const entry of this.#entriesOf(folder).filter((each) => each.isDirectory())) {
      const path = posix.join(folder, entry.name);
      if (listed.has(path) || !this.#entriesOf(path).every((each) => each.isDirectory())) continue;
      this.#stamp(path);
      this.#watchEmptyFolders(path, listed);
    }
  }

  #stamp(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, this.#stampOf(path));
  }

  #entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(this.#root, folder), { withFileTypes: true });
    } catch {
      return [];
    }
  }

  #stampOf(path: string): string {
    try {
      const { ctimeMs, size } = statSync(join(this.#root, path));
      return `${ctimeMs} ${size}`;
    } catch {
      return "";
    }
  }
}
