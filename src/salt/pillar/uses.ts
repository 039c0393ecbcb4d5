import type { Expression, Span, Tag } from "../../jinja/ast.ts";
import { childrenOf, walkExpression, walkNodes } from "../../jinja/walk.ts";
import { couldPrint } from "../intent.ts";
import type { Flow, Held, MapExport } from "./flow.ts";
import { carriedBy, joinsLists, mergeInto, type Step, stepOf } from "./steps.ts";

/** One place where Jinja makes use of the value under a pillar key. It is plain data. */
export interface PillarUse extends Span {
  readonly path: string;
  /**
   * `read`: a look-up that gives the value. `index`: a look-up of one of its items. `join`: a merge that joins it to
   * another list. `escape`: a mapping above it goes where it cannot be followed, a key that Jinja builds could be it,
   * or its key is handed to a call that is not understood.
   */
  readonly kind: "read" | "index" | "join" | "escape";
  readonly code: string;
  /** For each way that the value gets here, the map file's variable that it comes through, if any. */
  readonly routes: readonly (MapExport | undefined)[];
  /** For a read: the file asks whether the value is a mapping, or only whether it is there. */
  readonly isTested: boolean;
}

/** `followed` are the expressions that print a value for a template which is read too. */
export function usesIn(flow: Flow, key: readonly string[], followed: ReadonlySet<Expression>): PillarUse[] {
  const { path, source, template } = flow.references.document;
  const tested = testedReads(flow, key.length);
  const uses: PillarUse[] = [];
  const add = (kind: PillarUse["kind"], node: Expression, held: readonly Held[]): void => {
    const { start, end } = node;
    const routes = held.map(({ via }) => via);
    if (held.length > 0)
      uses.push({ kind, path, start, end, code: source.slice(start, end), routes, isTested: tested(node) });
  };
  const isAbove = ({ depth }: Held): boolean => depth > 0 && depth < key.length;

  for (const tag of template.tags) {
    for (const root of tag.expressions) {
      if (tag.name === "set" && root === tag.expressions[0]) continue;
      if (!keeps(tag) && !followed.has(root)) add("escape", root, flow.held(root).filter(isAbove));
      const callees = new Set<Expression>();
      walkExpression(root, (node) => {
        if (node.type === "Call") callees.add(node.callee);
        if (callees.has(node)) return;
        const held = flow.held(node);
        const reached = held.filter((each) => each.source === node && each.depth === key.length);
        add("read", node, reached);
        if (joinsLists(node, reached.length > 0)) add("join", node, held);
        const step = stepOf(node);
        if (step)
          add(
            "index",
            node,
            flow.startOf(step).filter((each) => indexes(flow, step, key.slice(each.depth))),
          );
        if (step && !flow.keysOf(step))
          add(
            "escape",
            node,
            flow.startOf(step).filter(({ depth }) => couldLead(flow, step, key, depth)),
          );
        if (!step && isGivenKey(flow, node, key)) add("escape", node, [{ depth: 0 }]);
        for (const operand of lostBy(node)) add("escape", operand, flow.held(operand).filter(isAbove));
      });
    }
  }
  return uses;
}

/** Whether a tag only binds or tests a value, and so hands it to nothing unseen. */
function keeps({ name, expressions: [first] }: Tag): boolean {
  return name === "set" ? first?.type === "Name" : name === "if" || name === "elif" || name === "do";
}

/** The operands that an expression uses in a way that is not followed. */
function lostBy(node: Expression): Expression[] {
  if (["Test", "Compare", "Unary", "Conditional"].includes(node.type)) return [];
  const isHarmless = (name: string): boolean => /^(?:keys|update|length|count)$/.test(name);
  if (node.type === "Filter" && isHarmless(node.name)) return [];
  const method = node.type === "Call" && node.callee.type === "Attribute" ? node.callee : undefined;
  const kept = [stepOf(node)?.object, mergeInto(node)?.value, ...carriedBy(node)];
  const operands = [...childrenOf(node), ...(method && !isHarmless(method.name) ? [method.object] : [])];
  return operands.filter((operand) => !kept.includes(operand) && operand !== method);
}

