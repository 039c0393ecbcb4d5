import {
  type Branch,
  defineTransform,
  type Expression,
  edit,
  foldsIn,
  JinjaCode,
  type Note,
  type Span,
  ungrouped,
  valuesInEveryRender,
  walkExpression,
  walkNodes,
} from "salt-codemod/internal";
import { behaviourNote } from "../behaviour.ts";
import { releaseOption } from "../release.ts";
import { trapIn } from "./version-traps.ts";
import { VersionTests } from "./versions.ts";

export default defineTransform({
  name: "salt-version-tests",
  summary: "Remove tests of Salt's version that can only go one way",
  description:
    "A test of the `saltversioninfo` or `saltversion` grain that gives the same answer on every release from " +
    "`--to` on is removed, with the branches that it rules out. Tests that mislead are reported: a third item " +
    "of the version, a tuple, text comparison, and the major and minor version tested apart.",
  example: {
    command: "salt-codemod apply salt-version-tests --to 3006",
    before:
      "{% if grains['saltversioninfo'] >= [2017, 7] %}\nnew: test.nop\n{% else %}\nold: test.nop\n{% endif %}\n",
    after: "new: test.nop\n",
  },
  limits: [
    "It takes `--to` for the oldest release that will render the tree. Skip this rule while older minions remain.",
    "It reads comparisons with literals, and not calls such as `pkg.version_cmp`.",
    "Where removing an `if` would change the whitespace that a template prints, its test becomes `true` or `false`.",
  ],
  since: "3001",
  options: { to: releaseOption },
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: /saltversion/,
  file(document, { options, tree, change, warn }) {
    const code = JinjaCode.of(document);
    const rendered = valuesInEveryRender(tree, document.path);
    const tests = new VersionTests(code, rendered, Number(options.to));
    const onAll = new VersionTests(code, rendered, Number(releaseOption.choices[0]));
    const notesOn = (span: Span): Note[] => {
      const isRecent = (part: Expression): boolean =>
        part.type === "Compare" && tests.outcomeOf(part) !== onAll.outcomeOf(part);
      const message = `a test that still matters before ${options.to} is gone. Upgrade every minion before you deploy this`;
      return code.expressionsIn(span).some(isRecent) ? [behaviourNote(code.placeOf(span), message)] : [];
    };
    const folds = new Map<Branch, (boolean | undefined)[]>();
    walkNodes(document.template.body, (node) => {
      if (node.type !== "If") return;
      const outcomes = node.arms.flatMap(({ test }) => (test ? [tests.outcomeOf(test)] : []));
      if (outcomes.some((outcome) => outcome !== undefined)) folds.set(node, outcomes);
    });
    const settled = new Set<Span | undefined>();
    for (const [branch, fold] of foldsIn(document, tree, folds)) {
      const notes = branch.arms.flatMap(({ test }) => (test ? notesOn(test) : []));
      change(`remove a version test that is settled from ${options.to} on`, fold, { notes });
      for (const [index, outcome] of (folds.get(branch) ?? []).entries())
        if (outcome !== undefined) settled.add(branch.arms[index]?.test);
    }

    for (const root of document.template.tags.flatMap((tag) => tag.expressions)) {
      if (settled.has(root) || !tests.readsVersion(root)) continue;
      walkExpression(root, (expression) => {
        const trap = trapIn(expression, tests);
        if (trap) warn(code.placeOf(expression), "version-test", trap);
        return !trap;
      });
      for (const [expression, simpler] of simplifications(code, tests, root)) {
        const description = `simplify a version test that is settled from ${options.to} on`;
        change(description, edit.replaceExpression(document, expression, simpler), {
          notes: notesOn(expression),
        });
      }
    }
  },
});

/** The outermost parts of an expression that can be simpler, with their new code. */
function simplifications(code: JinjaCode, tests: VersionTests, root: Expression): [Expression, string][] {
  const found: [Expression, string][] = [];
  walkExpression(root, (expression) => {
    const simpler = simplified(code, tests, expression);
    if (simpler !== undefined) found.push([expression, simpler]);
    return simpler === undefined;
  });
  return found;
}

/** The code of an expression without its settled version tests, if it has any at its top. */
function simplified(code: JinjaCode, tests: VersionTests, node: Expression): string | undefined {
  const rest = (part: Expression): string => code.textOf(part, simplifications(code, tests, part));
  const outcome = tests.outcomeOf(node);
  // `a and b` gives one of its operands, which only a test takes for true or false.
  const isCondition = isTested(code, node);
  if (outcome !== undefined && (isCondition || isBoolean(node))) return String(outcome);
  if (node.type === "Group") {
    const inner = simplified(code, tests, node.expression);
    return inner && (/\s(?:and|or|if)\s/.test(inner) || !isCondition ? `(${inner})` : inner);
  }
  if (node.type === "Conditional") {
    const passes = tests.outcomeOf(node.test);
    const taken = passes ? node.consequent : passes === false ? node.alternate : undefined;
    return taken && rest(taken);
  }
  if (node.type !== "Binary" || (node.operator !== "and" && node.operator !== "or")) return undefined;
  const isNeutral = (side: Expression): boolean =>
    tests.outcomeOf(side) === (node.operator === "and") && (isCondition || isBoolean(side));
  if (isNeutral(node.left)) return rest(node.right);
  return isNeutral(node.right) && (isCondition || isBoolean(node.left)) ? rest(node.left) : undefined;
}

function isTested(code: JinjaCode, node: Expression): boolean {
  const parent = code.parentOf(node);
  if (!parent) return code.nodeOf(node)?.type === "If";
  if (parent.type === "Conditional") return ungrouped(parent.test) === ungrouped(node);
  if (parent.type === "Unary") return parent.operator === "not";
  return parent.type === "Binary" && ["and", "or"].includes(parent.operator) && isTested(code, parent);
}

function isBoolean(expression: Expression): boolean {
  const node = ungrouped(expression);
  if (node.type === "Binary")
    return ["and", "or"].includes(node.operator) && isBoolean(node.left) && isBoolean(node.right);
  return (
    node.type === "Compare" || node.type === "Test" || (node.type === "Unary" && node.operator === "not")
  );
}
