import { armsTo, type Context } from "../document/context.ts";
import type { Expression } from "../jinja/ast.ts";
import { parseExpression, parseTemplate } from "../jinja/parse.ts";
import { shapeOf } from "../jinja/shape.ts";
import { SourceError } from "../jinja/source.ts";
import { ungrouped } from "../jinja/walk.ts";

/** Why a text cannot be the test of an `if`, if it cannot. */
export function conditionProblem(condition: string): string | undefined {
  try {
    parseExpression(condition);
    return parseTemplate(`{% if ${condition} %}{% endif %}`).tags.length === 2 ? undefined : "it holds a tag";
  } catch (error) {
    if (error instanceof SourceError) return error.message;
    throw error;
  }
}

/** Whether the `if`s around a context ask for all that a condition does, in the same words. */
export function isUnderCondition(context: Context, condition: string): boolean {
  const asked = armsTo(context).flatMap(({ fork: { branch }, index }) => {
    const test = branch.type === "If" && branch.arms[index]?.test;
    return test ? termsOf(test) : [];
  });
  return asked.length > 0 && termsOf(parseExpression(condition)).every((term) => asked.includes(term));
}

function termsOf(test: Expression): string[] {
  const node = ungrouped(test);
  return node.type === "Binary" && node.operator === "and"
    ? [...termsOf(node.left), ...termsOf(node.right)]
    : [shapeOf(node)];
}
