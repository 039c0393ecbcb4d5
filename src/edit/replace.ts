import type { Scalar, YamlNode } from "../document/node.ts";
import type { Span, Tag } from "../jinja/ast.ts";
import { firstEndingAfter, spansOver } from "../jinja/source.ts";
import { extentOf, fitted, isLineEnd, lineEndIn, skipSpaces, skipSpacesBack } from "./lines.ts";
import {
  type Effect,
  insertAt,
  OLD_VALUE,
  type Placement,
  placement,
  type Refusal,
  refusal,
} from "./operation.ts";
import { yamlString } from "./quote.ts";
import { obstacleToDropping } from "./remove.ts";
import { entrySnippet, flowText, itemSnippet } from "./snippet.ts";
import type { Splice } from "./splice.ts";
import { styleOf } from "./style.ts";

const NO_JINJA_IN_FLOW = refusal(
  "flow-style",
  "Jinja cannot be written safely inside `[ ]` or `{ }`; use block style there",
);
const HARMLESS_TAGS = /^(?:|if|elif|else|endif|for|endfor|raw|endraw)$/;

export function tagsIn({ file }: YamlNode | Scalar, span: Span): readonly Tag[] {
  return spansOver(file.template.tags, span);
}

function obstacleToOverwriting(node: YamlNode, keeping = ""): Refusal | undefined {
  const { source } = node.file;
  const statement = tagsIn(node, extentOf(node)).find(
    (tag) => !HARMLESS_TAGS.test(tag.name) && !keeping.includes(source.slice(tag.start, tag.end)),
  );
  if (!statement) return obstacleToDropping(node);
  return refusal("side-effect", `it holds a Jinja \`${statement.name}\` that may matter later`);
}

/** Ways to put text in the place of a span, such that a comment on the span's line stays on the first line. */
function overwrite(node: YamlNode, span: Span, text: string): Splice[][] {
  const { source } = node.file;
  const whole = [{ ...span, text: fitted(text, node.column, source, span.start) }];
  const firstBreak = text.indexOf("\n");
  const lineEnd = lineEndIn(node.context, span.end, source);
  if (firstBreak < 0 || lineEnd === undefined || lineEnd === span.end) return [whole];
  const rest = insertAt(lineEnd, fitted(text.slice(firstBreak), node.column, source, lineEnd));
  return [[{ ...span, text: text.slice(0, firstBreak) }, rest], whole];
}

/** Puts entries or items, given at column 0, in the place of a node. */
export function replaceNode(node: YamlNode, yaml: string): Placement | Refusal {
  const text = node.inFlow ? flowText(yaml) : yaml;
  if (text === undefined) return NO_JINJA_IN_FLOW;
  const effects: Effect[] = [{ kind: "replace", node: node.id, yaml }];
  return obstacleToOverwriting(node, yaml) ?? placement(effects, ...overwrite(node, extentOf(node), text));
}

/** A node's value as an entry or item at column 0, and the text that follows its colon or dash. */
function valueSnippet(node: YamlNode, value: string): { yaml: string; afterIndicator: string } {
  if (node.kind === "item") return { yaml: itemSnippet(value), afterIndicator: itemSnippet(value).slice(1) };
  const yaml = entrySnippet("k", value, styleOf(node.file), node.parents[0]?.kind === "item");
  return { yaml, afterIndicator: yaml.slice("k:".length) };
}

export function setValue(node: YamlNode, value: string): Placement | Refusal {
  const { yaml, afterIndicator } = valueSnippet(node, value);
  const text = node.inFlow ? flowText(yaml)?.replace(/^k:/, "") : afterIndicator;
  if (text === undefined) return NO_JINJA_IN_FLOW;
  const { end } = extentOf(node);
  const valueStart = skipSpaces(node.file.source, node.indicatorEnd);
  const keepsSpacing =
    text.startsWith(" ") &&
    valueStart > node.indicatorEnd &&
    valueStart < end &&
    !isLineEnd(node.file.source, valueStart);
  const ways = keepsSpacing
    ? overwrite(node, { start: valueStart, end }, text.slice(1))
    : overwrite(node, { start: node.indicatorEnd, end }, text);
  return obstacleToOverwriting(node, value) ?? placement([{ kind: "value", node: node.id, yaml }], ...ways);
}

/** Puts other YAML of one line in the place of a scalar value. What Jinja prints after it stays. */
export function respellValue(node: YamlNode, scalar: Scalar, value: string): Placement {
  const { start, end } = scalar;
  const { anchor } = node.occurrences[0].syntax;
  const { yaml } = valueSnippet(node, anchor ? `&${anchor} ${value}` : value);
  return placement([{ kind: "value", node: node.id, scalar: start, yaml }], [{ start, end, text: value }]);
}

/** Makes a scalar value the key of a mapping that holds `value`: `a: b` becomes `a:` over `b: value`. */
export function scalarToEntry(node: YamlNode, scalar: Scalar, value: string): Placement | Refusal {
  const { source } = node.file;
  const style = styleOf(node.file);
  const entry = entrySnippet(scalar.source, value, style, false);
  const effects: Effect[] = [
    { kind: "value", node: node.id, scalar: scalar.start, yaml: entrySnippet("k", entry, style, false) },
  ];
  const lineEnd = lineEndIn(scalar.context, scalar.end, source);
  if (node.inFlow || lineEnd === undefined) return placement(effects);
  const { view, from } = scalar.occurrences[0].chunk;
  const offset = from + scalar.occurrences[0].syntax.start;
  const lead = view.text.slice(view.text.lastIndexOf("\n", offset) + 1, offset);
  const sharesLine = lead.trim() !== "";
  const column = sharesLine ? node.column + style.mapping : lead.length;
  const splices = [
    insertAt(scalar.end, ":"),
    insertAt(lineEnd, fitted(entry.slice(scalar.source.length + 1), column, source, lineEnd)),
  ];
  if (sharesLine) {
    const gap = skipSpacesBack(source, scalar.start);
    const spaces = Math.min(column, scalar.start - gap);
    const lineBreak = fitted("\n", 0, source, gap) + " ".repeat(column - spaces);
    splices.unshift(insertAt(scalar.start - spaces, lineBreak));
  }
  return placement(effects, splices);
}

