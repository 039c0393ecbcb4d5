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
