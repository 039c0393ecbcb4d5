import type { SaltTree, StateCall } from "salt-codemod/internal";
import { reachedBy, usesOfCall } from "./in-model.ts";

/** Why a call's arguments may not be the ones written under it alone, or may be copied to another. */
export function argumentSharing(call: StateCall, tree: SaltTree): string | undefined {
  if (call.inExtend) return "it extends another state";
  if (call.parent) return argumentSharing(call.parent, tree);
  const own = ["use", "use_in"].find((keyword) => call.has(keyword));
  if (own) return `it has \`${own}\``;
  if (call.hiddenArguments.length > 0 || tree.index.arguments.printedFor(call).length > 0)
    return "Jinja or an alias gives it arguments that cannot be seen";
  const [use] = usesOfCall(call, tree.index, ["extend", "use", "use_in"]);
  return use && reachedBy(use);
}
