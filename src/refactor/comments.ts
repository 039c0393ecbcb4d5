import type { YamlTemplate } from "../document/template.ts";
import { isLineStart, ownLines, skipSpacesBack } from "../edit/lines.ts";
import type { Span } from "../jinja/ast.ts";
import { spanAt, spansOver } from "../jinja/source.ts";

/** Comments that speak of the whole file. */
const HEADER = /^#!|^#jinja2:|-\*-|\bvim?:|SPDX-|copyright|licen[sc]e[d:]|yamllint|salt-codemod:/i;

/** A span that starts a line, with the comments that stand directly above it. */
export function withComment({ source, template }: YamlTemplate, { start, end }: Span): Span {
  const margin = start - skipSpacesBack(source, start);
  let top = start;
  for (let at = start - margin; at > 1 && isLineStart(source, at); at = skipSpacesBack(source, top)) {
    const lineStart = source.lastIndexOf("\n", at - 2) + 1;
    const line = source.slice(lineStart, at).trimEnd();
    const words = { start: lineStart + line.length - line.trimStart().length, end: lineStart + line.length };
    const tag = spanAt(template.tags, words.end - 1);
    const isYaml = line.trimStart().startsWith("#") && spansOver(template.tags, words).length === 0;
    const comment = tag?.kind === "comment" && ownLines(source, tag) ? tag : isYaml ? words : undefined;
    if (!comment || HEADER.test(source.slice(comment.start, comment.end))) break;
    // A deeper one ends the state above.
    if (comment.start - skipSpacesBack(source, comment.start) > margin) break;
    top = comment.start;
  }
  return { start: top, end };
}
