// Where a variable may be read, or given, in a way that the model cannot follow.
import { addTo, memoized } from "../../base/maps.ts";
import { spanAt } from "../../jinja/source.ts";
import { searchableText } from "../../salt/files.ts";
import { GAP } from "../../salt/globs.ts";
import { REACTOR_NAMES } from "../render/globals.ts";
import { loadsInContents } from "../states/contents.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isWithin, type Site } from "../values/text.ts";
import { contextProvidersIn } from "./context-providers.ts";
import { jinjaFiles, type LoadTag, runsAt } from "./files.ts";
import { calledBy, nameOfMacro, namesakesIn, readsOf } from "./namesakes.ts";
import {
  type BoundWord,
  doubtAt,
  isExported,
  isModule,
  type KeyWord,
  type NameOccurrence,
  type ReadWord,
  type VariableDoubt,
} from "./words.ts";

/** Where a text has a name as a word. */
function siteOfWord(path: string, text: string, name: string): Site[] {
  const found = text.search(new RegExp(String.raw`(?<!\w)${name.replace(/\W/g, "\\$&")}(?!\w)`));
  return found < 0 ? [] : [{ path, start: found, end: found + name.length }];
}

/** Where a definition may be read, though no word is known to mean it. */
export function unseenReaders(tree: SaltTree, word: BoundWord | KeyWord): VariableDoubt[] {
  const below = blindReaders(tree)(word.name).get(word) ?? [];
  if (word.kind === "key") {
    const hidden = contextProvidersIn(tree)
      .ofKey(word)
      .flatMap(({ hiddenTemplates }) => hiddenTemplates)
      .map((at) => doubtAt(at, "this template is given it, and is not in the tree"));
    return [...below, ...hidden, ...untracedTemplates(tree, word)];
  }
  return [
    ...below,
    ...(isExported(word) ? unseenImporters(tree, word) : []),
    ...(word.via === "parameter" ? unseenKeywords(tree, word) : []),
  ];
}

/** For each definition of a name, the tags that hand it to what cannot be read. */
const blindReaders = perTree((tree) =>
  memoized((name: string) => {
    const files = jinjaFiles(tree);
    const found = new Map<NameOccurrence, VariableDoubt[]>();
    const add = (at: Site, offset: number, reason: string, accept = (_: NameOccurrence) => true): void => {
      for (const word of namesakesIn(tree)(name).visibleAt(name, at.path, offset).filter(accept))
        addTo(found, word, doubtAt(at, reason));
    };
    for (const load of files.incomplete()) {
      // A library that is imported with the context reads settings from it, and not its importer's macros or imports.
      const accept = ({ via }: NameOccurrence): boolean =>
        load.node.type !== "Import" || !/^(?:macro|from|import)$/.test(via);
      if (load.node.withContext)
        add(load, runsAt(load), "this hands it to a file that is not in the tree", accept);
    }
    for (const load of files.broken.flatMap((path) =>
      siteOfWord(path, searchableText(tree, path), name).length > 0 ? files.loadersOf(path) : [],
    ))
      if (load.node.withContext) add(load, runsAt(load), "this hands it to a file that Jinja rejects");
    for (const word of files.wordsNamed("show_full_context"))
      add(word, word.start, "this shows every variable by its name");
    return found;
  }),
);

/** The templates that are given a key and spell its name, and that the model does not render. */
export function untracedTemplates(tree: SaltTree, key: KeyWord): VariableDoubt[] {
  const { broken } = jinjaFiles(tree);
  const inFiles = (paths: readonly string[]): Site[] =>
    paths.flatMap((path) => siteOfWord(path, searchableText(tree, path), key.name));
  return contextProvidersIn(tree)
    .ofKey(key)
    .flatMap(({ foreign, templates, contents }) => [
      ...inFiles(foreign).map((at) => doubtAt(at, "this template is given it, and is not Jinja")),
      ...inFiles(templates.filter((path) => broken.includes(path))).map((at) =>
        doubtAt(at, "this template is given it, and Jinja rejects it"),
      ),
      ...loadsInContents(tree)
        .filter(({ at, files }) => contents.some((node) => isWithin(at, node)) && inFiles(files).length > 0)
        .map(({ at }) => doubtAt(at, "this text is rendered again, and then loads a file that may read it")),
      ...contents
        .filter((node) =>
          node
            .descendants()
            .some(({ scalars }) =>
              scalars.some(({ texts }) =>
                texts.some(({ text }) => siteOfWord("", text, key.name).length > 0),
              ),
            ),
        )
        .map((at) => doubtAt(at, "this text is rendered again, as a template that is given it")),
    ]);
}

