import { searchableText } from "./files.ts";
import { renderersOf } from "./renderers.ts";
import { Lookup, type Served, servedFiles } from "./served.ts";
import type { SaltTree } from "./tree.ts";

/** What stands between an import's keyword and its bindings. Jinja also renders what `import_yaml` loads. */
const IMPORT =
  /\{%[-+]?\s*(?:from|import(?:_yaml|_json|_text)?|include|extends)\b((?:[^%]|%s)*?)(?:\s(?:import|as)\s|%\})/g;
const JINJA_EXTENSION = /\.(?:jinja2?|j2)$/;

interface Uses extends Served {
  readonly imported: ReadonlySet<string>;
}

const known = new WeakMap<SaltTree, Uses>();

function usesOf(tree: SaltTree): Uses {
  let uses = known.get(tree);
  if (!uses) {
    const lookup = new Lookup(tree);
    const served = servedFiles(tree, lookup);
    uses = { ...served, imported: importedFiles(tree, lookup, served) };
    known.set(tree, uses);
  }
  return uses;
}

function importedFiles(tree: SaltTree, lookup: Lookup, { templates, copies }: Served): Set<string> {
  const imported = new Set<string>();
  const importers = new Set(
    tree.paths.filter(
      (path) =>
        templates.has(path) || isJinjaSls(path, tree) || (JINJA_EXTENSION.test(path) && !copies.has(path)),
    ),
  );
  for (const importer of importers) {
    for (const [, code = ""] of searchableText(tree, importer).matchAll(IMPORT)) {
      for (const { 2: name = "", index } of code.matchAll(/(["'])(.*?)\1/g)) {
        const isWhole = !/[~+]\s*$/.test(code.slice(0, index)) && !/%s|\{\d*\}/.test(name);
        const pattern = isWhole ? [name] : ["", name.replace(/^(?:.*(?:%s|\}))?\/?/, "/")];
        for (const path of lookup.files(importer, pattern)) {
          imported.add(path);
          importers.add(path);
        }
      }
    }
  }
  return imported;
}

function isJinjaSls(path: string, tree: SaltTree): boolean {
  return path.endsWith(".sls") && renderersOf(searchableText(tree, path)).jinja;
}

/**
 * Whether Jinja renders a file: an SLS, a source with `template: jinja`, what those import, or a file that
 * is named as Jinja's and that no state copies as it is.
 */
export function isRenderedByJinja(path: string, tree: SaltTree): boolean {
  if (path.endsWith(".sls")) return isJinjaSls(path, tree);
  const { templates, copies, imported } = usesOf(tree);
  return templates.has(path) || imported.has(path) || (JINJA_EXTENSION.test(path) && !copies.has(path));
}

/** How states put a file on minions, if they do. A copy keeps every byte, so it counts first. */
export function servedAs(path: string, tree: SaltTree): "copy" | "template" | undefined {
  const { templates, copies } = usesOf(tree);
  return copies.has(path) ? "copy" : templates.has(path) ? "template" : undefined;
}
