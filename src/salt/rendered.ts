import { fetchesOf } from "./fetches.ts";
import { searchableText } from "./files.ts";
import { importsIn } from "./imported.ts";
import { type KnownState, knownStates } from "./known-states.ts";
import { filesMeantBy } from "./loads.ts";
import { perTree } from "./per-tree.ts";
import { renderersOf } from "./renderers.ts";
import type { SaltTree } from "./tree.ts";

/** The files that states fetch from the file server. */
interface Served {
  /** Those that are named with `template: jinja`. */
  readonly templates: ReadonlySet<string>;
  /** Those that are named with no template, or another language's. */
  readonly copies: ReadonlySet<string>;
}

const JINJA_EXTENSION = /\.(?:jinja2?|j2)$/;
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

function servedBy(tree: SaltTree, states: readonly Pick<KnownState, "path" | "fetches">[]): Served {
  const [templates, copies, guessed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { path, fetches } of states) {
    for (const { name, isFolder, isJinja } of fetches) {
      const isGuess = name.length > 1 && !name.at(-1)?.includes("/");
      if (isGuess && !isJinja) continue;
      const set = isGuess ? guessed : isJinja ? templates : copies;
      for (const file of filesMeantBy(tree, path, name, isFolder)) set.add(file);
    }
  }
  for (const path of guessed) if (!copies.has(path)) templates.add(path);
  return { templates, copies };
}

const served = perTree((tree) => servedBy(tree, knownStates(tree)));
const oddlyServed = perTree((tree) =>
  servedBy(
    tree,
    tree.fromCalls(ODD_SOURCE, (call) => [{ path: call.path, fetches: fetchesOf(call) }]),
  ),
);

/** The sources with `template: jinja`, and all that any rendered file imports. Jinja also renders what `import_yaml` loads. */
const renderedTemplates = perTree((tree) => {
  const { templates, copies } = served(tree);
  const rendered = new Set(templates);
  const importers = new Set(
    tree.paths.filter(
      (path) =>
        templates.has(path) || isJinjaSls(path, tree) || (JINJA_EXTENSION.test(path) && !copies.has(path)),
    ),
  );
  for (const importer of importers) {
    for (const { name } of importsIn(searchableText(tree, importer))) {
      for (const path of filesMeantBy(tree, importer, name)) {
        rendered.add(path);
        importers.add(path);
      }
    }
  }
  return rendered;
});

function isJinjaSls(path: string, tree: SaltTree): boolean {
  return path.endsWith(".sls") && renderersOf(searchableText(tree, path)).jinja;
}

/**
 * Whether Jinja renders a file: an SLS, a source with `template: jinja`, what those import, or a file that
 * is named as Jinja's and that no state copies as it is.
 */
export function isRenderedByJinja(path: string, tree: SaltTree): boolean {
  if (path.endsWith(".sls")) return isJinjaSls(path, tree);
  return (
    (JINJA_EXTENSION.test(path) && !oddlyServed(tree).copies.has(path)) || renderedTemplates(tree).has(path)
  );
}

/** Whether a state copies a file to minions as it is, so that every byte of it counts. */
export function isCopied(path: string, tree: SaltTree): boolean {
  return (path.endsWith(".sls") || JINJA_EXTENSION.test(path) ? oddlyServed : served)(tree).copies.has(path);
}

/** Whether a state puts an SLS file on minions, rendered or not. */
export function isServed(path: string, tree: SaltTree): boolean {
  return isCopied(path, tree) || oddlyServed(tree).templates.has(path);
}
