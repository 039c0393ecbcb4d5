import type { Body } from "../../document/context.ts";
import { isPrinted, type SaltDocument } from "../../salt/document.ts";
import { printsYaml } from "../tree/formats.ts";
import type { SaltTree } from "../tree/tree.ts";

/** Whether a macro or a block has what looks like states, and is printed only into a file's `contents` or the like. */
export function isPrintedAsText(tree: SaltTree, document: SaltDocument, body: Body): boolean {
  return (
    body.scope !== undefined &&
    isPrinted(body) &&
    document.callsIn(body, undefined).length > 0 &&
    !printsYaml(tree, document, body)
  );
}
