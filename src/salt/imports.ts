import { posix } from "node:path";
import { prependStatement } from "../edit/jinja.ts";
import { jinjaString } from "../jinja/quote.ts";
import type { SaltTree } from "../model/tree.ts";
import type { SaltDocument } from "./document.ts";
import { type Edit, edit } from "./edit.ts";

const RELATIVE_LOAD = /\{%[-+]?\s*(?:from|import\w*|include|extends)\s[^%]*?["']\.\.?\//;

/**
 * Writes `{% from location import name %}` at the top of a file. An import by a path from the root moves the
 * base of every later relative import, and a relative one does not. So where that could matter, it is relative.
 */
export function addImport(document: SaltDocument, tree: SaltTree, location: string, name: string): Edit {
  const { path, source } = document;
  const own = tree.locationOf(path);
  const isLoadedByRelativeUser = (): boolean =>
    tree.search(RELATIVE_LOAD).some((other) => tree.read(other).includes(posix.basename(path)));
  if (own === undefined || !(RELATIVE_LOAD.test(source) || isLoadedByRelativeUser()))
    return edit.prependStatement(document, `from ${jinjaString(location)} import ${name}`);
  const relative = posix.relative(`/${posix.dirname(own)}`, `/${location}`).replace(/^(?!\.\.\/)/, "./");
  const statement = `from ${jinjaString(relative)} import ${name}`;
  return { path, start: 0, operation: prependStatement(document, statement, true) };
}