/** Whether a call that is not a known look-up is given the key or, if it may read pillar, a key above it. */
function isGivenKey({ references }: Flow, node: Expression, key: readonly string[]): boolean {
  if (node.type !== "Call" && node.type !== "Filter") return false;
  const textOf = (each: Expression | undefined): string | undefined => each && references.phrase(each).value;
  const callee = node.type === "Call" ? node.callee : node.operand;
  const aliased = callee?.type === "Name" ? references.bindings.at(callee.name, callee.start).bindings : [];
  const mayRead = [callee, ...aliased.map(({ value }) => value)].some(
    (each) =>
      each &&
      /^(?:pillar$|salt\W+(?:pillar|config)\W+(?:get|fetch|items?|option)\W*$)/.test(
        references.phrase(each).text,
      ),
  );
  const delimiter = textOf(node.args.find(({ keyword }) => keyword === "delimiter")?.value) ?? ":";
  return node.args.some(({ value }) => {
    const parts = textOf(value)?.split(delimiter);
    if (!parts || key.some((part, index) => index < parts.length && part !== parts[index])) return false;
    return mayRead || (key.length > 1 && parts.length >= key.length);
  });
}

/** Whether a look-up, from where `rest` leads to the list, picks items by their position. */
function indexes(flow: Flow, step: Step, rest: readonly string[]): boolean {
  if (typeof step.key === "string") return false;
  if (rest.length === 0) return /^-?\d+(?::|$)/.test(flow.keysOf(step)?.[0] ?? "0");
  const prefix = `${rest.join(":")}:`;
  const isPosition = ([head = "", ...more]: readonly string[]): boolean =>
    head.startsWith(prefix) &&
    ((head === prefix && more.length > 0) || /^-?\d+(?::|$)/.test(head.slice(prefix.length)));
  return step.isPath && flow.references.phrase(step.key).patterns.some(isPosition);
}

/** Whether a key that Jinja builds could lead to the value. From the top, one that says nothing of it does not count. */
function couldLead(flow: Flow, step: Step, key: readonly string[], depth: number): boolean {
  const rest = key.slice(depth, step.isPath ? undefined : depth + 1);
  if (typeof step.key === "string" || rest.length === 0) return false;
  const { patterns } = flow.references.phrase(step.key);
  return patterns.some(
    (pattern) =>
      (depth > 0 || pattern.some((part) => /\w/.test(part))) &&
      rest.some((_, index) => couldPrint(pattern, rest.slice(0, index + 1).join(":"))),
  );
}

/** Tells whether a read is tested for being a mapping, or lies under such a test, or is only tested for being there. */
function testedReads(flow: Flow, length: number): (read: Expression) => boolean {
  const { template } = flow.references.document;
  const reads = new Set<Expression>();
  const spans: Span[] = [];
  const asksForMapping = (test: Expression): boolean => {
    let asks = false;
    walkExpression(test, (node) => {
      if (node.type !== "Test" || node.name !== "mapping") return;
      for (const { depth, source } of flow.held(node.operand)) {
        asks ||= depth === length;
        if (source) reads.add(source);
      }
    });
    return asks;
  };
  walkNodes(template.body, (node) => {
    if (node.type === "If" && node.arms.some(({ test }) => test && asksForMapping(test))) spans.push(node);
  });
  for (const root of template.tags.flatMap(({ expressions }) => expressions)) {
    walkExpression(root, (node) => {
      if (node.type === "Conditional" && asksForMapping(node.test)) spans.push(node);
      if (node.type === "Test" && /^(?:defined|undefined|none)$/.test(node.name)) reads.add(node.operand);
    });
  }
  return (read) => reads.has(read) || spans.some(({ start, end }) => start <= read.start && read.end <= end);
}
