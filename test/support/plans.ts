import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { applySplices } from "../../src/edit/splice.ts";

/** A planned file made by hand. Without splices, `after` replaces all of `before`. */
export function planned(kind, path, before, after, more = {}) {
  const splices = Array.isArray(after) ? after : [{ start: 0, end: before.length, text: after }];
  const changes = [{ line: 1, transform: "demo", message: `${kind} ${path}` }];
  return { kind, path, before, after: applySplices(before, splices), splices, changes, ...more };
}

export function planOf(root, files, diagnostics = []) {
  const steps = [{ transform: "demo", summary: "Show a change", files, intents: [], epilogue: [] }];
  return { root, files, steps, diagnostics, scanned: files.length };
}

/** Everything under a folder but `.git`: bytes, modes, owners, links and folders. */
export function snapshot(root, folder = "") {
  const found = {};
  for (const name of readdirSync(join(root, folder))) {
    if (name === ".git") continue;
    const path = folder + name;
    const stats = lstatSync(join(root, path));
    const access = `${stats.mode.toString(8)} ${stats.uid}:${stats.gid}`;
    if (stats.isSymbolicLink()) found[path] = `-> ${readlinkSync(join(root, path))}`;
    else if (stats.isDirectory()) Object.assign(found, { [path]: access }, snapshot(root, `${path}/`));
    else found[path] = `${access} ${readFileSync(join(root, path), "latin1")}`;
  }
  return found;
}
