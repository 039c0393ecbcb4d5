import { isCustomModule } from "../../salt/paths.ts";
import { renderersOf } from "../../salt/renderers.ts";
import { perTree } from "./per-tree.ts";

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
/** `__salt__["a.b"](...)`, `__salt__.get("a.b")(...)`, `__salt__.a.b(...)`, and `salt.a.b(...)` as pyobjects writes it. */
const CALL =
  /\b(?:__(salt|states|runner|utils|serializers)__|salt(?=\.pillar\.(?:get|items?)\())(?:(?:\[|\.get\()\s*["'](\w+\.\w+)["']\s*(?:,[^()[\]]*)?[\])]|\.(\w+\.\w+)(?=\())(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\))?/g;
/** An import's `from`, and its list of names: in brackets, or on lines that a backslash joins. */
const IMPORT =
  /(?<=^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\((?:#.*\n|[^)#])*\)|(?:\\\r?\n|[^\n;#])*)/dgm;
/** In that list: a comment, an alias, or a name, which is captured. */
const IMPORTED = /#.*|\bas\s+\w+|([\w.]+|\*)/g;

/** Each `salt.<loader>.<module>` that is imported, or that something is imported from. */
function importsIn(path: string, code: string): PythonUse[] {
  return [...code.matchAll(IMPORT)].flatMap(({ 1: from, 2: list = "", indices }) => {
    const uses = new Map<string, PythonUse>();
    for (const { index, 1: imported } of list.matchAll(IMPORTED)) {
      const [root, loader = "", name] = imported ? [...(from?.split(".") ?? []), ...imported.split(".")] : [];
      const start = (indices?.[2]?.[0] ?? 0) + index;
      if (root === "salt" && name && !uses.has(`${loader}.${name}`))
        uses.set(`${loader}.${name}`, { path, start, loader, name, args: undefined });
    }
    return [...uses.values()];
  });
}

/** What the modules under `_modules` and its kin, and the SLS files that are Python, use of Salt. It goes by their text. */
export const pythonUses = perTree((tree): PythonUse[] =>
  tree
    .search(/salt/, (path) => isCustomModule(path) || path.endsWith(".sls"))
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
      return [...calls, ...importsIn(path, code)];
    }),
);
