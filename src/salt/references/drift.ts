import type { Expression, Span } from "../../jinja/ast.ts";
import { piecesOf } from "../../jinja/pieces.ts";
import { walkExpression, walkNodes } from "../../jinja/walk.ts";
import type { References } from "./index.ts";
import type { Evaluator } from "./values.ts";

export type Variable = Extract<Expression, { type: "Name" }>;

/** These move with a file, but depend on the minion's cache or, in a template, on the SLS that imports it. */
const UNKNOWABLE = /^(?:tplpath|sls(?:_|dot|colon)?path|sls)$/;

/**
 * The uses of variables in a file that `after` gives another value than `before`. What is printed into
 * an `intended` expression is meant to change, and so is a variable that holds a URL.
 */
export function driftIn(
  { document, bindings }: References,
  before: Evaluator,
  after: Evaluator,
  intended: Iterable<Span> = [],
): Variable[] {
  const isKnown = (expression: Expression): boolean => before.knows(expression) && after.knows(expression);
  const followed = new Set<Expression>();
  walkNodes(document.template.body, (node) => {
    // A variable's own uses are looked at instead, unless other files import it.
    if (node.type === "Set" && node.target.type === "Name") {
      followed.add(node.target);
      if (isKnown(node.value) && (document.path.endsWith(".sls") || bindings.isRead(node.target.name)))
        followed.add(node.value);
    }
    if (node.type !== "For") return;
    for (const { target, test } of node.arms) {
      if (target) followed.add(target);
      if (test && target?.type === "Name" && isKnown(test)) followed.add(test);
    }
  });

  const meant = new Set(intended);
  const drifting: Variable[] = [];
  for (const root of document.template.tags.flatMap((tag) => tag.expressions)) {
    walkExpression(root, (part) => {
      if (followed.has(part)) return false;
      if (meant.has(part)) for (const piece of piecesOf(part)) meant.add(piece);
      if (!isKnown(part)) {
        const isSalts =
          part.type === "Name" && UNKNOWABLE.test(part.name) && !bindings.at(part.name, part.start).isCertain;
        if (isSalts && before.location !== after.location) drifting.push(part);
        return true;
      }
      if (meant.has(part) || before.agreesWith(after, part)) return false;
      const isUrl = before.patterns(part).every(([head]) => head?.startsWith("salt://"));
      if (part.type === "Name" && !isUrl) drifting.push(part);
      return true;
    });
  }
  return drifting;
}
