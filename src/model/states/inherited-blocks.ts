import { spansOver } from "../../jinja/source.ts";
import type { StateCall } from "../../salt/call.ts";
import type { SaltTree } from "../tree/tree.ts";

/** A template that extends a call's file, if the call has a `block`. The model does not follow what that puts there. */
export function blockFillerOf(
  { index }: SaltTree,
  { document, node, path, start }: StateCall,
): string | undefined {
  const end = document.sectionAt(start)?.limit ?? node.end;
  if (!spansOver(document.template.tags, { start: node.start, end }).some(({ name }) => name === "block"))
    return undefined;
  return index.loads
    .slsLoadersOf(path)
    .flatMap(({ trace }) => trace.loads)
    .find(({ tag, files }) => tag === "extends" && files.includes(path))?.at.path;
}
