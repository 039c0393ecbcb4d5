import {
  type Argument,
  type Edit,
  type Expression,
  edit,
  firstIndex,
  type Place,
  type SaltDocument,
  type Span,
  type TemplateNode,
  ungrouped,
  walkExpression,
  walkNodes,
} from "salt-codemod/transform";

type Call = Extract<Expression, { type: "Call" }>;

/** The Jinja code of one file: every expression, what it stands in, and what its names are bound to. */
export class Code {
  /** Parents first, in source order. */
  readonly expressions: Expression[] = [];
  readonly #document: SaltDocument;
  readonly #parents = new Map<Expression, Expression | undefined>();
  readonly #nodes = new Map<Expression, TemplateNode>();
  readonly #uses = new Map<string, Expression[]>();
  readonly #binders = new Map<string, TemplateNode[]>();
  #arguments: Argument[] | undefined;

  constructor(document: SaltDocument) {
    this.#document = document;
    for (const root of document.template.tags.flatMap((tag) => tag.expressions)) {
      walkExpression(root, (expression, parent) => {
        this.expressions.push(expression);
        this.#parents.set(expression, parent);
        if (expression.type === "Name") append(this.#uses, expression.name, expression);
      });
    }
    walkNodes(document.template.body, (node) => {
      for (const name of namesBoundBy(node)) append(this.#binders, name, node);
      if (node.type === "Output") this.#nodes.set(node.expression, node);
      else if (node.type === "Set") this.#nodes.set(node.value, node);
      else if (node.type === "If" || node.type === "For")
        for (const { test } of node.arms) if (test) this.#nodes.set(test, node);
    });
  }

  /** An expression with any brackets around it. */
  #grouped(expression: Expression): Expression {
    const parent = this.#parents.get(expression);
    return parent?.type === "Group" ? this.#grouped(parent) : expression;
  }

  /** The expression that it is part of, brackets aside. */
  parentOf(expression: Expression): Expression | undefined {
    return this.#parents.get(this.#grouped(expression));
  }

  /** The tag that prints, assigns, tests or loops over exactly this expression. */
  nodeOf(expression: Expression): TemplateNode | undefined {
    return this.#nodes.get(this.#grouped(expression));
  }

  expressionsIn({ start, end }: Span): Expression[] {
    const { expressions } = this;
    const from = (offset: number): number => firstIndex(expressions, (each) => each.start >= offset);
    return expressions.slice(from(start), from(end));
  }

  usesOf(name: string): readonly Expression[] {
    return this.#uses.get(name) ?? [];
  }

  /** The tags that give a name a value, anywhere in the file. */
  bindersOf(name: string): readonly TemplateNode[] {
    return this.#binders.get(name) ?? [];
  }

  /** Whether a tag stands outside every block. */
  isAlwaysRun(node: TemplateNode): boolean {
    const { body } = this.#document.template;
    return body[firstIndex(body, ({ start }) => start >= node.start)] === node;
  }

  textOf({ start, end }: Span): string {
    return this.#document.source.slice(start, end);
  }

  placeOf({ start }: Span): Place {
    return { path: this.#document.path, start };
  }

  /** `mine.get` for `salt['mine.get'](...)` and for `salt.mine.get(...)`. */
  saltFunctionOf({ callee }: Call): string | undefined {
    const [root, ...names] = pathOf(callee) ?? [];
    return root === "salt" ? names.join(".") : undefined;
  }

  /** Replaces an expression, and lets `--verify` expect a new value in the argument that it is in. */
  replaceValue(expression: Span, code: string): Edit {
    const made = edit.replaceExpression(this.#document, expression, code);
    const argument = this.argumentAt(expression);
    return argument ? argument.call.intending(made, argument.name) : made;
  }

  /** The state argument that a piece of code is written in. */
  argumentAt({ start }: Span): Argument | undefined {
    const document = this.#document;
    if (!document.path.endsWith(".sls")) return undefined;
    this.#arguments ??= document.calls.flatMap((call) => call.args()).sort((a, b) => a.start - b.start);
    const argument = this.#arguments[firstIndex(this.#arguments, (each) => each.start > start) - 1];
    return argument && start < argument.end ? argument : undefined;
  }
}

/** `["a", "b", "c"]` for `a.b['c']`. */
export function pathOf(expression: Expression): string[] | undefined {
  const node = ungrouped(expression);
  if (node.type === "Name") return [node.name];
  if (node.type !== "Attribute" && node.type !== "Item") return undefined;
  const name = node.type === "Attribute" ? node.name : node.key.type === "Literal" && node.key.value;
  const head = typeof name === "string" && pathOf(node.object);
  return head ? [...head, name] : undefined;
}

/** The object and the method's name, for a call such as `a.b()`. */
export function methodCall(node: Expression): (Call & { object: Expression; name: string }) | undefined {
  if (node.type !== "Call" || node.callee.type !== "Attribute") return undefined;
  return { ...node, object: node.callee.object, name: node.callee.name };
}

function namesBoundBy(node: TemplateNode): readonly string[] {
  if (node.type === "Import") return node.bindings.map(({ local }) => local);
  if (node.type === "Scope") return node.name ? [node.name, ...node.parameters] : node.parameters;
  const target = node.type === "Set" ? node.target : node.type === "For" ? node.arms[0]?.target : undefined;
  const names: string[] = [];
  if (target) walkExpression(target, (part) => void (part.type === "Name" && names.push(part.name)));
  return names;
}

function append<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
