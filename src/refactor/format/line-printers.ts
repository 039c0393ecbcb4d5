// The proof takes what a tag prints for one word. A tag that prints lines has their indentation built in.
import { addTo, closure } from "../../base/maps.ts";
import { type Body, isInline, printsUnknownText } from "../../document/context.ts";
import type { YamlNode } from "../../document/node.ts";
import type { YamlTemplate } from "../../document/template.ts";
import { isLineStart, skipSpacesBack } from "../../edit/lines.ts";
import type { Expression, Span, TemplateNode } from "../../jinja/ast.ts";
import { firstIndex, spansOver } from "../../jinja/source.ts";
import { namesIn, walkExpression, walkNodes } from "../../jinja/walk.ts";
import { nodeBefore, valueAt } from "./nodes.ts";

const LINE_FILTERS = new Set(["indent", "wordwrap", "pprint", "center"]);
const INDENTING_SERIALIZERS = new Set(["yaml", "json", "tojson"]);
/** What may follow a tag that stands for whole lines, or for the margin of one. */
const NO_KEY_FOLLOWS = /[ \t]*(?:\r?\n|$|#|- |\{[{%#])/y;

export interface LinePrinter extends Span {
  /** It may print the start of a line, and so go on with whatever was printed last. */
  readonly opensLine: boolean;
}

/** The nodes of a body that may print more than a part of one line, in source order. */
export function linePrinters(file: YamlTemplate, body: Body, nodes: readonly YamlNode[]): LinePrinter[] {
  const { source } = file;
  const holdsLines = file.remembered(lineTest);
  const found: LinePrinter[] = [];
  // A `>` scalar is the usual way to put a long value on a line of its own.
  const isFolded = (offset: number): boolean => {
    const owner = nodeBefore(nodes, offset);
    const value = owner && valueAt(owner, offset);
    return value !== undefined && source[value.start] === ">";
  };
  const visit = (node: TemplateNode): void => {
    if (node.type === "If" || node.type === "For") for (const arm of node.arms) arm.body.forEach(visit);
    else if (node.type === "Scope" && isInline(node)) node.body.forEach(visit);
    else if (printsUnknownText(node)) {
      const margin = skipSpacesBack(source, node.start);
      const opensLine = isLineStart(source, margin) || /[%#]\}$/.test(source.slice(margin - 2, margin));
      NO_KEY_FOLLOWS.lastIndex = node.end;
      const standsForLines = opensLine && NO_KEY_FOLLOWS.test(source) && !isFolded(node.start);
      if (node.type !== "Output" || holdsLines(node.expression) || standsForLines)
        found.push({ start: node.start, end: node.end, opensLine });
    }
  };
  body.context.nodes.forEach(visit);
  return found;
}

/** Tells whether an expression may give lines, by itself or through a variable that the file sets. */
function lineTest({ template }: YamlTemplate): (expression: Expression) => boolean {
  const modules = new Set<string>();
  const sources: string[] = [];
  const setFrom = new Map<string, string[]>();
  const assign = (target: Expression, value: Expression): void => {
    if (makesLines(value, modules)) sources.push(...namesIn(target));
    for (const name of namesIn(value)) for (const each of namesIn(target)) addTo(setFrom, name, each);
  };
  walkNodes(template.body, (node) => {
    if (node.type === "Set") assign(node.target, node.value);
    else if (node.type === "Scope" && node.name && /^(?:set|load_text)$/.test(node.tag.name))
      sources.push(node.name);
    else if (node.type === "Import" && node.tag.name === "import_text")
      sources.push(...node.bindings.map(({ local }) => local));
    else if (node.type === "Import" && node.tag.name === "import")
      for (const { local } of node.bindings) modules.add(local);
  });
  const names = closure(sources, (name) => setFrom.get(name));
  return (expression) =>
    makesLines(expression, modules) || namesIn(expression).some((name) => names.has(name));
}

function makesLines(expression: Expression, modules: ReadonlySet<string>): boolean {
  let found = false;
  walkExpression(expression, (part) => {
    if (part.type === "Literal") found ||= typeof part.value === "string" && /\n|^ {2}/.test(part.value);
    else if (part.type === "Name") found ||= modules.has(part.name);
    else if (part.type === "Call") found ||= part.callee.type === "Name";
    else if (part.type === "Binary")
      found ||= part.operator === "*" && part.left.type === "Literal" && part.left.value === " ";
    else if (part.type === "Filter")
      found ||= LINE_FILTERS.has(part.name) || (INDENTING_SERIALIZERS.has(part.name) && part.args.length > 0);
  });
  return found;
}

/** The nodes that printed lines may go on with in some branch, and all above them. What is under them must keep its column. */
export function pinnedNodes(
  file: YamlTemplate,
  nodes: readonly YamlNode[],
  printers: readonly LinePrinter[],
): Set<YamlNode> {
  const openers = printers.filter(({ opensLine }) => opensLine);
  // The next turn of a loop may go on with the end of this one.
  const turns = file.outline.loops.flatMap(({ arms: [turn] }) =>
    turn && spansOver(openers, turn).length > 0 ? turn.end : [],
  );
  const open: YamlNode[] = [];
  // After `-%}`, the spaces that start a line are not what indents it.
  const pinned = nodes.flatMap(({ start, column, parents }) => {
    const margin = skipSpacesBack(file.source, start);
    return isLineStart(file.source, margin) && start - margin !== column ? parents : [];
  });
  let next = 0;
  for (const offset of [...printers.map(({ start }) => start), ...turns].sort((a, b) => a - b)) {
    for (const end = firstIndex(nodes, ({ start }) => start > offset); next < end; next++)
      open.push(nodes[next] as YamlNode);
    for (let node = open.at(-1); node; node = open.at(-1)) {
      pinned.push(node);
      const isInSameArm = offset <= (node.context.nodes.at(-1)?.end ?? 0);
      if (isInSameArm) break;
      open.pop();
    }
  }
  return closure(pinned, ({ parents }) => parents);
}
