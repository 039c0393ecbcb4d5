import { couldPrint, type SaltTree, type StateCall } from "salt-codemod/transform";

/** Whether a state that `call` extends has an argument. Setting it in the `extend` would override that. */
export function baseHas(call: StateCall, name: string, tree: SaltTree): boolean {
  if (!call.inExtend) return false;
  const longestPart = call.idPattern.reduce((longest, part) =>
    part.length > longest.length ? part : longest,
  );
  const mention = new RegExp((longestPart || call.id).replace(/[^\w\s]/g, "\\$&"));
  const isBase = (other: StateCall): boolean =>
    !other.inExtend &&
    other.module === call.module &&
    other.has(name) &&
    (other.id === call.id ||
      (other.idPattern.length === 1 && couldPrint(call.idPattern, other.id)) ||
      (call.idPattern.length === 1 && couldPrint(other.idPattern, call.id)));
  return tree
    .search(mention)
    .some(
      (path) =>
        tree.holdsStates(path) &&
        tree.tryDocument(path, (document) => document.callsMentioning(mention).some(isBase)),
    );
}
