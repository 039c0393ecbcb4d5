import { posix } from "node:path";
import type { Scalar } from "../document/node.ts";
import type { Expression } from "../jinja/ast.ts";
import { walkExpression } from "../jinja/walk.ts";
import type { StateCall } from "./call.ts";
import { couldPrint } from "./intent.ts";
import { foldersOf } from "./paths.ts";
import type { SaltTree } from "./tree.ts";

/** The files that states fetch from the file server. */
export interface Served {
  /** Those that are named with `template: jinja`. */
  readonly templates: ReadonlySet<string>;
  /** Those that are named with no template, or another language's. */
  readonly copies: ReadonlySet<string>;
}

const SOURCE_ARGUMENTS = ["source", "sources", "names"];
const OWN_FOLDER = new Set(["slspath", "tpldir"]);

/** Looks files up by the end of their path, for names of which Jinja prints the start. */
export class Lookup {
  readonly #tree: SaltTree;
  readonly #byName = new Map<string, string[]>();
  readonly #contents = new Map<string, string[]>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
    const add = (map: Map<string, string[]>, key: string, value: string): unknown =>
      map.get(key)?.push(value) ?? map.set(key, [value]);
    for (const path of tree.paths) {
      add(this.#byName, posix.basename(path), path);
      for (const folder of foldersOf(path)) {
        if (!this.#contents.has(folder)) add(this.#byName, posix.basename(folder), folder);
        add(this.#contents, folder, path);
      }
    }
  }

  /** The files that a name, given as its literal parts, can mean in the file `from`. */
  files(from: string, pattern: readonly string[], isFolder = false): string[] {
    const [head = "", ...rest] = pattern;
    const exact = rest.length === 0 && !isFolder && this.#tree.resolveFile(from, head);
    if (exact) return [exact];
    const fits = (path: string): boolean => couldPrint(["", `/${head}`, ...rest], `/${path}`);
    const tail = pattern.at(-1) ?? "";
    const found =
      rest.length === 0 || tail.includes("/")
        ? this.#nearest(from, this.#byName.get(posix.basename(tail))?.filter(fits))
        : this.#inFolder(from, pattern).filter(fits);
    return found.flatMap((path) => (isFolder ? this.#contents.get(path) : this.#tree.find(path)) ?? []);
  }

  /** Where Jinja prints some of a file's own name, its folder must be spelt out. */
  #inFolder(from: string, pattern: readonly string[]): string[] {
    const last = pattern.findLastIndex((part) => part.includes("/"));
    const folder = pattern[last]?.replace(/\/[^/]*$/, "");
    return folder ? this.files(from, [...pattern.slice(0, last), folder], true) : [];
  }

  /** Those that share the most folders with `from`. */
  #nearest(from: string, paths: readonly string[] = []): string[] {
    for (const folder of foldersOf(from)) {
      const inside = paths.filter((path) => folder === "." || `${path}/`.startsWith(`${folder}/`));
      if (inside.length > 0) return inside;
    }
    return [];
  }
}

/** What the states whose source matches `mention` fetch. */
export function servedFiles(tree: SaltTree, lookup: Lookup, mention: RegExp): Served {
  const [templates, copies, guessed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const path of tree.search(mention, (each) => each.endsWith(".sls") || tree.isImportedByStates(each))) {
    if (!tree.holdsStates(path)) continue;
    for (const call of tree.tryDocument(path, (document) => document.callsMentioning(mention)) ?? []) {
      const isJinja = rendersWithJinja(call);
      if (isJinja === undefined) continue;
      for (const pattern of sourcesOf(call).flatMap(namesIn)) {
        const isGuess = pattern.length > 1 && !pattern.at(-1)?.includes("/");
        if (isGuess && !isJinja) continue;
        const set = isGuess ? guessed : isJinja ? templates : copies;
        for (const file of lookup.files(path, pattern, call.function === "file.recurse")) set.add(file);
      }
    }
    tree.release(path);
  }
  for (const path of guessed) if (!copies.has(path)) templates.add(path);
  return { templates, copies };
}

/** Absent where the call does not show it. */
function rendersWithJinja(call: StateCall): boolean | undefined {
  const languages = call.args("template").flatMap(({ node }) => node.scalars);
  if (languages.some(({ text }) => /\bjinja\b/.test(text))) return true;
  // These render with Jinja unless they are told otherwise.
  if (languages.length === 0 && /^file\.(?:append|prepend|blockreplace)$/.test(call.function)) return true;
  const isHidden = call.inExtend || call.has("use") || call.node.holes.length > 0;
  return isHidden || languages.some(({ literal }) => literal === undefined) ? undefined : false;
}

function sourcesOf(call: StateCall): Scalar[] {
  const given = SOURCE_ARGUMENTS.flatMap((name) => call.args(name))
    .flatMap(({ node }) => node.descendants())
    .flatMap(({ key, scalars }) => (key?.text.startsWith("salt://") ? [key] : scalars));
  if (call.module !== "cmd" || call.has("source")) return given;
  const names = call.args("name").flatMap(({ node }) => node.scalars);
  return call.function.endsWith("script") ? [...names, ...call.idNodes.flatMap(({ key }) => key ?? [])] : [];
}

/** The paths that a source names, each as its literal parts. */
function namesIn(scalar: Scalar): string[][] {
  const { expression, parts = [] } = scalar;
  if (expression) return stringsIn(expression).map((text) => ["", text.replace(/^(?:salt:)?\/*/, "/")]);
  if (!scalar.text.startsWith("salt://")) return [];
  const marked = parts.map((part) => {
    if (typeof part === "string") return part;
    return part.type === "Name" && OWN_FOLDER.has(part.name) ? posix.dirname(scalar.path) : "\0";
  });
  const path = marked.join("").replace(/^salt:\/+(?:\.\/)?|\/*(?:\?.*)?$/gs, "");
  return [path.split("\0")];
}

/** The strings that could name a file, as in `files_switch(['a.conf'])` or `'salt://' ~ root ~ '/a.conf'`. */
function stringsIn(expression: Expression): string[] {
  const strings: string[] = [];
  walkExpression(expression, (part, parent) => {
    if (part.type !== "Literal" || typeof part.value !== "string") return;
    if (parent?.type === "List" || part.value.includes("/")) strings.push(part.value);
  });
  return strings.filter((text) => !text.endsWith("/"));
}
