import type { CallArgument, CompareOperator, Expression, Literal } from "./ast.ts";
import type { Lexer } from "./lexer.ts";
import { SourceError } from "./source.ts";

type Rule = (lexer: Lexer) => Expression;
type BinaryOperator = Extract<Expression, { type: "Binary" }>["operator"];

const NOT = 3;
const COMPARE = 4;
/** Higher binds tighter. Every binary operator groups to the left, `**` too. */
const PRECEDENCE = new Map(
  [
    ["or"],
    ["and"],
    [],
    ["==", "!=", "<", "<=", ">", ">=", "in", "not in"],
    ["+", "-"],
    ["~"],
    ["*", "/", "//", "%"],
    ["**"],
  ].flatMap((operators, index) => operators.map((operator) => [operator, index + 1] as const)),
);

export const CONSTANTS: ReadonlyMap<string, boolean | null> = new Map([
  ["true", true],
  ["True", true],
  ["false", false],
  ["False", false],
  ["none", null],
  ["None", null],
]);

export function expression(lexer: Lexer): Expression {
  return lexer.nested(conditional);
}

/** One `item`, or several with commas between them. */
export function tuple(lexer: Lexer, item: Rule = expression): Expression {
  const first = item(lexer);
  if (!lexer.at(",")) return first;
  return { type: "Tuple", start: first.start, items: tupleItems(lexer, first, item), end: lexer.end };
}

function tupleItems(lexer: Lexer, first: Expression, item: Rule): Expression[] {
  const items = [first];
  while (lexer.accept(",") && !lexer.atEnd() && !lexer.at(")")) items.push(item(lexer));
  return items;
}

function conditional(lexer: Lexer): Expression {
  let node = operation(lexer);
  while (lexer.accept("if")) {
    const test = operation(lexer);
    const alternate = lexer.accept("else") ? expression(lexer) : undefined;
    node = { type: "Conditional", start: node.start, end: lexer.end, consequent: node, test, alternate };
  }
  return node;
}

/** An expression with no inline `if`, whose operators have at least the precedence `lowest`. */
export function operation(lexer: Lexer, lowest = 1): Expression {
  const { start } = lexer.token;
  let left = lowest <= NOT && lexer.at("not") ? lexer.nested(negation) : filtered(lexer, signed(lexer));
  for (let level = precedence(lexer); level >= lowest; level = precedence(lexer)) {
    if (level === COMPARE) {
      left = { type: "Compare", start, left, comparisons: comparisons(lexer), end: lexer.end };
    } else {
      const operator = lexer.take().text as BinaryOperator;
      left = { type: "Binary", start, operator, left, right: operation(lexer, level + 1), end: lexer.end };
    }
  }
  return left;
}

function precedence(lexer: Lexer): number {
  return lexer.at("not") && lexer.peek().text === "in" ? COMPARE : (PRECEDENCE.get(lexer.token.text) ?? 0);
}

function negation(lexer: Lexer): Expression {
  const { start } = lexer.take();
  return { type: "Unary", start, operator: "not", operand: operation(lexer, NOT), end: lexer.end };
}

function comparisons(lexer: Lexer): { operator: CompareOperator; right: Expression }[] {
  const found = [];
  while (precedence(lexer) === COMPARE) {
    const operator = lexer.acceptPair("not", "in") ? "not in" : (lexer.take().text as CompareOperator);
    found.push({ operator, right: operation(lexer, COMPARE + 1) });
  }
  return found;
}

/** A sign binds tighter than a filter: `-x | abs` is `(-x) | abs`. */
function signed(lexer: Lexer): Expression {
  const { start, text } = lexer.token;
  if (text !== "-" && text !== "+") return postfixed(lexer, primary(lexer));
  lexer.take();
  return { type: "Unary", start, operator: text, operand: lexer.nested(signed), end: lexer.end };
}

export function primary(lexer: Lexer): Expression {
  const { kind, text, start, end, literal } = lexer.token;
  if (kind === "name") {
    lexer.take();
    const value = CONSTANTS.get(text);
    return value === undefined
      ? { type: "Name", start, end, name: text }
      : { type: "Literal", start, end, value };
  }
  if (literal) {
    lexer.take();
    return typeof literal.value === "string" ? joinedStrings(lexer, literal) : literal;
  }
  if (lexer.accept("(")) return parenthesized(lexer, start);
  if (lexer.accept("["))
    return { type: "List", start, items: listOf(lexer, expression, "]"), end: lexer.end };
  if (lexer.accept("{")) return { type: "Dict", start, pairs: listOf(lexer, pair, "}"), end: lexer.end };
  throw lexer.unexpected("an expression");
}

function joinedStrings(lexer: Lexer, first: Literal): Literal {
  let { value } = first;
  while (typeof lexer.token.literal?.value === "string") value = `${value}${lexer.take().literal?.value}`;
  return { type: "Literal", start: first.start, end: lexer.end, value };
}

function parenthesized(lexer: Lexer, start: number): Expression {
  if (lexer.accept(")")) return { type: "Tuple", start, end: lexer.end, items: [] };
  const first = expression(lexer);
  const items = lexer.at(",") ? tupleItems(lexer, first, expression) : undefined;
  lexer.expect(")");
  const { end } = lexer;
  return items ? { type: "Tuple", start, end, items } : { type: "Group", start, end, expression: first };
}

