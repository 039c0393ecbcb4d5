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
    for (const path of new Set(paths.flatMap((each) => [each, ...foldersOf(each)])))
      if (!this.#stamps.has(path)) this.#stamps.set(path, this.#stampOf(path));
    for (const folder of new Set(paths.flatMap(foldersOf))) this.#watchEmptyFolders(folder);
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
  #watchEmptyFolders(folder: string): void {
    for (const entry of this.#entriesOf(folder).filter((each) => each.isDirectory())) {
      const path = posix.join(folder, entry.name);
      if (!this.#entriesOf(path).every((each) => each.isDirectory())) continue;
      if (!this.#stamps.has(path)) this.#stamps.set(path, this.#stampOf(path));
      this.#watchEmptyFolders(path);
    }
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
