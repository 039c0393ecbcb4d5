import { statSync } from "node:fs";
import { join } from "node:path";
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
  }

  /** Those that changed since they were watched, or since this was last asked. */
  changed(): string[] {
    return [...this.#stamps].flatMap(([path, old]) => {
      const stamp = this.#stampOf(path);
      this.#stamps.set(path, stamp);
      return stamp === old ? [] : path;
    });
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
