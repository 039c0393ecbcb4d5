import type { Expression, ImportBinding, Statement } from "./ast.ts";
import { CONSTANTS, expression, filter, operation, primary, tuple } from "./expressions.ts";
import { type Lexer, RAW_HINT } from "./lexer.ts";
import { SourceError } from "./source.ts";
import { ungrouped, walkExpression } from "./walk.ts";

type Fields<Node> = Node extends unknown ? Omit<Node, "start" | "end" | "tag"> : never;

export interface ArmHead {
  readonly type: "If" | "For";
  readonly test: Expression;
  readonly target: Expression | undefined;
}

export interface ScopeHead {
  readonly type: "Scope";
  readonly name: string | undefined;
  readonly parameters: readonly string[];
  readonly nameStarts?: readonly number[];
  /** A `required` block, whose body must be blank. */
  readonly required?: boolean;
}

/** What a `{% %}` says, before it is known where its block ends. */
export type Head = Fields<Statement> | ArmHead | ScopeHead;

/** Reads what follows a tag's first word, and adds its outermost expressions to `found`. */
type Rule = (lexer: Lexer, found: Expression[]) => Head;

const RULES = new Map<string, Rule>(
  Object.entries({
    if: condition,
    elif: condition,
    for: loop,
    set: assignment,
    do: (lexer, found) => ({ type: "Do", expression: keep(found, tuple(lexer)) }),
    print,
    break: () => ({ type: "LoopControl" }),
    continue: () => ({ type: "LoopControl" }),
    extends: (lexer, found) => ({
      type: "Extends",
      template: keep(found, expression(lexer)),
      withContext: true,
    }),
    include,
    import: importFile,
    import_yaml: importFile,
    import_json: importFile,
    import_text: importFile,
    from: importNames,
    macro,
    call: callBlock,
    filter: (lexer, found) => anonymous(found, filters(lexer)),
    with: withBlock,
    block,
    autoescape: (lexer, found) => anonymous(found, expression(lexer)),
    load_yaml: load,
    load_json: load,
    load_text: load,
    profile,
  } satisfies Record<string, Rule>),
);

export function readHead(name: string, offset: number, lexer: Lexer, found: Expression[]): Head {
  const rule = RULES.get(name);
  if (rule) return rule(lexer, found);
  const message =
    name === "raw"
      ? "`raw` takes no arguments and no closing `+`. Write `{% raw %}`."
      : `Salt's Jinja has no tag \`${name.slice(0, 40)}\`. Check its spelling. ${RAW_HINT}`;
  throw new SourceError(message, offset);
}

function keep(found: Expression[], node: Expression): Expression {
  found.push(node);
  return node;
}

function scope(name: string | undefined, parameters: readonly string[] = []): ScopeHead {
  return { type: "Scope", name, parameters };
}

function anonymous(found: Expression[], argument: Expression): ScopeHead {
  found.push(argument);
  return scope(undefined);
}

function capture(target: Expression): ScopeHead {
  const plain = ungrouped(target);
  return scope(plain.type === "Name" ? plain.name : undefined);
}

function variable(lexer: Lexer): string {
  if (CONSTANTS.has(lexer.token.text)) throw lexer.unexpected("a variable");
  return lexer.expectName();
}

/** Checks that `target` can be assigned to, and gives the variables in it. */
function variablesOf(target: Expression, names: string[] = []): string[] {
  walkExpression(target, (node) => {
    if (node.type === "Name") names.push(node.name);
    else if (node.type !== "Tuple" && node.type !== "Group")
      throw new SourceError("Jinja cannot assign to this. Write a variable's name.", node.start);
  });
  return names;
}

function plainTarget(lexer: Lexer): Expression {
  const target = primary(lexer);
  variablesOf(target);
  return target;
}

/** Only `set` can assign to an attribute, as in `ns.count`. */
function setTarget(lexer: Lexer): Expression {
  const object = plainTarget(lexer);
  if (object.type !== "Name" || !lexer.accept(".")) return object;
  return { type: "Attribute", start: object.start, object, name: lexer.expectName(), end: lexer.end };
}

function condition(lexer: Lexer, found: Expression[]): Head {
  return { type: "If", test: keep(found, tuple(lexer, operation)), target: undefined };
}

function loop(lexer: Lexer, found: Expression[]): Head {
  const target = keep(found, tuple(lexer, plainTarget));
  lexer.expect("in");
  const test = keep(found, tuple(lexer, operation));
  if (lexer.accept("if")) found.push(expression(lexer));
  lexer.accept("recursive");
  return { type: "For", test, target };
}