/** The ends of the names that a file which cannot be parsed seems to import. */
const importsIn = perTree((tree) =>
  memoized((path: string) =>
    [
      ...searchableText(tree, path).matchAll(
        /\{%[-+]?\s*(?:from|import)\b[^%]*?([^\s"'%]+)["']\)?\s+(?:import|as)\b/g,
      ),
    ].map(([, end = ""]) => end),
  ),
);

function unseenImporters(tree: SaltTree, { name, path }: BoundWord): VariableDoubt[] {
  const files = jinjaFiles(tree);
  // A name that Jinja computes, or one that is looked for under another root.
  const mayBeFile = (text: string): boolean =>
    text.includes(GAP)
      ? path.endsWith(text.slice(text.lastIndexOf(GAP) + 1))
      : `/${path}`.endsWith(`/${text.replace(/^[./]*\//, "")}`);
  const asked = (module: BoundWord): NameOccurrence[] =>
    readsOf(tree, module).filter(({ use }) => use === undefined || typeof use === "object");
  const modulesOf = (load: LoadTag): BoundWord[] =>
    load.node.type === "Import"
      ? files
          .wordsNamed(load.node.bindings[0]?.local ?? "")
          .filter(isModule)
          .filter(({ binding }) => binding.node === load.node)
      : [];
  const lost = files
    .incomplete()
    .filter((load) => !load.files.includes(path) && load.missing.some(mayBeFile));
  const asksFor = (load: LoadTag): boolean =>
    load.node.type === "Import" &&
    (load.node.bindings.some(({ imported }) => imported === name) ||
      modulesOf(load).some(
        (module) =>
          asked(module).length > 0 ||
          files.wordsNamed(name).some((word) => word.kind === "read" && word.object?.name === module.name),
      ));
  return [
    ...lost.filter(asksFor).map((at) => doubtAt(at, `the file that this imports may be ${path}`)),
    ...files
      .loadersOf(path)
      .flatMap(modulesOf)
      .flatMap(asked)
      .map((at) => doubtAt(at, `this uses all that ${path} exports`)),
    ...tree.index
      .loadersOf(path)
      .certain.filter(
        (use) => use.via === "invocation" && siteOfWord("", searchableText(tree, use.path), name).length > 0,
      )
      .map((at) => doubtAt(at, `this hands ${path} to a function, which may ask for it by name`)),
    ...loadsInContents(tree)
      .filter((load) => load.files.includes(path) && siteOfWord("", load.text, name).length > 0)
      .map(({ at }) => doubtAt(at, "this text is rendered again, and then may import it")),
    ...files.broken.flatMap((other) => {
      const text = searchableText(tree, other);
      return (importsIn(tree)(other).some(mayBeFile) ? siteOfWord(other, text, name) : []).map((at) =>
        doubtAt(at, "this file may import it, and Jinja rejects it"),
      );
    }),
  ];
}

/** The calls that may give a parameter by its name without spelling it. */
function unseenKeywords(tree: SaltTree, { binding: { node } }: BoundWord): VariableDoubt[] {
  const macro = nameOfMacro(tree, node);
  const calls = macro
    ? readsOf(tree, macro)
    : jinjaFiles(tree)
        .wordsNamed("caller")
        .filter((word): word is ReadWord => word.kind === "read" && calledBy(tree, word).includes(node));
  return [
    ...(macro ? unseenReaders(tree, macro) : []),
    ...calls.flatMap((call) => {
      const { use } = call;
      if (typeof use === "object")
        return use.args.some(({ spread }) => spread === "**")
          ? doubtAt(call, "`**` may give it here by its name")
          : [];
      return macro && use === undefined
        ? doubtAt(call, "its macro is handed on here, and may be called with it as a keyword")
        : [];
    }),
  ];
}

/** Where a read may get its value from, other than from a definition. */
export function unseenGivers(tree: SaltTree, read: ReadWord): VariableDoubt[] {
  const { name, path, start } = read;
  const files = jinjaFiles(tree);
  const entries = namesakesIn(tree)(name).outsideOf(read)?.entries ?? [];
  const hidden = entries
    .flatMap((entry) => contextProvidersIn(tree).ofTemplate(entry))
    .flatMap(({ hiddenKeys }) =>
      hiddenKeys.map((at) => doubtAt(at, "this may give it too, by keys that Jinja prints")),
    );
  // A name that some branch has set by now is taken to be the file's own.
  if (files.byPath.get(path)?.bindings.at(name, start).bindings.length) return hidden;
  return [
    ...hidden,
    ...entries.flatMap((entry) => {
      const calls = tree.index
        .loadersOf(entry)
        .certain.filter(({ via }) => via === "url" || via === "invocation");
      const isSls = entry.endsWith(".sls");
      if (isSls && REACTOR_NAMES.has(name) && !tree.index.runs.isNamed(entry))
        return doubtAt(read, `Salt gives it, if ${entry} is a reactor`);
      if (isSls || contextProvidersIn(tree).ofTemplate(entry).length + files.loadersOf(entry).length > 0)
        return calls
          .filter((use) => use.at.style === "jinja" && isRendering(tree, use))
          .map((at) => doubtAt(at, `this may render ${entry}, and give it`));
      return doubtAt(read, `nothing in the tree renders ${entry}, and what does may give it`);
    }),
  ];
}

/** Whether a URL stands in a tag that calls one of Salt's functions for rendering a file. */
function isRendering(tree: SaltTree, { path, start }: Site): boolean {
  const template = jinjaFiles(tree).byPath.get(path)?.template;
  const tag = template && spanAt(template.tags, start);
  return (
    !!tag &&
    /slsutil\.renderer|get_template|apply_template|cmd\.script/.test(
      template.source.slice(tag.start, tag.end),
    )
  );
}
