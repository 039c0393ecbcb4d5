import { labelOf, type StateCall, type TransformContext } from "salt-codemod/internal";

/** Whether an entry of `names` lacks an argument, and so gets it from an edit to its call. */
export function followsItsCall(call: StateCall, arg: string): boolean {
  return call.parent !== undefined && !call.has(arg) && call.document.selected.includes(call.parent);
}

/** Refuses an entry of `names` that would get its call's value once its own is gone. */
export function refusesToUncover(
  call: StateCall,
  arg: string,
  { refuse }: Pick<TransformContext, "refuse">,
): boolean {
  if (!call.parent?.has(arg)) return false;
  refuse(
    call,
    "names-differ",
    `without its own \`${arg}\`, ${labelOf(call)} would get that of its state. Edit it by hand`,
  );
  return true;
}

/** Refuses to give `name` to a state that has `names`. */
export function refusesIdleName(
  call: StateCall,
  arg: string,
  { tree, refuse }: Pick<TransformContext, "tree" | "refuse">,
): boolean {
  const isIdle =
    arg === "name" &&
    !call.parent &&
    (call.has("names") || tree.index.arguments.givenTo(call, "names").length > 0);
  if (isIdle)
    refuse(
      call,
      "has-names",
      `${labelOf(call)} has \`names\`, beside which Salt ignores \`name\`. Edit \`names\` instead`,
    );
  return isIdle;
}
