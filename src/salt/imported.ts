import { posix } from "node:path";
import { searchableText } from "./files.ts";
import type { SaltTree } from "./tree.ts";

/** The last string of the expression that names a template. It is found by search, since most files are never parsed. */
const IMPORT =
  /\{%[-+]?\s*(?:from|import|include|extends)\b[^%]*?["']([^"'%]*)["'][\s)\]]*(?:import\b|as\b|with|ignore\b|\||[-+]?%\})/g;

/** The files, other than SLS files, that state files include or import, directly or through each other. */
export function templatesImportedByStates(tree: SaltTree): Set<string> {
  const byName = new Map<string, string[]>();
  for (const path of tree.paths) {
    if (path.endsWith(".sls")) continue;
    const name = path.slice(path.lastIndexOf("/") + 1);
    const namesakes = byName.get(name);
    if (namesakes) namesakes.push(path);
    else byName.set(name, [path]);
  }
  const imported = new Set<string>();
  const seen = new Set<string>();
  const importers = tree.paths.filter(
    (path) => path.endsWith(".sls") && tree.pillarRootOf(path) === undefined,
  );
  for (const importer of importers) {
    for (const { 1: name = "" } of searchableText(tree, importer).matchAll(IMPORT)) {
      if (seen.has(name)) continue;
      seen.add(name);
      const tail = `/${name.replace(/^[./]+/, "")}`;
      const candidates =
        byName
          .get(posix.basename(name))
          ?.filter((path) => !imported.has(path) && `/${path}`.endsWith(tail)) ?? [];
      for (const path of candidates) {
        imported.add(path);
        importers.push(path);
      }
    }
  }
  return imported;
}
