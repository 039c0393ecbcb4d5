import { labelOf, type Note, type StateCall, type TransformContext } from "salt-codemod/internal";

/** A note for a change that adds an argument which Jinja may be printing already. */
export function hiddenArgumentNotes(call: StateCall, name: string): Note[] {
  if (call.hiddenArguments.length === 0) return [];
  const message = `Jinja prints more arguments for ${labelOf(call)}. Check that \`${name}\` is not among them: Salt takes the last of two`;
  return [{ at: call, severity: "warning", code: "hidden-arguments", message }];
}

export function warnOfSomeBranches(
  call: StateCall,
  name: string,
  { warn }: Pick<TransformContext, "warn">,
): void {
  if (call.alwaysHas(name)) return;
  warn(
    call,
    "some-branches",
    `${labelOf(call)} has \`${name}\` in only some Jinja branches. Add it to the others by hand if they need it`,
  );
}

/** Refuses a call that has the argument in some branches only as part of a key which Jinja shapes. */
export function refusesBlurred(
  call: StateCall,
  name: string,
  { refuse }: Pick<TransformContext, "refuse">,
): boolean {
  const blurred = call.args().find(({ node: { key } }) => key?.varies && key.variants.includes(name));
  if (blurred)
    refuse(
      blurred,
      "templated",
      `in some Jinja branches this key of ${labelOf(call)} is \`${name}\`. Edit it by hand`,
    );
  return blurred !== undefined;
}
