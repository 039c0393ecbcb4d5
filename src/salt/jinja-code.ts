import { applySplices } from "../edit/splice.ts";
import type { Expression, Span, TemplateNode } from "../jinja/ast.ts";
import { firstIndex } from "../jinja/source.ts";
import { walkExpression, walkNodes } from "../jinja/walk.ts";
import type { Argument } from "./argument.ts";
import type { SaltDocument } from "./document.ts";
import { type Edit, edit } from "./edit.ts";

/** The Jinja code of one file: every expression, what it stands in, and what its names are bound to. */
export class JinjaCode {
  /** Parents first, in source order. */
  readonly expressions: Expression[] = [];
  readonly #document: SaltDocument;
  readonly #parents = new Map<Expression, Expression | undefined>();
  readonly #nodes = new Map<Expression, TemplateNode>();
  #arguments: Argument[] | undefined;

  /** The same object for as long as the document lives. */
  static of(document: SaltDocument): JinjaCode {
    return document.remembered(JinjaCode.#read);
  }

  static #read(document: SaltDocument): JinjaCode {
    return new JinjaCode(document);
  }

  private constructor(document: SaltDocument) {
    this.#document = document;
    for (const root of document.template.tags.flatMap((tag) => tag.expressions)) {
      walkExpression(root, (expression, parent) => {
        this.expressions.push(expression);
        this.#parents.set(expression, parent);
      });
    }
    walkNodes(document.template.body, (node) => {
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
    return this.#document.bindings.occurrencesOf(name);
  }

  /** The tags that give a name a value, anywhere in the file. */
  bindersOf(name: string): readonly TemplateNode[] {
    return this.#document.bindings.bindersOf(name);
  }

  /** Whether a tag stands outside every block. */
  isAlwaysRun(node: TemplateNode): boolean {
    const { body } = this.#document.template;
    return body[firstIndex(body, ({ start }) => start >= node.start)] === node;
  }

  /** The code of a span, with other code in the place of some parts of it, which must be in order. */
  textOf(span: Span, replaced: readonly (readonly [Span, string])[] = []): string {
    const splices = replaced.map(([{ start, end }, text]) => ({
      start: start - span.start,
      end: end - span.start,
      text,
    }));
    return applySplices(this.#document.textOf(span), splices);
  }

  /** The name before `=`, for the default of a macro's parameter or a variable of `with`. */
  parameterOf({ start }: Expression): string | undefined {
    return /(\w+)\s*=\s*$/.exec(this.textOf({ start: Math.max(0, start - 80), end: start }))?.[1];
  }

  placeOf({ start }: Span): { path: string; start: number } {
    return { path: this.#document.path, start };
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
