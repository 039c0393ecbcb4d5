import { searchableText } from "../../salt/files.ts";
import { isCustomModule } from "../../salt/paths.ts";
import { parseSignature, type Signature } from "../../salt/signature.ts";
import { perText, perTree } from "./per-tree.ts";
import type { SaltTree } from "./tree.ts";

const MODULE_FILE = /(?:^|\/)_([a-z]+)\/(\w+)(?:\/__init__)?\.py$/;
const VIRTUAL_NAME = /^(?:__virtualname__\s*=|def __virtual__\(\):\s+return)\s*["'](\w+)["']/gm;
const FUNCTION = /(^@.*\n|^\)\s*\n)?^def ([A-Za-z]\w*?)_? *\(/gm;
/** Top-level imports and assignments, functions under an `if`, and `__func_alias__`. */
const OTHER_NAMES = /^(?:from \S+ import (?:\([^)]*|.*)|__func_alias__[^}]*|\w+ *=|[ \t]+def \w+)/gm;
const MAKES_FUNCTIONS = /\bglobals\(\)|\bsetattr\(|\bimport \*|\bassign_funcs\b/;
const JINJA_DECORATOR = /jinja_(?:filter|test|global)\((?:\s*(?:name=)?["'](\w+)|\)\s*def (\w+))/g;

/** A Python module that the tree ships to Salt. `loader` is `states` for those in `_states`. */
interface CustomModule {
  readonly loader: string;
  readonly name: string;
  readonly path: string;
  /** A signature is absent where a decorator may change it. */
  readonly functions: ReadonlyMap<string, Signature | undefined>;
  /** Whether it has functions that no `def` shows, as by an alias or an import. */
  mayDefine(name: string): boolean;
}

export const customModules = perTree((tree): CustomModule[] =>
  tree.paths.flatMap((path) => (path.endsWith(".py") && MODULE_FILE.test(path) ? modulesIn(tree, path) : [])),
);

const modulesIn = perText((text, path): CustomModule[] => {
  const [, loader = "", file = ""] = MODULE_FILE.exec(path) ?? [];
  const source = text.replace(/^\ufeff|\r/g, "");
  const functions = new Map(
    [...source.matchAll(FUNCTION)].map(({ 1: decorator, 2: name = "", index, 0: head }) => [
      name,
      decorator ? undefined : signatureAt(source, index + head.length),
    ]),
  );
  const mayDefine = (name: string): boolean =>
    MAKES_FUNCTIONS.test(source) ||
    [...source.matchAll(OTHER_NAMES)].some(([line]) => line.split(/\W+/).includes(name));
  const virtual = [...source.matchAll(VIRTUAL_NAME)].map(([, name = ""]) => name);
  const aliases = /^__virtual_aliases__\s*=\s*[[(]([^\])]*)/m.exec(source)?.[1]?.match(/\w+/g) ?? [];
  return [...new Set([file, ...virtual, ...aliases])].map((name) => ({
    loader,
    name,
    path,
    functions,
    mayDefine,
  }));
});

/** Reads the parameters that start at an offset, up to the bracket that closes them. */
function signatureAt(source: string, start: number): Signature | undefined {
  const tokens = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\*{0,2}\w+|\S/g;
  tokens.lastIndex = start;
  const words = [""];
  let depth = 0;
  for (const [token] of source.matchAll(tokens)) {
    if (token === ")" && depth === 0)
      return parseSignature(words.filter((word) => !/^(?:\/|\*\w*|)$/.test(word)).join(" "));
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth > 0 || token.startsWith("#")) continue;
    if (token === ",") words.push("");
    else if (words.at(-1) === "" || token === "=") words[words.length - 1] += token;
  }
  return undefined;
}

/** The Jinja filters, tests and globals that the tree's Python registers. */
export const customJinjaNames = perTree(
  (tree) =>
    new Set(
      tree.paths
        .filter(isCustomModule)
        .flatMap((path) => [...searchableText(tree, path).matchAll(JINJA_DECORATOR)])
        .map(([, given, own]) => given ?? own),
    ),
);

export function supplies(tree: SaltTree, loader: string, name: string): boolean {
  return customModules(tree).some((module) => module.loader === loader && module.name === name);
}
