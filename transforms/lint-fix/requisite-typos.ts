import { prefilter, type ScalarQuery, scalarsInArguments } from "salt-codemod/internal";
import { ownerOf } from "../upgrade/argument-rule.ts";
import { ARGUMENTS, defineLintRule, type LintRule } from "./rule.ts";

function typo(id: string, misspelt: string, meant: string, unsafe: string): LintRule {
  const name = new RegExp(`^(?:${misspelt})(?=(?:_in|_any)?$)`);
  const corrected = (text: string): string => text.replace(name, meant);
  const query: ScalarQuery = {
    prefilter: prefilter.key(new RegExp(`(?:${misspelt})(?:_in|_any)?`)),
    isCandidate: (scalar, { key }) => scalar === key && name.test(scalar.text),
    accepts: ({ depth }) => depth === 0,
  };
  return defineLintRule({
    ids: [id],
    name: `misspelt-${meant}`,
    summary: `Correct a misspelt \`${meant}\``,
    description: `It also corrects the \`_in\` and \`_any\` forms, unless the state has the right spelling too. The change is unsafe: ${unsafe}.`,
    reads: ARGUMENTS,
    prefilter: query.prefilter,
    file(document, context) {
      for (const found of scalarsInArguments(document, context, query)) {
        const { path, start, text } = found.scalar;
        if (!context.applies(id, { path, start })) continue;
        const to = corrected(text);
        if (found.neighbours().some((other) => corrected(other) === to)) {
          const message = `Salt ignores \`${text}\` in ${ownerOf(found)}. Join its items with the state's others under one \`${to}\``;
          context.warn(found.node, "name-taken", message);
        } else
          context.change(`rename ${text} to ${to} in ${ownerOf(found)}`, found.replaceText(text, to), {
            unsafe,
          });
      }
    },
  });
}

export const onchangesTypo = typo(
  "216",
  "on_?change|on_changes",
  "onchanges",
  "Salt ignores the typo, so a state that now runs every time would stop doing so",
);

export const requireTypo = typo(
  "217",
  "requires",
  "require",
  "Salt ignores the typo, and a target that turns out to be missing stops the whole run on 3008",
);
