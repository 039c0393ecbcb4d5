import type { Expression, Template, TemplateNode } from "../jinja/ast.ts";
import { shapeOf } from "../jinja/shape.ts";
import { ungrouped, walkExpression, walkNodes } from "../jinja/walk.ts";

// Control characters: Salt's YAML loader rejects them, so no file that it can load holds one.
export const FILLER_START = "\x01";
export const FILLER_END = "\x03";
/** The end mark is missing where a colon has taken its place. */
export const FILLER = new RegExp(`${FILLER_START}(\\w+)${FILLER_END}?`, "g");

/** Stands for text that Jinja prints. Equal tags get equal filler, before and after an edit. */
export class Fillers {
  readonly #tokens = new Map<string, string>();
  readonly #nodes: { node: TemplateNode; code: string }[] = [];

  tokenFor(node: TemplateNode, source: string): string {
    const tag = "tag" in node ? node.tag : node;
    const code = source.slice(tag.start, tag.end);
    // Indenting a tag of several lines changes its text, but not what it prints.
    const key = node.type === "Output" && code.includes("\n") ? shapeOf(node.expression) : code;
    let token = this.#tokens.get(key);
    if (!token) {
      token = `${FILLER_START}${this.#nodes.length.toString(36)}${FILLER_END}`;
      this.#tokens.set(key, token);
      this.#nodes.push({ node, code });
    }
    return token;
  }

  /** Text with each filler turned back into its tag. */
  restore(text: string): string {
    if (!text.includes(FILLER_START)) return text;
    return text.replace(FILLER, (token, id: string) => this.#nodes[Number.parseInt(id, 36)]?.code ?? token);
  }
}

function expressionOf(node: TemplateNode): Expression | undefined {
  if (node.type === "Output") return ungrouped(node.expression);
  return node.type === "Scope" && node.tag.name === "filter" ? node.tag.expressions[0] : undefined;
}

const isEmptyString = (expression: Expression): boolean =>
  expression.type === "Literal" && expression.value === "";

/** N where a node indents its own first line, as `x | indent(N, true)` does. */
export function marginOf(node: TemplateNode): number {
  let filter = expressionOf(node);
  // In `x | indent(6, true) if x else ''`, the other side prints nothing that could stand elsewhere.
  if (filter?.type === "Conditional" && (!filter.alternate || isEmptyString(filter.alternate)))
    filter = ungrouped(filter.consequent);
  while (filter?.type === "Filter" && filter.name !== "indent") filter = filter.operand;
  if (filter?.type !== "Filter") return 0;
  const { args } = filter;
  const given = (position: number, keyword: string): unknown => {
    const positional = args[position]?.keyword ? undefined : args[position];
    const value = (args.find((argument) => argument.keyword === keyword) ?? positional)?.value;
    return value?.type === "Literal" ? value.value : undefined;
  };
  const width = given(0, "width") ?? 4;
  return given(1, "first") && typeof width === "number" ? Math.min(width, 1000) : 0;
}

function hasLineLiteral(expression: Expression): boolean {
  let found = false;
  walkExpression(expression, (part) => {
    found ||= part.type === "Literal" && /^\n +\S/.test(String(part.value));
  });
  return found;
}

const linesByTemplate = new WeakMap<Template, ReadonlySet<string>>();

/** The variables that a `set` gives text which starts on a new line. */
function variablesWithLines(template: Template): ReadonlySet<string> {
  const known = linesByTemplate.get(template);
  if (known) return known;
  const names = new Set<string>();
  walkNodes(template.body, (node) => {
    if (node.type === "Set" && node.target.type === "Name" && hasLineLiteral(node.value))
      names.add(node.target.name);
    const [first] = node.type === "Scope" && node.tag.name === "set" ? node.body : [];
    const printed =
      first?.type === "Text" ? template.source.slice(first.printed.start, first.printed.end) : "";
    if (node.type === "Scope" && node.name && /^[ \t]*[\r\n]/.test(printed)) names.add(node.name);
  });
  linesByTemplate.set(template, names);
  return names;
}

/** Whether a node is the sort that prints lines of its own: a macro call, an include, indented text, a `set` block. */
export function mayPrintLines(node: TemplateNode, template: Template): boolean {
  if (node.type !== "Output") return true;
  const printed = ungrouped(node.expression);
  if (printed.type === "Name") return variablesWithLines(template).has(printed.name);
  if (hasLineLiteral(printed)) return true;
  let found = false;
  walkExpression(node.expression, (part) => {
    found ||= part.type === "Call" || (part.type === "Filter" && part.name === "indent");
  });
  return found;
}
