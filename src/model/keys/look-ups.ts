import { namePath } from "../../jinja/access.ts";
import type { Expression } from "../../jinja/ast.ts";
import { walkExpression } from "../../jinja/walk.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { Site } from "../text.ts";
import type { SaltTree } from "../tree.ts";

type Place = Pick<Site, "path" | "start">;

/** Whether a node looks a key up: as `app.port`, `app['port']` or `get('app:port')`. */
function looksUp(node: Expression, parent: Expression | undefined, key: string): boolean {
  if (node.type === "Attribute")
    return node.name === key && !(parent?.type === "Call" && parent.callee === node);
  if (node.type !== "Literal" || !String(node.value).split(":").includes(key) || !parent) return false;
  if (parent.type !== "Call") return "object" in parent && parent.object !== node;
  const { callee, args } = parent;
  return (
    args[0]?.value === node &&
    /\bget$/.test(namePath(callee)?.join(".") ?? ("name" in callee ? callee.name : ""))
  );
}

/** A place where Jinja would still look up a key by its old name. */
export function lookUpOf(tree: SaltTree, key: string, isChanged: (at: Place) => boolean): Place | undefined {
  for (const path of tree.search(prefilter.all(prefilter.word(key), /\{[{%]/), () => true)) {
    let start: number | undefined;
    const roots = tree.tryDocument(path, ({ template }) =>
      template.tags.flatMap(({ expressions }) => expressions),
    );
    for (const root of roots ?? [])
      walkExpression(root, (node, parent) => {
        if (
          looksUp(node, parent, key) &&
          !(node.type === "Literal" && isChanged({ path, start: node.start }))
        )
          start ??= node.start;
      });
    if (start !== undefined && tree.index.isRendered(path)) return { path, start };
  }
  return undefined;
}
