import { posix } from "node:path";
import { prependStatement } from "../edit/jinja.ts";
import { jinjaString } from "../jinja/quote.ts";
import type { Load, Render } from "../model/render/render.ts";
import { isRelativeLoad } from "../model/tree/location.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { GAP } from "../salt/globs.ts";

const mayBeRelative = ({ at }: Load): boolean =>
  at.texts.some(({ text }) => isRelativeLoad(text) || text.replace(/^\.+/, "").startsWith(GAP));

/** The folders that a relative load may start from on the first line of a file, whose own folder is `folder`. */
function basesAtTop({ path: entry, trace }: Render, path: string, folder: string): string[] {
  const loaded = trace.loads
    .filter(({ files }) => files.includes(path))
    .flatMap(({ at, bases }) => at.texts.flatMap(({ text }) => (isRelativeLoad(text) ? bases : folder)));
  return entry === path ? [folder, ...loaded] : loaded;
}

/**
 * Writes `{% from location import name %}` at the top of a file. An import by a path from the root moves the
 * base of every later relative load, and a relative one does not. So where a render has such a load, it is relative.
 * Absent where the file's loaders give it different bases, so that no one relative path is right.
 */
export function addImport(
  document: SaltDocument,
  tree: SaltTree,
  location: string,
  name: string,
): Edit | undefined {
  const { path } = document;
  const own = tree.locationOf(path);
  const renders = tree.index.rendersOf(path);
  if (own === undefined || !renders.some(({ trace }) => trace.loads.some(mayBeRelative)))
    return edit.prependStatement(document, `from ${jinjaString(location)} import ${name}`);
  const bases = renders.flatMap((render) => basesAtTop(render, path, posix.dirname(own)));
  const [relative, other] = new Set(
    bases.map((base) => posix.relative(`/${base}`, `/${location}`).replace(/^(?!\.\.\/)/, "./")),
  );
  if (relative === undefined || other !== undefined) return undefined;
  const statement = `from ${jinjaString(relative)} import ${name}`;
  return { path, start: 0, operation: prependStatement(document, statement, true) };
}
