// Where the whitespace of a file is only layout, and where something else depends on it.

import { memoized } from "../../base/maps.ts";
import type { Body } from "../../document/context.ts";
import { spanAt } from "../../jinja/source.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { searchableText } from "../../salt/files.ts";
import { hasJinjaExtension } from "../../salt/paths.ts";
import type { Use } from "../references/uses.ts";
import { formatOf } from "../tree/formats.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isBroughtInto } from "../values/text.ts";

const PRINTS_FILE = /\{%[-+]?\s*(?:include|import_text|extends)\b/;
const EXTENDS = /\{%[-+]?\s*extends\b/;

/** The tag of each Jinja load of a file, such as `include` or `import_yaml`. */
const loadsOf = perTree((tree) =>
  memoized((path: string): string[] => {
    const { prefilters, loads } = tree.index;
    if (!prefilters.isNamedInJinja(path)) return [];
    const templates = prefilters
      .loaders(path)
      .flat()
      .filter((each) => !each.endsWith(".sls") && PRINTS_FILE.test(searchableText(tree, each)));
    return [...loads.slsLoadersOf(path), ...templates.map((each) => loads.renderer.of(each))].flatMap(
      ({ trace }) => trace.loads.flatMap(({ files, tag }) => (files.includes(path) ? tag : [])),
    );
  }),
);

/** The functions that take a served file without rendering it. */
const TAKES_BYTES = /\bcp\.(?:get_file_str|get_file|get_url|cache_files?|hash_file)\b/;

const hasByteReaders = perTree((tree) => tree.search(TAKES_BYTES, () => true).length > 0);

/** Whether the tree may use a file as it is written, so that the spacing in its tags and its comments count. */
export function isTakenAsWritten(tree: SaltTree, path: string): boolean {
  if (tree.index.isCopied(path)) return true;
  if (hasJinjaExtension(path) && formatOf(tree, path)?.jinja !== true) return true;
  const takesBytes = ({ via, path: reader, start }: Use): boolean => {
    const template = via === "url" ? tree.tryDocument(reader, (document) => document.template) : undefined;
    const tag = template && spanAt(template.tags, start);
    return !!tag && TAKES_BYTES.test(template.source.slice(tag.start, tag.end));
  };
  return hasByteReaders(tree) && tree.index.loadersOf(path).certain.some(takesBytes);
}

/** Whether a file is an SLS, a Jinja file or imported YAML, and nothing takes it as it is written. */
export function isSaltSource(path: string, tree: SaltTree): boolean {
  const isSource =
    path.endsWith(".sls") ||
    hasJinjaExtension(path) ||
    (/\.ya?ml$/.test(path) && loadsOf(tree)(path).includes("import_yaml"));
  return isSource && !isTakenAsWritten(tree, path);
}

/** Whether what a file prints is loaded as YAML on its own, or thrown away, and never joined to other text. */
export function standsAlone(tree: SaltTree, path: string): boolean {
  const loads = loadsOf(tree)(path);
  if (tree.index.printsText(path) || loads.some((tag) => !/^(?:import|from|import_yaml)$/.test(tag)))
    return false;
  // The blocks of a file that extends another are printed among that one's lines.
  if (EXTENDS.test(searchableText(tree, path))) return false;
  return path.endsWith(".sls") ? tree.renderersOf(path).yaml : loads.length > 0;
}

/** The bodies of a file that are each a whole YAML document. A macro's lines go on in its caller. */
export function wholeDocuments(tree: SaltTree, document: SaltDocument): Body[] {
  const isAlone = standsAlone(tree, document.path);
  return document.outline.bodies.filter(({ scope }) => (scope ? scope.tag.name === "load_yaml" : isAlone));
}

/** Where the scalars start into which the tree's own data prints a line break. */
export function scalarsGivenLines({ index }: SaltTree, path: string): number[] {
  return index
    .rendersOf(path)
    .flatMap(({ nodes }) => nodes.flatMap(({ written }) => written))
    .filter((at) => at.path === path && at.source.includes("{{"))
    .filter((at) =>
      at.texts.some((whole) =>
        [...whole.text.matchAll(/\n(?= )/g)].some(({ index: offset }) => isBroughtInto(at, whole, offset)),
      ),
    )
    .map(({ start }) => start);
}
