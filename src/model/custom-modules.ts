import { searchableText } from "../salt/files.ts";
import { perTree } from "./per-tree.ts";
import type { SaltTree } from "./tree.ts";

const MODULE_FILE = /(?:^|\/)_([a-z]+)\/(\w+)(?:\/__init__)?\.py$/;
const VIRTUAL_NAME = /^\ufeff?(?:__virtualname__\s*=|def __virtual__\(\):\s+return)\s*["'](\w+)["']/gm;

/** A Python module that the tree ships to Salt. `loader` is `states` for those in `_states`. */
interface CustomModule {
  readonly loader: string;
  readonly name: string;
  readonly functions: readonly string[];
}

export const customModules = perTree((tree): CustomModule[] =>
  tree.paths.flatMap((path) => {
    const [, loader, file] = (path.endsWith(".py") && MODULE_FILE.exec(path)) || [];
    if (!loader || !file) return [];
    const source = searchableText(tree, path);
    const functions = source.match(/(?<=^def )[a-z]\w*?(?=_?\()/gm) ?? [];
    const virtual = [...source.matchAll(VIRTUAL_NAME)].map(([, name = ""]) => name);
    return [file, ...virtual].map((name) => ({ loader, name, functions }));
  }),
);

export function supplies(tree: SaltTree, loader: string, name: string): boolean {
  return customModules(tree).some((module) => module.loader === loader && module.name === name);
}
