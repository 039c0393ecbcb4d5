import { namePath } from "../jinja/access.ts";
import type { Expression } from "../jinja/ast.ts";

/** `mine.get` for `salt['mine.get'](...)` and for `salt.mine.get(...)`. */
export function saltFunctionOf(node: Expression): string | undefined {
  const [root, ...names] = (node.type === "Call" && namePath(node.callee)) || [];
  return root === "salt" || root === "__salt__" ? names.join(".") : undefined;
}
