import type { YamlTemplate } from "../document/template.ts";
import type { Tag } from "../jinja/ast.ts";
import { isLineEnd, isLineStart, skipSpaces, skipSpacesBack } from "./lines.ts";
import type { Splice } from "./splice.ts";

/**
 * Splices that put a space inside each delimiter of a tag, in one group for each line. Whitespace control
 * stays against its delimiter, and a delimiter at the edge of its line needs no space.
 */
export function paddingOf({ source }: YamlTemplate, tag: Tag): Splice[][] {
  const start = tag.start + 2 + tag.open.length;
  const end = tag.end - 2 - tag.close.length;
  if (start >= end) return [];
  const [first, last] = [skipSpaces(source, start), skipSpacesBack(source, end)];
  const splices: Splice[] = [];
  if (source[start] !== " " && !isLineEnd(source, first)) splices.push({ start, end: first, text: " " });
  if (source[end - 1] !== " " && !isLineStart(source, last) && first < end)
    splices.push({ start: last, end, text: " " });
  if (source.slice(start, end).includes("\n")) return splices.map((splice) => [splice]);
  return splices.length > 0 ? [splices] : [];
}
