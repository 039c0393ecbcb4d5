// Takes variables, macros and imports out of a file.
import type { YamlTemplate } from "../document/template.ts";
import { eraseNodes } from "../edit/erase.ts";
import type { Operation, Placement } from "../edit/operation.ts";
import { printedText } from "../edit/prove-text.ts";
import { applySplices, type Splice, sorted } from "../edit/splice.ts";
import type { ImportBinding, TemplateNode } from "../jinja/ast.ts";
import { parseTemplate } from "../jinja/parse.ts";
import { tagsOf } from "../jinja/walk.ts";

/** Takes some names, but not all, out of the list of a `from`. */
export function withoutNames(
  file: YamlTemplate,
  node: TemplateNode,
  names: readonly string[],
): Operation | undefined {
  if (node.type !== "Import") return undefined;
  const { bindings } = node;
  const { source } = file;
  const endOf = ({ local, localStart }: ImportBinding): number => localStart + local.length;
  const kept = bindings.filter(({ local }) => !names.includes(local));
  // Each name that stays keeps the comma and the spacing after it, but for the last.
  const list = kept.map((each) =>
    source.slice(
      each.start,
      each === kept.at(-1) ? endOf(each) : bindings[bindings.indexOf(each) + 1]?.start,
    ),
  );
  const [first, last] = [bindings[0], bindings.at(-1)] as [ImportBinding, ImportBinding];
  const text = source.slice(node.start, first.start) + list.join("") + source.slice(endOf(last), node.end);
  const splices = [{ start: node.start, end: node.end, text }];
  return { kind: "placement", attempts: [{ proof: "tags", splices, effects: [] }] };
}

/**
 * As `eraseNodes`, where every byte that the file prints counts, and the removals in `earlier` are made too.
 * Absent if whitespace control leaves no such way.
 */
export function eraseExactly(
  file: YamlTemplate,
  nodes: readonly TemplateNode[],
  earlier: readonly Splice[],
): Placement | undefined {
  const printed = (splices: readonly Splice[]): string =>
    printedText(parseTemplate(applySplices(file.source, sorted(splices)), file.templating || {}));
  // A tag that prints nothing stands in for each node, with the same whitespace control on its outer sides.
  const inert = nodes.flatMap((node) => {
    const tags = tagsOf(node);
    const text = `{%${tags[0]?.open} do 0 ${tags.at(-1)?.close}%}`;
    return tags.length > 0 ? { start: node.start, end: node.end, text } : [];
  });
  const wanted = printed([...earlier, ...inert]);
  const free = earlier.at(-1)?.end ?? 0;
  const attempt = eraseNodes(file, nodes, false).attempts.find(
    ({ splices }) =>
      splices.every(({ start }) => start >= free) && printed([...earlier, ...splices]) === wanted,
  );
  return attempt && { kind: "placement", attempts: [attempt] };
}
