import { statSync } from "node:fs";
import { join } from "node:path";
import type { FileStore } from "../store.ts";

/**
 * A plan rests on every file that was read for it, and not only on those it writes. `changed` names the ones
 * that have changed on disk since. Ignored and excluded files, such as live logs, do not count.
 */
export function watchReads(store: FileStore): { store: FileStore; changed(): string[] } {
  const stamps = new Map<string, string>();

  function stampOf(path: string): string {
    try {
      const { ino, size, mtimeMs } = statSync(join(store.root, path));
      return `${ino} ${size} ${mtimeMs}`;
    } catch {
      return "absent";
    }
  }

  function read(path: string): string {
    if (!stamps.has(path)) stamps.set(path, stampOf(path));
    return store.read(path);
  }

  return {
    store: { ...store, read },
    changed: () =>
      [...stamps.keys()].filter((path) => stampOf(path) !== stamps.get(path) && !store.protection(path)),
  };
}
