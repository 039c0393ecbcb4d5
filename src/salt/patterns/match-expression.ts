import type { CallArgument, Expression, Span } from "../../jinja/ast.ts";
import { childrenOf, ungrouped } from "../../jinja/walk.ts";
import {
  type Capture,
  type Found,
  inTurn,
  matchInOrder,
  matchText,
  type Step,
  textCapture,
} from "./captures.ts";
import { asVariable, partsOf, SIGIL, type Variable } from "./source.ts";

type Pair = Span & { readonly key: Expression; readonly value: Expression };
/** One of the things between a node's commas. */
export type Member = Expression | CallArgument | Pair;

export const variableIn = (node: Expression): Variable | undefined =>
  node.type === "Name" ? asVariable(node.name) : undefined;

export function membersOf(node: Expression): readonly Member[] | undefined {
  if (node.type === "Dict")
    return node.pairs.map(({ key, value }) => ({ key, value, start: key.start, end: value.end }));
  return "args" in node ? node.args : "items" in node ? node.items : undefined;
}

/** In a mapping, a sequence is written `$$$A: $_`. */
export function sequenceIn(member: Member): Variable | undefined {
  const variable =
    "type" in member
      ? variableIn(member)
      : "key" in member
        ? variableIn(member.key)
        : member.spread
          ? undefined
          : (asVariable(member.keyword) ?? (member.keyword ? undefined : variableIn(member.value)));
  return variable?.isSequence ? variable : undefined;
}

export const expressionsOf = (member: Member): Expression[] =>
  "type" in member ? [member] : "key" in member ? [member.key, member.value] : [member.value];

/** Matches a name, or a string's value. */
export function matchWord(pattern: string, word: string, found: Found, isName = false): Iterable<Found> {
  if (!pattern.includes(SIGIL)) return pattern === word ? [found] : [];
  return matchText(partsOf(pattern), word, (from, to) => textCapture(word.slice(from, to), isName), found);
}

/** What two nodes of one type must share, other than their names and what is inside them. */
export function formOf(node: Expression): string {
  switch (node.type) {
    case "Unary":
    case "Binary":
      return node.operator;
    case "Compare":
      return node.comparisons.map(({ operator }) => operator).join();
    case "Slice":
      return node.bounds.map(Boolean).join();
    case "Conditional":
      return String(Boolean(node.alternate));
    case "Filter":
      return String(Boolean(node.operand));
    case "Test":
      return String(node.negated);
    case "Literal":
      return typeof node.value === "string" ? "string" : (node.exact ?? String(node.value));
    default:
      return "";
  }
}

export const wordOf = (node: Expression): string =>
  "name" in node ? node.name : node.type === "Literal" && typeof node.value === "string" ? node.value : "";

/** The expressions directly inside a node that are not its members. */
export function operandsIn(node: Expression): Expression[] {
  if (node.type === "Call") return [node.callee];
  if ("args" in node) return node.operand ? [node.operand] : [];
  return membersOf(node) ? [] : childrenOf(node);
}

/** Each way that a pattern matches an expression of `source`. Brackets that only group do not count. */
export function* matchExpression(
  written: Expression,
  grouped: Expression,
  source: string,
  before: Found,
): Generator<Found> {
  const [pattern, node] = [ungrouped(written), ungrouped(grouped)];
  const variable = variableIn(pattern);
  if (!variable && (pattern.type !== node.type || formOf(pattern) !== formOf(node))) return;
  const found = before.placing(pattern, node);
  if (variable) {
    yield* found.bind(variable, { kind: "expression", node, text: source.slice(node.start, node.end) });
    return;
  }
  const pairwise = (parts: readonly Expression[], nodes: readonly Expression[]): Step[] =>
    parts.map((part, index) => (from) => matchExpression(part, nodes[index] as Expression, source, from));
  const [parts = [], members = []] = [membersOf(pattern), membersOf(node)];
  const one = (part: Member, member: Member, from: Found): Iterable<Found> => {
    const steps = pairwise(expressionsOf(part), expressionsOf(member));
    if (!("spread" in part && "spread" in member)) return inTurn(steps, from);
    if (part.spread !== member.spread || Boolean(part.keyword) !== Boolean(member.keyword)) return [];
    return inTurn([(each) => matchWord(part.keyword ?? "", member.keyword ?? "", each), ...steps], from);
  };
  const some = (from: number, to: number): Capture => {
    const span =
      to > from
        ? { start: (members[from] as Member).start, end: (members[to - 1] as Member).end }
        : { start: 0, end: 0 };
    return { kind: "code", span, text: source.slice(span.start, span.end) };
  };
  yield* inTurn(
    [
      (from) => matchWord(wordOf(pattern), wordOf(node), from),
      ...pairwise(operandsIn(pattern), operandsIn(node)),
      (from) => matchInOrder(parts, members, { sequenceOf: sequenceIn, one, some }, from),
    ],
    found,
  );
}
