import type { SaltTree } from "salt-codemod/transform";
import { perTree } from "salt-codemod/transform";

const MODULE_FILE = /(?:^|\/)_([a-z]+)\/(\w+)(?:\/__init__)?\.py$/;
const VIRTUAL_NAME = /^\ufeff?(?:__virtualname__\s*=|def __virtual__\(\):\s+return)\s*["'](\w+)["']/gm;

const suppliedModules = perTree((tree) => {
  const isModule = (path: string): boolean => MODULE_FILE.test(path);
  const renamed = new Set(tree.search(/__virtual/, isModule));
  return new Set(
    tree.paths.filter(isModule).flatMap((path) => {
      const [, loader, file] = MODULE_FILE.exec(path) ?? [];
      const virtual = renamed.has(path) ? [...tree.read(path).matchAll(VIRTUAL_NAME)] : [];
      return [file, ...virtual.map(([, name]) => name)].map((name) => `${loader}/${name}`);
    }),
  );
});

/** Whether the tree has a module of its own with this name. `loader` is `states` for those in `_states`. */
export function supplies(tree: SaltTree, loader: string, name: string): boolean {
  return suppliedModules(tree).has(`${loader}/${name}`);
}
