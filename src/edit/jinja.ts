import type { Context } from "../document/context.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Branch, Span, Tag, TemplateNode } from "../jinja/ast.ts";
import { firstEndingAfter, spansOver } from "../jinja/source.ts";
import { joined } from "./emptied-blocks.ts";
import { fitted, isLineStart, lineEndIn, ownLines, skipSpacesBack } from "./lines.ts";
import { type Effect, insertAt, type Placement, placement } from "./operation.ts";
import type { Splice } from "./splice.ts";

export function isInsideTag(file: YamlTemplate, span: Span): boolean {
  return spansOver(file.template.tags, span).some(({ start, end }) => start <= span.start && span.end <= end);
}

/** Whether a splice writes, changes or removes a tag other than a comment. */
export function touchesCode(file: YamlTemplate, splice: Splice): boolean {
  return (
    /\{[{%]/.test(splice.text) || spansOver(file.template.tags, splice).some(({ kind }) => kind !== "comment")
  );
}

/** Puts `code` in the place of an expression, in brackets if precedence calls for them. */
export function replaceExpression({ start, end }: Span, code: string): Placement {
  const effects: Effect[] = [{ kind: "expression", span: { start, end }, code }];
  const attempts = [code, `(${code})`, ` (${code}) `].map((text) => ({
    proof: "tags" as const,
    splices: [{ start, end, text }],
    effects,
  }));
  return { kind: "placement", attempts };
}

/** Puts another name in the place of one in a tag: a variable, an attribute, a keyword, or all that a string holds. */
export function replaceName({ start, end }: Span, text: string): Placement {
  const effects: Effect[] = [{ kind: "name", span: { start, end } }];
  return { kind: "placement", attempts: [{ proof: "tags", splices: [{ start, end, text }], effects }] };
}

/** Writes `{% if condition %}` and `{% endif %}` around a span that starts a line in `context`. */
export function guardSpan(file: YamlTemplate, context: Context, span: Span, condition: string): Placement {
  const { source } = file;
  const effects: Effect[] = [{ kind: "guard", span: { start: span.start, end: span.end } }];
  const start = skipSpacesBack(source, span.start);
  const end = lineEndIn(context, span.end, source);
  if (end === undefined || !isLineStart(source, start)) return placement(effects);
  const margin = source.slice(start, span.start);
  const wrap = ([open, close]: readonly string[]): Splice[] => [
    insertAt(start, fitted(`${margin}{%${open} if ${condition} %}\n`, 0, source, start)),
    insertAt(end, fitted(`\n${margin}{%${close} endif %}`, 0, source, end)),
  ];
  const controls = source.startsWith("{%-", span.start) ? ["--", "", "-", " -"] : ["", " -", "--", "-"];
  return placement(effects, ...controls.map((marks) => wrap([marks.charAt(0).trim(), marks.charAt(1)])));
}

/** Writes lines of Jinja that print nothing at the end of a template. */
export function appendStatements({ source }: YamlTemplate, code: string): Placement {
  const text = source.endsWith("\n") || source === "" ? `${code}\n` : `\n${code}`;
  const write = (lines: string): Splice[] => [
    insertAt(source.length, fitted(lines, 0, source, source.length)),
  ];
  return placement([], write(text), write(text.replace(/\{([%#]) /g, "{$1- ")));
}

/** Writes `{% statement %}` where all of a template sees it: after its header and, unless it goes `first`, its opening imports. */
export function prependStatement(file: YamlTemplate, statement: string, first = false): Placement {
  const { source } = file;
  const line = (at: number, text: string): Splice[] => [insertAt(at, fitted(text, 0, source, at))];
  const { body } = file.template;
  const isPreamble = (node: TemplateNode): boolean =>
    node.type === "Text"
      ? !/^\s*[^#\s]/m.test(source.slice(node.start, node.end))
      : node.type === "Import" || node.type === "Comment";
  const opening = body.slice(0, (body.findIndex((node) => !isPreamble(node)) + 1 || body.length + 1) - 1);
  const lastImport = opening.findLast((node) => node.type === "Import");
  const ways: Splice[][] = [];
  if (lastImport?.type === "Import" && !first) {
    const { open, close } = lastImport.tag;
    const at = lineEndIn(file.main.context, lastImport.end, source) ?? lastImport.end;
    ways.push(line(at, `\n{%${open} ${statement} ${close}%}`));
  }
  const start = Number(source.startsWith("\ufeff"));
  const leadingText = body[0]?.type === "Text" ? source.slice(start, body[0].end) : "";
  const header = /^(?:#.*\r?\n)+\r?\n|^(?:#(?:!|jinja2:).*\r?\n)+/.exec(leadingText)?.[0] ?? "";
  ways.push(line(start + header.length, `{% ${statement} %}\n${lastImport && first ? "" : "\n"}`));
  return placement([], ...ways);
}

/**
 * Drops the arms of an `if` that can never be taken, and the `if` itself when one is left.
 * `outcomes` has, for each test, whether it is always true, always false, or not known.
 * With `exact`, what the template prints stays the same byte for byte, and not only as data.
 */
export function foldBranch(
  file: YamlTemplate,
  branch: Branch,
  outcomes: readonly (boolean | undefined)[],
  exact: boolean,
): Placement {
  const { source } = file;
  const { arms, endTag } = branch;
  const last = outcomes.includes(true) ? outcomes.indexOf(true) : arms.length - 1;
  const kept = arms.flatMap((_, index) =>
    index === last || (index < last && outcomes[index] !== false) ? [index] : [],
  );
  const effects: Effect[] = [{ kind: "fold", span: { start: branch.start, end: branch.end }, kept }];
  const tagAt = (index: number): Tag => arms[index]?.tag ?? endTag;
  const wordAt = (index: number): number => source.indexOf(tagAt(index).name, tagAt(index).start);
  const erase = (span: Span): Splice => ({ ...span, text: "" });

  if (kept.length === 1) {
    const dead = joined([
      { start: branch.start, end: arms[last]?.tag?.end ?? endTag.start },
      { start: tagAt(last + 1).start, end: branch.end },
    ]);
    const withTrimmed = joined(dead.map((span) => withTrimmedSpace(file, span))).map(erase);
    const asLines = joined(dead.map((span) => ownLines(source, span) ?? span)).map(erase);
    return exact ? placement(effects, withTrimmed) : placement(effects, asLines, withTrimmed);
  }

  // Cutting from one tag's keyword to another's keeps the whitespace control on both outer sides.
  const splices = [...kept, arms.length].flatMap((index, position): Splice[] => {
    const from = (kept[position - 1] ?? -1) + 1;
    const becomesElse = index === last && arms[index]?.test;
    const { end, close, name } = tagAt(index);
    if (becomesElse) return [{ start: wordAt(from), end: end - close.length - 2, text: "else " }];
    if (from === index || tagAt(from) === tagAt(index)) return [];
    return [{ start: wordAt(from), end: wordAt(index) + name.length, text: position === 0 ? "if" : name }];
  });
  return placement(effects, splices);
}

/** A span of tags, with the whitespace around it that they keep from being printed. */
export function withTrimmedSpace({ template, source }: YamlTemplate, span: Span): Span {
  const textAt = (nodes: readonly TemplateNode[], offset: number): Span | undefined => {
    const node = nodes[firstEndingAfter(nodes, offset)];
    if (!node || node.start > offset || node.type === "Text")
      return node?.type === "Text" ? node.printed : undefined;
    if (node.type === "Scope") return textAt(node.body, offset);
    if (node.type !== "If" && node.type !== "For") return undefined;
    return textAt(node.arms.find(({ start, end }) => start <= offset && offset < end)?.body ?? [], offset);
  };
  const start = span.start > 0 ? (textAt(template.body, span.start - 1)?.end ?? span.start) : 0;
  const end = span.end < source.length ? (textAt(template.body, span.end)?.start ?? span.end) : span.end;
  return { start: Math.min(start, span.start), end: Math.max(end, span.end) };
}
