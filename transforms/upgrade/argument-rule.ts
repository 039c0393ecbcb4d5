import {
  type ArgumentScalar,
  labelOf,
  mayPrintArguments,
  type ScalarQuery,
  scalarsInArguments,
  type Transform,
  type TransformContext,
  unreadableNotes,
} from "salt-codemod/internal";

export function ownerOf({ owner }: ArgumentScalar): string {
  if (!("render" in owner)) return labelOf(owner);
  return `${owner.function ?? owner.module ?? "the state"} of ${owner.id?.source}`;
}

/** The hooks of a rule that edits keys or values of arguments, wherever they are written. */
export function eachScalar(
  query: ScalarQuery,
  visit: (found: ArgumentScalar, context: TransformContext) => void,
): Required<Pick<Transform, "prefilter" | "files" | "file">> {
  return {
    prefilter: query.prefilter,
    files: mayPrintArguments,
    file(document, context) {
      const notes = context.tree.holdsStates(document.path) ? unreadableNotes(document, query.prefilter) : [];
      for (const { at, code, message } of notes) context.warn(at, code, message);
      for (const found of scalarsInArguments(document, context, query)) visit(found, context);
    },
  };
}