function assignment(lexer: Lexer, found: Expression[]): Head {
  const target = keep(found, tuple(lexer, setTarget));
  if (lexer.accept("=")) return { type: "Set", target, value: keep(found, tuple(lexer)) };
  if (lexer.accept("|")) found.push(filters(lexer));
  return capture(target);
}

function filters(lexer: Lexer): Expression {
  let node = filter(lexer, undefined);
  while (lexer.accept("|")) node = filter(lexer, node);
  return node;
}

function print(lexer: Lexer, found: Expression[]): Head {
  while (!lexer.atEnd()) {
    if (found.length > 0) lexer.expect(",");
    found.push(expression(lexer));
  }
  return { type: "Print" };
}

/** Takes `with context` or `without context`, and says which it was. */
function context(lexer: Lexer): boolean | undefined {
  if (lexer.acceptPair("with", "context")) return true;
  return lexer.acceptPair("without", "context") ? false : undefined;
}

function include(lexer: Lexer, found: Expression[]): Head {
  const template = keep(found, expression(lexer));
  lexer.acceptPair("ignore", "missing");
  return { type: "Include", template, withContext: context(lexer) ?? true };
}

function importFile(lexer: Lexer, found: Expression[]): Head {
  const template = keep(found, expression(lexer));
  lexer.expect("as");
  const { start } = lexer.token;
  const bindings = [{ imported: undefined, local: variable(lexer), start, localStart: start }];
  return { type: "Import", template, bindings, withContext: context(lexer) ?? false };
}

function importNames(lexer: Lexer, found: Expression[]): Head {
  const template = keep(found, expression(lexer));
  lexer.expect("import");
  const bindings: ImportBinding[] = [];
  let withContext: boolean | undefined;
  do {
    withContext = context(lexer);
    if (withContext !== undefined) break;
    bindings.push(importBinding(lexer));
    withContext = context(lexer) ?? quotedContext(lexer);
  } while (withContext === undefined && lexer.accept(","));
  return { type: "Import", template, bindings, withContext: withContext ?? false };
}

/** After an imported name, Jinja2 also takes `'with' context`. */
function quotedContext(lexer: Lexer): boolean | undefined {
  const word = lexer.token.literal?.value;
  if (word !== "with" && word !== "without") return undefined;
  return lexer.acceptPair(lexer.token.text, "context") ? word === "with" : undefined;
}

function importBinding(lexer: Lexer): ImportBinding {
  const { start } = lexer.token;
  const imported = variable(lexer);
  if (imported.startsWith("_"))
    throw new SourceError("Jinja cannot import a name that starts with `_`. Rename it.", start);
  if (!lexer.accept("as")) return { imported, local: imported, start, localStart: start };
  return { imported, start, localStart: lexer.token.start, local: variable(lexer) };
}

function macro(lexer: Lexer, found: Expression[]): Head {
  const nameStarts = [lexer.token.start];
  return { ...scope(variable(lexer), signature(lexer, found, nameStarts)), nameStarts };
}

function signature(lexer: Lexer, defaults: Expression[], starts: number[]): string[] {
  const names: string[] = [];
  lexer.expect("(");
  while (!lexer.accept(")")) {
    if (names.length > 0) lexer.expect(",");
    const { start } = lexer.token;
    starts.push(start);
    names.push(variable(lexer));
    if (lexer.accept("=")) defaults.push(expression(lexer));
    else if (defaults.length > 0)
      throw new SourceError("This parameter follows one with a default. Give it one, or move it up.", start);
  }
  return names;
}

function callBlock(lexer: Lexer, found: Expression[]): Head {
  const nameStarts: number[] = [];
  const parameters = lexer.at("(") ? signature(lexer, found, nameStarts) : [];
  const call = keep(found, expression(lexer));
  if (ungrouped(call).type !== "Call")
    throw new SourceError("`call` needs a call. Write one, such as `{% call name() %}`.", call.start);
  return { ...scope(undefined, parameters), nameStarts };
}

function withBlock(lexer: Lexer, found: Expression[]): Head {
  const names: string[] = [];
  while (!lexer.atEnd()) {
    if (found.length > 0) lexer.expect(",");
    variablesOf(keep(found, tuple(lexer, primary)), names);
    lexer.expect("=");
    found.push(expression(lexer));
  }
  return scope(undefined, names);
}

function block(lexer: Lexer): Head {
  const name = lexer.expectName();
  lexer.accept("scoped");
  return { ...scope(name), required: lexer.accept("required") };
}

function load(lexer: Lexer, found: Expression[]): Head {
  lexer.expect("as");
  return capture(keep(found, tuple(lexer, plainTarget)));
}

function profile(lexer: Lexer, found: Expression[]): Head {
  lexer.expect("as");
  return anonymous(found, expression(lexer));
}
