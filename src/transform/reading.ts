import { locator, SourceError } from "../jinja/source.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { StateCall } from "../salt/call.ts";
import type { SaltDocument } from "../salt/document.ts";
import { renderersOf } from "../salt/renderers.ts";
import type { Place, TransformContext } from "./transform.ts";

/** What `use` makes of a file that must be understood. What is broken in it, or is not YAML, is refused. */
export function readOrRefuse<T>(
  path: string,
  { tree, refuse }: Pick<TransformContext, "tree" | "refuse">,
  use: (document: SaltDocument) => T,
): T | undefined {
  try {
    if (!renderersOf(tree.read(path)).yaml)
      throw new SourceError("its renderer line does not give plain YAML. Edit it by hand", 0, "not-yaml");
    const document = tree.document(path);
    for (const { start, reason } of document.unseen()) {
      const message = `no choice of Jinja branches shows this as valid YAML (${reason}). Mend it, or edit it by hand`;
      refuse({ path, start }, "invalid-yaml", message);
    }
    return use(document);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    refuse({ path, start: error.offset }, error.code, `the file was left alone: ${error.message}`);
    return undefined;
  }
}

/** `path:line`, for a message that names a second place. */
export function describePlace(tree: SaltTree, { path, start = 0 }: Place): string {
  return `${path}:${locator(tree.read(path))(start).line}`;
}

export function labelOf(call: StateCall): string {
  const label = call.id ? `${call.function} of ${call.id}` : call.function;
  return call.parent ? `${call.node.key?.text} in ${label}` : label;
}
