import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import glob from "fast-glob";
import { elifChain, fleet, longFile, sharingOneState, smallFile } from "./generate.js";

// Long enough that start-up cannot hide work which grows faster than the input.
const STATES = 500;
const ARMS = 200;
const SHARING_FILES = 10_000;

export const slsFiles = (folder) =>
  glob.sync("**/*.sls", { cwd: folder, dot: true, followSymbolicLinks: false });

/**
 * Gives the folder of a tree by its name, making it under `scratch` on first use.
 * A given folder is copied without `.git`, so that every tool takes it for one whole tree.
 */
export function treesIn(scratch, { folder, files }) {
  const generated = (generate, size) => (root) => {
    for (const [path, text] of Object.entries(generate(size))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const copy = (root) =>
    cpSync(folder, root, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => basename(path) !== ".git",
    });
  const tenCopies = (root) => {
    for (let index = 0; index < 10; index++) copy(join(root, `copy${index}`));
  };
  const makers = {
    tree: folder ? copy : generated(fleet, files),
    edited: folder ? copy : generated(fleet, files),
    "tree-x10": folder ? tenCopies : generated(fleet, files * 10),
    small: generated(smallFile),
    long: generated(longFile, STATES),
    "long-x10": generated(longFile, STATES * 10),
    elif: generated(elifChain, ARMS),
    "elif-x10": generated(elifChain, ARMS * 10),
    sharing: generated(sharingOneState, SHARING_FILES),
    "sharing-x4": generated(sharingOneState, SHARING_FILES * 4),
  };
  return (name) => {
    const root = join(scratch, name);
    if (!existsSync(root)) makers[name](root);
    return root;
  };
}
