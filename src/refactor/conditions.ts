import { armsTo, type Context } from "../document/context.ts";
import type { Branch, Expression } from "../jinja/ast.ts";
import { parseExpression, parseTemplate } from "../jinja/parse.ts";
import { senseOf } from "../jinja/shape.ts";
import { SourceError, spanAt } from "../jinja/source.ts";
import { namesIn, ungrouped } from "../jinja/walk.ts";
import type { Render } from "../model/render/render.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { derivationOf, type RenderedPlace, templateAt } from "../model/variables/origins.ts";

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

/** The tests that hold in a context, each split at `and`. */
export function testsAround(context: Context): { branch: Branch; term: Expression }[] {
  return armsTo(context).flatMap(({ fork: { branch, arms }, index }) => {
    // A render leaves out the arms that it never takes, and then the others cannot be told by their index.
    const test = branch.type === "If" && arms.length === branch.arms.length && branch.arms[index]?.test;
    return test ? termsOf(test).map((term) => ({ branch, term })) : [];
  });
}

/** Whether the `if`s around a context ask for all that a condition does, in the same words. */
export function isUnderCondition(context: Context, condition: string): boolean {
  const asked = testsAround(context).map(({ term }) => senseOf(term));
  return termsOf(parseExpression(condition)).every((term) => asked.includes(senseOf(term)));
}

/** A variable of a condition that may have one value at one place, and another at the other. */
export function variableDiffering(
  tree: SaltTree,
  condition: Expression,
  a: RenderedPlace,
  b: RenderedPlace,
): string | undefined {
  return namesIn(condition).find((name) => derivationOf(tree, name, a) !== derivationOf(tree, name, b));
}

/** As `variableDiffering`, between a place and the `if`s that put a context of `render` under the same words. */
export function variableDifferingAround(
  tree: SaltTree,
  condition: Expression,
  place: RenderedPlace,
  { render, context }: { render: Render; context: Context },
): string | undefined {
  const tests = testsAround(context);
  const fileOf = ({ endTag }: Branch): string | undefined =>
    [...render.trace.files].find(
      (path) =>
        !tree.index.isBroken(path) &&
        spanAt(templateAt(tree, { render, path }).tags, endTag.start) === endTag,
    );
  for (const wanted of termsOf(condition)) {
    const names = tests
      .filter(({ term }) => senseOf(term) === senseOf(wanted))
      .map(({ branch, term }) => {
        const path = fileOf(branch);
        return path === undefined
          ? namesIn(term)[0]
          : variableDiffering(tree, term, place, { render, path, start: term.start });
      });
    if (names.length > 0 && !names.includes(undefined)) return names[0];
  }
  return undefined;
}

export function termsOf(test: Expression): Expression[] {
  const node = ungrouped(test);
  return node.type === "Binary" && node.operator === "and"
    ? [...termsOf(node.left), ...termsOf(node.right)]
    : [node];
}
