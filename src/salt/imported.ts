import { posix } from "node:path";
import { addTo } from "../base/maps.ts";
import { searchableText } from "./files.ts";
import type { Pattern } from "./intent.ts";
import type { SaltTree } from "./tree.ts";

/** A keyword, and what stands between it and the bindings. */
const IMPORT =
  /\{%[-+]?\s*(?:from|import(_yaml|_json|_text)?|include|extends)\b((?:[^%]|(?<!\{)%)*?)(?:\s(?:import|as)\s|%\})/g;
const STRING = /(["'])(.*?)\1/g;
/** What follows the string that ends a name, as against the key in `grains["os"] ~ "/map.jinja"`. */
const AFTER_NAME = /[\s)\]]*(?:with|ignore\b|[|%]|[-+]?$)/y;

interface Import {
  readonly name: Pattern;
  /** Whether the string stands where a template's name does, and is not only somewhere in the tag. */
  readonly isTemplate: boolean;
}

/** The strings that may name the files which a template loads. They are found by search, since most files are never parsed. */
export function importsIn(source: string): Import[] {
  const imports: Import[] = [];
  for (let tag = IMPORT.exec(source); tag; tag = IMPORT.exec(source)) {
    const code = tag[2] as string;
    const isList = code.trimStart().startsWith("[");
    let isNamed = tag[1] !== undefined;
    for (let string = STRING.exec(code); string; string = STRING.exec(code)) {
      const text = string[2] as string;
      const isWhole = !/[~+]$/.test(code.slice(0, string.index).trimEnd()) && !/%s|\{\d*\}/.test(text);
      const name = isWhole ? [text] : ["", text.replace(/^(?:.*(?:%s|\}))?\/?/, "/")];
      AFTER_NAME.lastIndex = STRING.lastIndex;
      const isTemplate = !isNamed && (AFTER_NAME.test(code) || (isList && code[STRING.lastIndex] === ","));
      isNamed ||= isTemplate && !isList;
      imports.push({ name, isTemplate });
    }
  }
  return imports;
}

/**
 * The files, other than SLS files, that state files include or import, directly or through each other.
 * It goes by the ends of paths alone, since roles and roots are worked out from its answer.
 */
export function templatesImportedByStates(tree: SaltTree): Set<string> {
  const byName = new Map<string, string[]>();
  const importers: string[] = [];
  for (const path of tree.paths) {
    if (!path.endsWith(".sls")) addTo(byName, path.slice(path.lastIndexOf("/") + 1), path);
    else if (tree.pillarRootOf(path) === undefined) importers.push(path);
  }
  const imported = new Set<string>();
  const seen = new Set<string>();
  for (const importer of importers) {
    for (const { name, isTemplate } of importsIn(searchableText(tree, importer))) {
      const end = name.at(-1) as string;
      if (!isTemplate || seen.has(end)) continue;
      seen.add(end);
      const tail = `/${end.replace(/^[./]+/, "")}`;
      for (const path of byName.get(posix.basename(end)) ?? []) {
        if (imported.has(path) || !`/${path}`.endsWith(tail)) continue;
        imported.add(path);
        importers.push(path);
      }
    }
  }
  return imported;
}
