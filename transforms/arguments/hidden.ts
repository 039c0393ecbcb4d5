import {
  describePlace,
  labelOf,
  type Note,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";

/** A note for a change that adds an argument which Jinja may be printing already. */
export function hiddenArgumentNotes(call: StateCall, name: string): Note[] {
  if (!call.mayHide(name)) return [];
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

/** Says where Jinja gives a call an argument from data, such as pillar, if it does. No edit can reach that. */
export function givenByData(
  call: StateCall,
  name: string,
  { tree }: Pick<TransformContext, "tree">,
): string | undefined {
  const given = tree.index.arguments
    .printedFor(call, name)
    .find(({ via, node }) => via === "data" && !node.isDead);
  return given && `Jinja gives ${labelOf(call)} \`${name}\` from data, at ${describePlace(tree, given)}`;
}

export function refusesData(
  call: StateCall,
  name: string,
  context: Pick<TransformContext, "tree" | "refuse">,
): boolean {
  const reason = givenByData(call, name, context);
  if (reason) context.refuse(call, "set-by-data", `${reason}. Change it in the data`);
  return reason !== undefined;
}

/** Refuses a call that has the argument in some branches only as part of a key which Jinja shapes. */
export function refusesTemplatedKey(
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
