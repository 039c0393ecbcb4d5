import { labelOf, prefilter } from "salt-codemod/internal";
import { callsIn, defineLintRule, type LintRule, SLS } from "./rule.ts";

function typo(id: string, misspelt: string, meant: string, unsafe: string): LintRule {
  const suspect = prefilter.key(new RegExp(`(?:${misspelt})(?:_in|_any)?`));
  const name = new RegExp(`^(?:${misspelt})(?=(?:_in|_any)?$)`);
  return defineLintRule({
    ids: [id],
    name: `misspelt-${meant}`,
    summary: `Correct a misspelt \`${meant}\``,
    description: `It also corrects the \`_in\` and \`_any\` forms, unless the state has the right spelling too. The change is unsafe: ${unsafe}.`,
    reads: SLS,
    prefilter: suspect,
    file(document, { tree, applies, change, warn }) {
      for (const call of callsIn(document, tree, suspect)) {
        const typos = call.args().filter((argument) => name.test(argument.name));
        const corrected = (text: string): string => text.replace(name, meant);
        for (const argument of typos) {
          if (!applies(id, { path: call.path, start: argument.start })) continue;
          const to = corrected(argument.name);
          const isTaken = call
            .args()
            .some(
              (other) => other !== argument && corrected(other.name) === to && other.coexistsWith(argument),
            );
          if (isTaken) {
            const message = `Salt ignores \`${argument.name}\` in ${labelOf(call)}. Join its items with the state's others under one \`${to}\``;
            warn(argument, "name-taken", message);
          } else
            change(`rename ${argument.name} to ${to} in ${labelOf(call)}`, argument.rename(to), { unsafe });
        }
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
