import { addTo } from "../base/maps.ts";
import type { Arm, Branch, Expression, Scope, Template, TemplateNode } from "../jinja/ast.ts";
import { shapeOf } from "../jinja/shape.ts";
import { namesIn, ungrouped } from "../jinja/walk.ts";

/** A place in a template: the top of a body, or one arm of an `if` or `for` in it. */
export interface Context {
  readonly parent: Context | undefined;
  readonly fork: Fork | undefined;
  readonly index: number;
  readonly nodes: readonly TemplateNode[];
}

/** An `if` or `for`, with what is needed to choose among its arms. */
export interface Fork {
  readonly branch: Branch;
  readonly arms: Context[];
  /** The tests of this fork that are also asked elsewhere, so that the answers must agree. */
  readonly sharedTests: SharedTest[];
  /** Whether any arm prints more than whitespace. */
  prints: boolean;
}

interface SharedTest {
  readonly index: number;
  readonly question: string;
  /** The answer that makes the test pass. */
  readonly answer: boolean;
}

/** Text that is rendered apart from the rest: the template itself, a macro, a `set` block and so on. */
export interface Body {
  readonly scope: Scope | undefined;
  readonly context: Context;
  readonly start: number;
  readonly end: number;
}

export interface BranchTree {
  readonly bodies: readonly Body[];
  readonly forks: ReadonlyMap<Branch, Fork>;
  /** In the order of their ends. */
  readonly loops: readonly Branch[];
  /** Fills in `sharedTests`, once. A proof reuses choices that were made before, and does without. */
  correlate(): void;
}

const INLINE_SCOPES = new Set(["raw", "with", "block", "autoescape", "profile"]);

/** Whether a scope's body is printed where it stands, unchanged. */
export function isInline(scope: Scope): boolean {
  return INLINE_SCOPES.has(scope.tag.name) && !scope.isApart;
}

/** Whether a node prints text that the template does not spell out. */
export function printsUnknownText(node: TemplateNode): boolean {
  if (node.type === "Scope")
    return node.tag.name === "call" || node.tag.name === "filter" || node.isApart === true;
  return node.type === "Output" || node.type === "Include" || node.type === "Print";
}

export function outlineOf(template: Template): BranchTree {
  const bodies: Body[] = [];
  const forks = new Map<Branch, Fork>();
  const loops: Branch[] = [];
  const asked: Asked[] = [];
  const rebound: string[] = [];
  const rebind = (name: string): void => void rebound.push(name);

  function addBody(scope: Scope | undefined, nodes: readonly TemplateNode[]): void {
    const context: Context = { parent: undefined, fork: undefined, index: 0, nodes };
    const start = scope?.tag.end ?? 0;
    bodies.push({ scope, context, start, end: scope?.endTag.start ?? template.source.length });
    visit(nodes, context);
  }

  function addFork(branch: Branch, parent: Context): boolean {
    const fork: Fork = { branch, arms: [], sharedTests: [], prints: false };
    forks.set(branch, fork);
    branch.arms.forEach((arm, index) => {
      if (branch.type === "If" && arm.test)
        asked.push({ fork, index, condition: arm.test, time: rebound.length });
    });
    branch.arms.forEach((arm: Arm, index) => {
      const context = { parent, fork, index, nodes: arm.body };
      const variables = arm.target ? [...namesIn(arm.target), "loop"] : [];
      fork.arms.push(context);
      variables.forEach(rebind);
      fork.prints = visit(arm.body, context) || fork.prints;
      variables.forEach(rebind);
    });
    if (branch.type === "For") loops.push(branch);
    return fork.prints;
  }

  function visit(nodes: readonly TemplateNode[], context: Context): boolean {
    let prints = false;
    for (const node of nodes) {
      if (node.type === "Text") prints ||= /\S/.test(template.source.slice(node.start, node.end));
      else if (node.type === "If" || node.type === "For") prints = addFork(node, context) || prints;
      else if (node.type === "Set") namesIn(node.target).forEach(rebind);
      else if (node.type === "Do") namesIn(node.expression).forEach(rebind);
      else if (node.type === "Import") for (const { local } of node.bindings) rebind(local);
      else if (node.type === "Scope") {
        node.parameters.forEach(rebind);
        if (isInline(node)) prints = visit(node.body, context) || prints;
        else addBody(node, node.body);
        [...node.parameters, node.name ?? ""].forEach(rebind);
      }
      prints ||= printsUnknownText(node);
    }
    return prints;
  }

  addBody(undefined, template.body);
  return { bodies, forks, loops, correlate: () => correlate(asked.splice(0), rebound) };
}

interface Asked {
  readonly fork: Fork;
  readonly index: number;
  readonly condition: Expression;
  /** How many names had been set before it. */
  readonly time: number;
}

/** Equal text is the same question only while the names in it keep their values. */
function correlate(asked: readonly Asked[], rebound: readonly string[]): void {
  if (asked.length < 2) return;
  const askers = new Map<string, { fork: Fork; test: SharedTest }[]>();
  const generations = new Map<string, number>();
  let now = 0;
  for (const { fork, index, condition, time } of asked) {
    for (const name of rebound.slice(now, time)) generations.set(name, (generations.get(name) ?? 0) + 1);
    now = time;
    const { expression, answer } = withoutNegation(condition);
    const values = namesIn(expression).map((name) => generations.get(name) ?? 0);
    const question = `${shapeOf(expression)}@${values.join()}`;
    addTo(askers, question, { fork, test: { index, question, answer } });
  }
  for (const group of askers.values()) {
    if (group.length > 1) for (const { fork, test } of group) fork.sharedTests.push(test);
  }
}

function withoutNegation(condition: Expression): { expression: Expression; answer: boolean } {
  let expression = ungrouped(condition);
  let answer = true;
  while (expression.type === "Unary" && expression.operator === "not") {
    expression = ungrouped(expression.operand);
    answer = !answer;
  }
  if (expression.type !== "Test" || !expression.negated) return { expression, answer };
  return { expression: { ...expression, negated: false }, answer: !answer };
}

/** The arms that lead to a context, outermost first. */
export function armsTo(context: Context): (Context & { readonly fork: Fork })[] {
  const arms: (Context & { fork: Fork })[] = [];
  for (let at: Context | undefined = context; at?.fork; at = at.parent)
    arms.push(at as Context & { fork: Fork });
  return arms.reverse();
}

/** The tags that lead to a context, as a reader would say them: `if a`, `else of if b`, `for x in y`. */
export function describeContext(context: Context, source: string): string[] {
  const words = (arm: Arm | undefined): string =>
    source
      .slice(arm?.tag?.start, arm?.tag?.end)
      .replace(/^\{%[-+]?|[-+]?%\}$/g, "")
      .replace(/\s+/g, " ")
      .trim();
  return armsTo(context).map(({ fork: { branch }, index }) =>
    branch.arms[index]?.test ? words(branch.arms[index]) : `else of ${words(branch.arms[0])}`,
  );
}
