import { searchableText } from "./files.ts";
import { renderersOf } from "./renderers.ts";
import { Lookup, type Served, servedFiles } from "./served.ts";
import type { SaltTree } from "./tree.ts";

/** What stands between an import's keyword and its bindings. Jinja also renders what `import_yaml` loads. */
const IMPORT =
  /\{%[-+]?\s*(?:from|import(?:_yaml|_json|_text)?|include|extends)\b((?:[^%]|%s)*?)(?:\s(?:import|as)\s|%\})/g;
const JINJA_EXTENSION = /\.(?:jinja2?|j2)$/;

const ANY_SOURCE = /salt:\/\/|template["']?\s*:/;
/**
 * The few states that could fetch an SLS file, or copy a Jinja file: not those with `template: jinja` in
 * the same run of arguments. Most questions need no others to be parsed.
 */
const ODD_SOURCE = new RegExp(
  [
    String.raw`\brecurse\b`,
    String.raw`(?:salt://|source:).*\.sls\b`,
    String.raw`(?:salt://|source:)(?=.*\.(?:jinja2?|j2)\b)(?!.*(?:\r?\n +- .*){0,9}?template: jinja)(?<!template: jinja(?:\r?\n +- .*){1,9})`,
  ].join("|"),
);

/** What one tree does with its files. Each part is worked out when first needed. */
class Uses {
  static readonly #known = new WeakMap<SaltTree, Uses>();
  readonly odd: Served;
  readonly #tree: SaltTree;
  readonly #lookup: Lookup;
  #all: Served | undefined;
  #rendered: ReadonlySet<string> | undefined;

  static of(tree: SaltTree): Uses {
    const uses = Uses.#known.get(tree) ?? new Uses(tree);
    Uses.#known.set(tree, uses);
    return uses;
  }

  private constructor(tree: SaltTree) {
    this.#tree = tree;
    this.#lookup = new Lookup(tree);
    this.odd = servedFiles(tree, this.#lookup, ODD_SOURCE);
  }

  get all(): Served {
    this.#all ??= servedFiles(this.#tree, this.#lookup, ANY_SOURCE);
    return this.#all;
  }

  /** The sources with `template: jinja`, and all that any rendered file imports. */
  get rendered(): ReadonlySet<string> {
    this.#rendered ??= new Set([...this.all.templates, ...importedFiles(this.#tree, this.#lookup, this.all)]);
    return this.#rendered;
  }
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
  const uses = Uses.of(tree);
  return (JINJA_EXTENSION.test(path) && !uses.odd.copies.has(path)) || uses.rendered.has(path);
}

/** Whether a state copies a file to minions as it is, so that every byte of it counts. */
export function isCopied(path: string, tree: SaltTree): boolean {
  const uses = Uses.of(tree);
  return (path.endsWith(".sls") || JINJA_EXTENSION.test(path) ? uses.odd : uses.all).copies.has(path);
}

/** Whether a state puts an SLS file on minions, rendered or not. */
export function isServed(path: string, tree: SaltTree): boolean {
  return isCopied(path, tree) || Uses.of(tree).odd.templates.has(path);
}
