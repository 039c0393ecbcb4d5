import { perTree } from "../model/per-tree.ts";
import { renderersOf } from "./renderers.ts";

/** A function or module of Salt's that the tree's own Python names. */
export interface PythonUse {
  readonly path: string;
  readonly start: number;
  /** Where Salt loads it from, such as `modules`. */
  readonly loader: string;
  /** `module.function`, or for an import the module alone. */
  readonly name: string;
  /** The text between the brackets of the call. */
  readonly args: string | undefined;
}

const LOADERS: Readonly<Record<string, string>> = { salt: "modules", runner: "runners" };
const IN_LOADER_FOLDER = /(?:^|\/)_[a-z]+\/.*\.py$/;
/** `__salt__["a.b"](...)`, `__salt__.a.b(...)`, and `salt.a.b(...)` as pyobjects writes it. */
const CALL =
  /\b(?:__(salt|states|runner|utils|serializers)__|salt(?=\.pillar\.(?:get|items?)\())(?:\[\s*["'](\w+\.\w+)["']\s*\]|\.(\w+\.\w+)(?=\())(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\))?/g;
const IMPORT = /^[ \t]*(?:(?:import|from)\s+salt\.(\w+)\.(\w+)|from\s+salt\.(\w+)\s+import\s+(\w+))/gm;

/** What the modules under `_modules` and its kin, and the SLS files that are Python, use of Salt. It goes by their text. */
export const pythonUses = perTree((tree): PythonUse[] =>
  tree
    .search(/salt/, (path) => IN_LOADER_FOLDER.test(path) || path.endsWith(".sls"))
    .filter(
      (path) =>
        path.endsWith(".py") ||
        (!renderersOf(tree.read(path)).yaml && /^\ufeff?#!.*\bpy/.test(tree.read(path))),
    )
    .flatMap((path) => {
      const code = tree.read(path).replace(/^[ \t]*#.*/gm, (comment) => " ".repeat(comment.length));
      const calls = [...code.matchAll(CALL)].map(
        ({ index, 1: table = "salt", 2: quoted, 3: dotted, 4: args }) => ({
          path,
          start: index,
          loader: LOADERS[table] ?? table,
          name: quoted ?? dotted ?? "",
          args,
        }),
      );
      const imports = [...code.matchAll(IMPORT)].map((match) => ({
        path,
        start: match.index,
        loader: match[1] ?? match[3] ?? "",
        name: match[2] ?? match[4] ?? "",
        args: undefined,
      }));
      return [...calls, ...imports];
    }),
);
