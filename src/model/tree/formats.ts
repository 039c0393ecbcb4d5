// How the text of each file is read on its way to a minion.

import { closure, memoized } from "../../base/maps.ts";
import type { Body } from "../../document/context.ts";
import { isPrinted, type SaltDocument } from "../../salt/document.ts";
import { searchableText } from "../../salt/files.ts";
import { isCustomModule, isDocumentation, isPillarExample, looksLikeJinja } from "../../salt/paths.ts";
import type { Load, Render } from "../render/render.ts";
import type { DataNode } from "../values/node.ts";
import { siteKey } from "../values/text.ts";
import { rootsOf } from "../values/value.ts";
import { perTree } from "./per-tree.ts";
import type { SaltTree } from "./tree.ts";

export interface Format {
  /** What reads it once any Jinja has run. `text` goes to a minion as it is. */
  readonly language: "yaml" | "python" | "text";
  /** `maybe` for a served file that has tags, where nothing shows that they are rendered. */
  readonly jinja: boolean | "maybe";
}

const DATA = /\.(?:ya?ml|json)$/;
const PYTHON_SLS = /^\ufeff?#!(?!\/).*\bpy(?:dsl|objects)?\b/;

/** Absent for a file that Salt has no use for, such as a README. */
export function formatOf(tree: SaltTree, path: string): Format | undefined {
  const { index } = tree;
  const source = searchableText(tree, path);
  if (path.endsWith(".sls") || path.endsWith(".top") || isPillarExample(path)) {
    if (index.isCopied(path) && !index.runs.isNamed(path)) return { language: "text", jinja: false };
    const { jinja, yaml } = tree.renderersOf(path);
    if (PYTHON_SLS.test(source)) return { language: "python", jinja };
    return {
      jinja,
      // It may take rendering many files, and a search for Jinja never asks.
      get language() {
        return (yaml || /^.*\bjson\b/.test(source)) && !isPrintedAsText(tree, path) ? "yaml" : "text";
      },
    };
  }
  const loadsIn = ({ trace }: Render): Load[] => trace.loads.filter(({ files }) => files.includes(path));
  const isLoaded = (accept: (load: Load) => boolean): boolean =>
    index.prefilters.isNamedInJinja(path) &&
    index.loads.isLoadedBy(path, (render) => loadsIn(render).some(accept));
  if (isLoaded(({ isText, tag }) => !isText && tag !== "import_text"))
    return { language: "yaml", jinja: true };
  if (isLoaded(() => true)) return { language: "text", jinja: true };
  if (index.isRendered(path)) {
    // A function such as `cp.get_file_str` may take it as it is.
    const isFetched =
      !index.loads.isTemplate(path) &&
      index.loadersOf(path).certain.some(({ via }) => via === "url" || via === "invocation");
    if (isFetched) return { language: "text", jinja: "maybe" };
    const isData = !index.loads.isTemplate(path) && DATA.test(path);
    return { language: isData ? "yaml" : "text", jinja: true };
  }
  if (index.isCopied(path)) return { language: "text", jinja: false };
  if (isCustomModule(path)) return { language: "python", jinja: false };
  const fetches = index.fetchesOf(path);
  if (fetches.length === 0 && !isServed(tree, path)) return undefined;
  const hasTags = /\{[{%]/.test(source) && tree.tryDocument(path, () => true) === true;
  const isData = fetches.length === 0 && DATA.test(path) && !/(?:^|\/)(?:files|templates)\//.test(path);
  return { language: isData ? "yaml" : "text", jinja: hasTags && (looksLikeJinja(path) || "maybe") };
}

const isPrintedAsText = ({ index }: SaltTree, path: string): boolean =>
  index.printsText(path) && !index.runs.isNamed(path);

/** Where the root is the whole repository, only the folders that have SLS files are taken to be for Salt. */
function isServed(tree: SaltTree, path: string): boolean {
  const root = tree.pillarRootOf(path) ?? tree.stateRootOf(path);
  if (root === undefined || isDocumentation(path) || /(?:^|\/)\.[^/]*\//.test(path)) return false;
  return root !== "." || (path.includes("/") && hasSls(tree)(path.slice(0, path.indexOf("/"))));
}

const hasSls = perTree((tree) =>
  memoized(
    (folder: string) =>
      !/^(?:tests?|docs?)$/.test(folder) && tree.pathsUnder(folder).some((path) => path.endsWith(".sls")),
  ),
);

/** Whether what a body of a file in YAML prints is loaded as YAML. A macro or a `set` block may as well print a script. */
export function printsYaml(tree: SaltTree, document: SaltDocument, body: Body): boolean {
  const { scope } = body;
  if (!scope) return true;
  if (/\bload_(?:yaml|json)\b/.test(document.textOf(scope.tag))) return true;
  if (scope.name && new RegExp(String.raw`\b${scope.name}\s*\|\s*load_(?:yaml|json)\b`).test(document.source))
    return true;
  const renders = tree.index.rendersOf(document.path);
  const isOwn = ({ kind, path, start }: DataNode): boolean =>
    kind !== "hole" && path === document.path && body.start <= start && start < body.end;
  const isShown = ({ nodes, trace }: Render): boolean =>
    nodes.some(isOwn) ||
    [
      ...closure(
        trace.parts.flatMap(({ loaded }) => loaded.flatMap(rootsOf)),
        ({ nested }) => nested,
      ),
    ].some(isOwn);
  if (renders.some(isShown)) return true;
  const key = siteKey({ path: document.path, start: scope.start });
  const isCalled = renders.some(({ trace }) => trace.macros.called.has(key));
  return isPrinted(body) && !isCalled && document.callsIn(body, undefined).length > 0;
}

/** Whether Salt compiles what a body prints as states: it is such an SLS, or a macro or fragment that one prints. */
export const printsStates = (tree: SaltTree, path: string, body: Body): boolean =>
  isPrinted(body) &&
  tree.index.rendersOf(path).some(({ states }) => states.some((state) => state.path === path));

/** Whether some YAML prints a variable into a scalar, with no filter to quote it. */
export const printsBare = (source: string, name: string): boolean =>
  new RegExp(String.raw`[:-] [^\n]*\{\{-?\s*${name}\s*-?\}\}`).test(source);

/** Whether an SLS takes a file by `import_text`, and prints that into a scalar with no filter. */
export function isImportedIntoScalar(tree: SaltTree, path: string): boolean {
  const { prefilters, loads } = tree.index;
  return (prefilters.isNamedInJinja(path) ? loads.slsLoadersOf(path) : [])
    .flatMap(({ trace }) =>
      trace.loads.filter(({ tag, files }) => tag === "import_text" && files.includes(path)),
    )
    .some(({ at }) => {
      const source = tree.read(at.path);
      const name = /^\s*as\s+(\w+)/.exec(source.slice(at.end))?.[1];
      return name !== undefined && printsBare(source, name);
    });
}