/** Makes the value of an entry one item of a list, with `item` before or after it. */
export function valueToList(node: YamlNode, item: string, position: "first" | "last"): Placement | Refusal {
  const { source } = node.file;
  const items = [itemSnippet(item), `- ${OLD_VALUE}`];
  const yaml = `k:\n${(position === "first" ? items : items.reverse()).join("\n")}`;
  const effects: Effect[] = [{ kind: "value", node: node.id, yaml }];
  const start = node.flow?.start ?? node.scalars[0]?.start ?? node.children[0]?.start ?? node.end;
  const { end } = extentOf(node);
  if (node.inFlow) {
    const text = flowText(itemSnippet(item));
    if (text === undefined) return NO_JINJA_IN_FLOW;
    const [before, after] = position === "first" ? [`[${text}, `, "]"] : ["[", `, ${text}]`];
    return placement(effects, [insertAt(start, before), insertAt(end, after)]);
  }
  const lineEnd = lineEndIn(node.context, end, source) ?? end;
  const startsOwnLine = source.slice(node.indicatorEnd, start).includes("\n");
  const style = styleOf(node.file);
  const step = node.parents[0]?.kind === "item" ? style.nestedList : style.list;
  const ownColumn = start - source.lastIndexOf("\n", start) - 1;
  const columns = startsOwnLine ? [ownColumn - 2] : [node.column + step, node.column];
  const ways = columns
    .filter((column) => column >= node.column)
    .map((column) => {
      const line = (text: string): string => fitted(`\n${text}`, column, source, start);
      const lead = startsOwnLine
        ? source.lastIndexOf("\n", start) - Number(source[source.lastIndexOf("\n", start) - 1] === "\r")
        : node.indicatorEnd;
      const dash = {
        start: lead,
        end: start,
        text: (position === "first" ? line(itemSnippet(item)) : "") + line("- "),
      };
      return position === "first" ? [dash] : [dash, insertAt(lineEnd, line(itemSnippet(item)))];
    });
  return placement(effects, ...ways);
}

/** Moves the value of an entry one level down, under `key`. Comments and Jinja in it stay. */
export function nestValue(node: YamlNode, key: string): Placement {
  const { source } = node.file;
  const effects: Effect[] = [{ kind: "value", node: node.id, yaml: `k:\n  ${key}: ${OLD_VALUE}` }];
  const { end } = extentOf(node);
  const valueStart = skipSpaces(source, node.indicatorEnd);
  if (node.inFlow) return placement(effects, [insertAt(valueStart, `{${key}: `), insertAt(end, "}")]);
  const step = styleOf(node.file).mapping;
  const lineEnd = lineEndIn(node.context, node.indicatorEnd, source) ?? end;
  const isOnKeyLine = (node.flow?.start ?? node.scalars[0]?.start ?? Infinity) < lineEnd;
  const at = isOnKeyLine ? node.indicatorEnd : lineEnd;
  const keyLine = insertAt(at, fitted(`\n${key}:`, node.column + step, source, at));
  const tags = tagsIn(node, { start: at, end });
  const shifts = [...source.slice(at, end).matchAll(/\n(?=[^\r\n])(?!\{[%#])/g)]
    .map(({ index }) => at + index + 1)
    .filter((offset) => (tags[firstEndingAfter(tags, offset)]?.start ?? Infinity) >= offset)
    .map((offset) => insertAt(offset, " ".repeat(step)));
  return placement(effects, [keyLine, ...shifts], [keyLine]);
}

/** As `nestValue`, with the key `step` columns in. The value stays where it is, so Jinja may print lines of it. */
export function nestInPlace(node: YamlNode, key: string, step: number): Placement {
  const { source } = node.file;
  const effects: Effect[] = [{ kind: "value", node: node.id, yaml: `k:\n  ${key}: ${OLD_VALUE}` }];
  const at = lineEndIn(node.context, node.indicatorEnd, source);
  const column = node.column + Math.min(step, styleOf(node.file).mapping);
  return at === undefined
    ? placement(effects)
    : placement(effects, [insertAt(at, fitted(`\n${key}:`, column, source, at))]);
}

/** Replaces the first `from` in a scalar's literal text, and keeps the quoting where that can be. */
export function replaceText(scalar: Scalar, from: string, to: string): Placement | Refusal {
  const effects: Effect[] = [{ kind: "text", scalar: scalar.start, from, to }];
  const { source, literal, style } = scalar;
  const tags = tagsIn(scalar, scalar);
  const ways: Splice[][] = [];
  for (
    let index = source.indexOf(from);
    index >= 0 && from && ways.length === 0;
    index = source.indexOf(from, index + 1)
  ) {
    const start = scalar.start + index;
    if (!tags.some((tag) => tag.start < start + from.length && tag.end > start))
      ways.push([{ start, end: start + from.length, text: to }]);
  }
  if (literal !== undefined && style !== "block") {
    const text = literal.replace(from, () => to);
    for (const inFlow of [false, true])
      ways.push([{ start: scalar.start, end: scalar.end, text: yamlString(text, style, inFlow) }]);
  }
  if (ways.length === 0) return refusal("templated", `Jinja prints part of \`${source}\``);
  return placement(effects, ...ways);
}
