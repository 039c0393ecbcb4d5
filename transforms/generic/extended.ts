import {
  describePlace,
  isAppendedByExtend,
  labelOf,
  type SaltTree,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";

/** Says so if a call has an argument from another state, which one in its own list would override. */
export function keepsInherited(
  call: StateCall,
  name: string,
  { tree, info }: Pick<TransformContext, "tree" | "info">,
): boolean {
  const given = tree.index.arguments.inheritedBy(call, name).find(({ via }) => via !== "extend");
  if (given?.via === "base")
    info(
      call,
      "set-by-base",
      `the state that ${call.id} extends sets \`${name}\`, which this would override`,
    );
  else if (given)
    info(
      call,
      "set-by-use",
      `${labelOf(call)} gets \`${name}\` through \`use\`, from ${describePlace(tree, given)}, which this would override`,
    );
  return given !== undefined;
}

/** Whether a state that `call` extends has an argument. Setting it in the `extend` would override that. */
export function baseHas(call: StateCall, name: string, tree: SaltTree): boolean {
  return tree.index.arguments.inheritedBy(call, name).some(({ via }) => via === "base");
}

/** Says so if the state that `call` extends gets the same requisite in this run, so that both would give it twice. */
export function leavesToBase(
  call: StateCall,
  {
    options: { arg, where },
    tree,
    isTarget,
    info,
  }: TransformContext<{ arg: string; where: readonly string[] }>,
): boolean {
  if (!call.inExtend || call.has(arg) || !isAppendedByExtend(arg) || where.length > 0) return false;
  const bases = tree.index.arguments.basesOf(call);
  const isPickedToo = (base: (typeof bases)[number]): boolean =>
    base.id?.source === call.id && base.function === call.function && isTarget(base.path);
  if (bases.length === 0 || !bases.every(isPickedToo)) return false;
  info(
    call,
    "set-by-base",
    `the edit goes to the state that ${call.id} extends, as Salt joins their \`${arg}\``,
  );
  return true;
}

/** Warns where an `extend` that this run does not edit, or a `use`, will still decide an argument. */
export function warnOfOverrides(
  call: StateCall,
  name: string,
  vias: readonly ("extend" | "use")[],
  { tree, warn, isTarget }: Pick<TransformContext, "tree" | "warn" | "isTarget">,
): void {
  for (const given of tree.index.arguments.inheritedBy(call, name)) {
    const { via, from } = given;
    const isEditedToo = from?.function === call.function && isTarget(from.path) && via === "extend";
    if (!vias.some((each) => each === via) || isEditedToo || isAppendedByExtend(name)) continue;
    warn(
      call,
      "set-elsewhere",
      `${labelOf(call)} still gets \`${name}\` through \`${via}\`, from ${describePlace(tree, given)}. Change it there too, if that is meant`,
    );
  }
}
