import { SaltTree } from "../../src/model/tree/tree.ts";
import { memoryStore } from "../../src/testing/memory.ts";

/**
 * A line `--- path` starts a file. Paths are under `salt/`, but for those under `pillar/` or the second state root,
 * `formula/`. Text before the first such line is `salt/a.sls`. The top files apply `a`, and `p` if there is one.
 */
export function filesIn(text) {
  const [first, ...rest] = text.replace(/^\n/, "").split(/^--- (\S+)\n/m);
  const files = { "salt/top.sls": "base:\n  '*': [a]\n", ...(first && { "salt/a.sls": first }) };
  for (let at = 0; at < rest.length; at += 2)
    files[rest[at].replace(/^(?!pillar\/|formula\/)/, "salt/")] = rest[at + 1];
  return "pillar/p.sls" in files ? { "pillar/top.sls": "base:\n  '*': [p]\n", ...files } : files;
}

export const treeIn = (text) =>
  new SaltTree(memoryStore(filesIn(text)), { stateRoots: ["salt", "formula"], pillarRoots: ["pillar"] });

export const distinct = (items) => [...new Set(items)].sort();

/** The texts of some names, with `…` for what is not known. */
export const textsOf = (names) =>
  names.flatMap(({ texts }) => texts.map(({ text }) => text.replace(/\0+/g, "…")));