/** The items up to and including `closer`. A comma may follow the last. */
function listOf<T>(lexer: Lexer, item: (lexer: Lexer) => T, closer: string): T[] {
  const items = [];
  while (!lexer.accept(closer)) {
    items.push(item(lexer));
    lexer.expectSeparator(closer);
  }
  return items;
}

function pair(lexer: Lexer): { key: Expression; value: Expression } {
  const key = expression(lexer);
  lexer.expect(":");
  return { key, value: expression(lexer) };
}

function postfixed(lexer: Lexer, base: Expression): Expression {
  const { start } = base;
  for (let node = base; ; ) {
    if (lexer.accept(".")) node = member(lexer, node);
    else if (lexer.accept("["))
      node = { type: "Item", start, object: node, key: subscript(lexer), end: lexer.end };
    else if (lexer.at("(")) node = call(lexer, node);
    else return node;
  }
}

function member(lexer: Lexer, object: Expression): Expression {
  const { start } = object;
  const { literal: key, text, end } = lexer.token;
  // After `. ` a float is one token, which Jinja2 rejects.
  if (typeof key?.value !== "number" || /^[\d_]+[.e]/i.test(text))
    return { type: "Attribute", start, end, object, name: lexer.expectName() };
  lexer.take();
  return { type: "Item", start, end, object, key };
}

function subscript(lexer: Lexer): Expression {
  const start = lexer.at("]") ? lexer.end : lexer.token.start;
  const items = lexer.at("]") ? [] : [slice(lexer)];
  while (lexer.accept(",")) items.push(slice(lexer));
  const { end } = lexer;
  lexer.expect("]");
  return items.length === 1 ? (items[0] as Expression) : { type: "Tuple", start, end, items };
}

function slice(lexer: Lexer): Expression {
  const { start } = lexer.token;
  const lower = lexer.at(":") ? undefined : expression(lexer);
  if (lower && !lexer.at(":")) return lower;
  return { type: "Slice", start, bounds: [lower, sliceBound(lexer), sliceBound(lexer)], end: lexer.end };
}

function sliceBound(lexer: Lexer): Expression | undefined {
  return lexer.accept(":") && !lexer.at(":") && !lexer.at("]") && !lexer.at(",")
    ? expression(lexer)
    : undefined;
}

function call(lexer: Lexer, callee: Expression): Expression {
  return { type: "Call", start: callee.start, callee, args: callArguments(lexer), end: lexer.end };
}

/** The arguments in brackets, if brackets follow. */
function callArguments(lexer: Lexer): CallArgument[] {
  if (!lexer.accept("(")) return [];
  const args = listOf(lexer, callArgument, ")");
  let seenKeyword = false;
  let seenSpread = "";
  for (const { keyword, spread, start } of args) {
    const isPlain = !spread && !keyword;
    if (seenSpread === "**" || (seenSpread && spread === "*") || (isPlain && (seenKeyword || seenSpread)))
      throw new SourceError("Put plain arguments first, then named ones, one `*` and one `**`.", start);
    seenKeyword ||= keyword !== undefined;
    seenSpread = spread || seenSpread;
  }
  return args;
}

function callArgument(lexer: Lexer): CallArgument {
  const { start, kind, text } = lexer.token;
  const spread = text === "*" || text === "**" ? text : "";
  if (spread) lexer.take();
  const keyword = kind === "name" && lexer.acceptPair(text, "=") ? text : undefined;
  return { start, keyword, spread, value: expression(lexer), end: lexer.end };
}

function filtered(lexer: Lexer, base: Expression): Expression {
  for (let node = base; ; ) {
    if (lexer.accept("|")) node = filter(lexer, node);
    else if (lexer.accept("is")) node = test(lexer, node);
    else if (lexer.at("(")) node = call(lexer, node);
    else return node;
  }
}

/** One filter, from its name on. */
export function filter(lexer: Lexer, operand: Expression | undefined): Expression {
  const { start } = operand ?? lexer.token;
  return {
    type: "Filter",
    start,
    operand,
    name: dottedName(lexer),
    args: callArguments(lexer),
    end: lexer.end,
  };
}

function test(lexer: Lexer, operand: Expression): Expression {
  const negated = lexer.accept("not");
  const name = dottedName(lexer);
  const args = lexer.at("(") ? callArguments(lexer) : bareArgument(lexer);
  return { type: "Test", start: operand.start, end: lexer.end, operand, name, negated, args };
}

/** The `3` of `is divisibleby 3`. Jinja2 takes nearly any word for one, even `if`. */
function bareArgument(lexer: Lexer): CallArgument[] {
  const { kind, text, start } = lexer.token;
  if (text === "is") throw new SourceError("Tests cannot be chained. Put the first in brackets.", start);
  const isWord = kind === "name" && text !== "else" && text !== "or" && text !== "and";
  if (!isWord && kind !== "literal" && text !== "[" && text !== "{") return [];
  return [{ start, keyword: undefined, spread: "", value: postfixed(lexer, primary(lexer)), end: lexer.end }];
}

function dottedName(lexer: Lexer): string {
  let name = lexer.expectName();
  while (lexer.accept(".")) name += `.${lexer.expectName()}`;
  return name;
}
