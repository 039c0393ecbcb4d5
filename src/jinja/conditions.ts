import type { Expression, Scope, Span, Tag, Template, TemplateNode } from "./ast.ts";
import { spanAt } from "./source.ts";
import { bodiesOf, walkExpression, walkNodes } from "./walk.ts";

/** A test that decides whether some text is rendered: of an `if`, an `elif`, a `for` or an `a if b else c`. */
export interface Test {
  readonly expression: Expression;
  readonly tag: Tag;
  /** On one line. A loop's is `for a in b`. */
  readonly text: string;
  readonly isLoop: boolean;
}

export interface Condition {
  readonly test: Test;
  readonly holds: boolean;
  /** An offset that is rendered only if it is met, where one is known. */
  readonly witness: number | undefined;
}

export type Conditional = Extract<Expression, { type: "Conditional" }>;

const oneLine = (source: string, { start, end }: Span): string =>
  source.slice(start, end).replace(/\s+/g, " ");
const has = ({ start, end }: Span, offset: number): boolean => start <= offset && offset < end;

/** In the order of their tests. */
export function conditionalsIn({ expressions }: Tag): Conditional[] {
  const found: Conditional[] = [];
  for (const root of expressions)
    walkExpression(root, (each) => void (each.type === "Conditional" && found.push(each)));
  return found.sort((a, b) => a.test.start - b.test.start);
}

function inlineTest(source: string, tag: Tag, { test }: Conditional): Test {
  return { expression: test, tag, text: oneLine(source, test), isLoop: false };
}

export function testsOfBlock(source: string, node: TemplateNode): Test[] {
  return ("arms" in node ? node.arms : []).flatMap(({ tag, test, target }) => {
    if (!tag || !test) return [];
    const text = (target ? `for ${oneLine(source, target)} in ` : "") + oneLine(source, test);
    return { expression: test, tag, text, isLoop: target !== undefined };
  });
}

export function testsIn({ source, body, tags }: Template): Test[] {
  const tests = tags.flatMap((tag) => conditionalsIn(tag).map((each) => inlineTest(source, tag, each)));
  walkNodes(body, (node) => void tests.push(...testsOfBlock(source, node)));
  return tests;
}

/** What must hold for the text at an offset to be rendered, outermost first. A tag counts as part of the arm it opens. */
export function conditionsAt({ source, body, tags }: Template, offset: number): Condition[] {
  const conditions: Condition[] = [];
  for (let nodes = body, node = spanAt(nodes, offset); node; node = spanAt(nodes, offset)) {
    for (const earlier of nodes.slice(0, nodes.indexOf(node)))
      for (const [index, test] of testsOfBlock(source, earlier).entries())
        if (!test.isLoop && bodiesOf(earlier)[index]?.some(({ type }) => type === "LoopControl"))
          conditions.push({ test, holds: false, witness: offset });
    const arms = "arms" in node ? node.arms : [];
    const index = arms.findIndex(({ tag, end }) => tag && has({ start: tag.start, end }, offset));
    for (const [place, test] of testsOfBlock(source, node)
      .slice(0, index + 1)
      .entries())
      conditions.push({ test, holds: place === index, witness: arms[index]?.tag?.start });
    nodes = node.type === "Scope" ? node.body : (arms[index]?.body ?? []);
  }
  const tag = spanAt(tags, offset);
  for (const each of tag ? conditionalsIn(tag) : []) {
    const operand = [each.consequent, each.alternate].find((part) => part && has(part, offset));
    if (tag && operand)
      conditions.push({
        test: inlineTest(source, tag, each),
        holds: operand === each.consequent,
        witness: operand.start,
      });
  }
  return conditions;
}

/** The innermost macro that holds an offset. */
export function macroAt({ body }: Template, offset: number): Scope | undefined {
  let macro: Scope | undefined;
  for (let node = spanAt(body, offset); node; node = spanAt(bodiesOf(node).flat(), offset))
    if (node.type === "Scope" && node.tag.name === "macro") macro = node;
  return macro;
}
