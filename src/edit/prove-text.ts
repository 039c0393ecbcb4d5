import type { YamlTemplate } from "../document/template.ts";
import type { Span, Template } from "../jinja/ast.ts";
import { firstIndex } from "../jinja/source.ts";
import { walkNodes } from "../jinja/walk.ts";
import { OffsetMap, type Splice } from "./splice.ts";

/** The tags that print nothing and choose nothing, so that text runs on across them. */
const SILENT = /^(?:set|do|from|import\w*)$/;

/**
 * Requires that the text between each two tags that stay prints as it did, but for blank lines, and for what the splices
 * remove or write. It finds whitespace control that reaches further, or no longer does. Returns the spans of `before` that fail.
 */
export function textMismatches(
  before: YamlTemplate,
  after: YamlTemplate,
  splices: readonly Splice[],
): Span[] {
  const moves = new OffsetMap(splices);
  const was = stretches(before, (offset) => moves.isReplaced(offset));
  const is = stretches(after, (offset) => moves.isWritten(offset));
  if (was.length !== is.length) return [{ start: 0, end: before.source.length }];
  return was.filter(({ text }, index) => text !== is[index]?.text);
}

function stretches({ template, source }: YamlTemplate, isEdited: (offset: number) => boolean): Splice[] {
  const tags = template.tags.filter(
    ({ start, name, kind }) => kind !== "comment" && !SILENT.test(name) && !isEdited(start),
  );
  const texts = ["\n", ...tags.map(() => "")];
  walkNodes(template.body, (node) => {
    if (node.type !== "Text") return;
    const index = firstIndex(tags, ({ start }) => start > node.start);
    const { start, end } = node.printed;
    texts[index] += source
      .slice(start, end)
      .replace(/\S+/g, (word, at: number) =>
        isEdited(start + at) || (start + at === 0 && word === "\ufeff") ? "" : word,
      );
  });
  texts[tags.length] += "\n";
  return texts.map((text, index) => ({
    start: tags[index - 1]?.end ?? 0,
    end: tags[index]?.start ?? source.length,
    text: text
      .replace(/\r|\ufeff/g, "")
      .replace(/[ \t]+(?=\n)/g, "")
      .replace(/\n+/g, "\n"),
  }));
}

/** All that a template prints of its own text, in every branch. */
export function printedText({ body, source }: Template): string {
  let text = "";
  walkNodes(body, (node) => {
    if (node.type === "Text") text += source.slice(node.printed.start, node.printed.end);
  });
  return text;
}
