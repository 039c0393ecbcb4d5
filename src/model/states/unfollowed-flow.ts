// Calls whose lines are not all that Salt gets, in ways that neither a view nor a render follows.
import type { Span, TemplateNode } from "../../jinja/ast.ts";
import { spansOver } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import type { StateCall } from "../../salt/call.ts";
import type { SaltTree } from "../tree/tree.ts";

/** Why what a call is given cannot be told, if a `block`, a `break` or a `continue` has a say in it. */
export function unfollowedFlowOf(
  { index }: SaltTree,
  call: StateCall,
): { code: string; reason: string } | undefined {
  const { document, node, path } = call;
  const { body, tags } = document.template;
  const limit = document.sectionAt(call.start)?.limit ?? node.end;
  const inside = spansOver(tags, { start: node.start, end: limit });
  if (inside.some(({ name }) => name === "break" || name === "continue") && isLeftWithin(body, node))
    return { code: "loop-control", reason: "a `break` or `continue` may cut its arguments short" };
  if (!inside.some(({ name }) => name === "block")) return undefined;
  const child = index.loads
    .slsLoadersOf(path)
    .flatMap(({ trace }) => trace.loads)
    .find(({ tag, files }) => tag === "extends" && files.includes(path));
  return (
    child && {
      code: "inherited-block",
      reason: `${child.at.path} extends this file, and may give it other arguments in a \`block\``,
    }
  );
}

/** Whether a tag within a span leaves a loop that starts before it. */
function isLeftWithin(body: readonly TemplateNode[], { start, end }: Span): boolean {
  let found = false;
  walkNodes(body, (node) => {
    found ||= node.type === "LoopControl" && start < node.start && node.start < end;
    return node.type !== "For" || node.start < start;
  });
  return found;
}
