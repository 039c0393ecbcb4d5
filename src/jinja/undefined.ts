import type { Expression, Template } from "./ast.ts";
import { spanAt } from "./source.ts";
import { walkExpression } from "./walk.ts";

/** These tags print or test their expression. The others only keep it. */
const NEEDING_TAGS = new Set(["", "if", "elif", "for", "print", "include", "import", "from"]);
/** The filters that fail on an undefined operand. Others pass it on, or take it for empty. */
const NEEDING_FILTERS = new Set(
  "capitalize count dictsort first float indent int join json last length list lower replace sort string title tojson trim upper yaml".split(
    " ",
  ),
);

/** Whether the name at an offset fails the render if it is undefined. Jinja lets one be assigned, passed on and tested. */
export function needsValue({ tags }: Template, offset: number): boolean {
  const tag = spanAt(tags, offset);
  const root = tag?.expressions.find(({ start, end }) => start <= offset && offset < end);
  if (!tag || !root) return false;
  const path: Expression[] = [];
  walkExpression(root, (node) => node.start <= offset && offset < node.end && path.unshift(node));
  const steps = path.filter(({ type }) => type !== "Group");
  const holds = ({ start, end }: Expression): boolean => start <= offset && offset < end;
  const isSkippable = (node: Expression): boolean =>
    (node.type === "Conditional" && !holds(node.test)) ||
    (node.type === "Binary" && (node.operator === "and" || node.operator === "or") && !holds(node.left));
  if (steps.some(isSkippable)) return false;
  const [, parent] = steps;
  switch (parent?.type) {
    case undefined:
      return NEEDING_TAGS.has(tag.name);
    case "Attribute":
    case "Binary":
    case "Compare":
    case "Conditional":
    case "Unary":
    case "Item":
      return true;
    case "Call":
      return holds(parent.callee);
    case "Filter":
      return NEEDING_FILTERS.has(parent.name) && parent.operand !== undefined && holds(parent.operand);
    default:
      return false;
  }
}
