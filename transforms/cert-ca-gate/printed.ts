import { type Argument, namesIn, type Scalar, type StateCall } from "salt-codemod/internal";

/** These are the same in every file of a render. */
const GLOBALS = new Set(["pillar", "grains", "opts", "salt"]);

/** Whether the state's own lines can tell when it has this argument: it is written there, or is printed in every branch. */
export function isFollowed({ call, name, isPrinted }: Argument): boolean {
  return !isPrinted || (call.args(name).length === 1 && call.alwaysHas(name));
}

/** Whether a scalar's Jinja, which a macro, a fragment or an alias may bring, means the same in the state's own lines. */
export function readsSameIn(scalar: Scalar, call: StateCall): boolean {
  const printed = call.args().find(({ isPrinted, node }) => isPrinted && node.scalar === scalar);
  if (!printed) return true;
  const [there, here] = [scalar.file.bindings, call.document.bindings];
  const isSame = (name: string): boolean => {
    const [theirs, ours] = [there.of(name), here.of(name)];
    if (theirs.length === 0 && ours.length === 0) return GLOBALS.has(name) || printed.path === call.path;
    const isBoundAt = (offset: number): boolean => here.at(name, offset).isCertain;
    return (
      printed.path === call.path && ours.length === 1 && isBoundAt(scalar.start) && isBoundAt(call.start)
    );
  };
  return (scalar.parts ?? []).every((part) => typeof part === "string" || namesIn(part).every(isSame));
}
