import type { Chunk } from "../document/chunks.ts";
import type { YamlNode } from "../document/node.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, spansOver } from "../jinja/source.ts";

/** The source between a hole and the content printed above it. The hole may continue that content. */
interface Gap extends Span {
  readonly glued: boolean;
  /** Whether the hole stands at the top level, where its own indentation says nothing. */
  readonly atTop: boolean;
  /** Whether it stands there after a blank line, as a macro that prints whole states does. */
  readonly setApart: boolean;
}

/** The gap above each hole in the views that show a node. */
export function gapsNear(node: YamlNode): Gap[] {
  return node.occurrences.flatMap(({ chunk }) =>
    chunk.holes.map((hole) => {
      const start = chunk.view.sourceEnd(contentEndBefore(chunk, hole.start));
      const end = chunk.view.sourceStart(hole.start);
      const { glued } = chunk.view.segmentAt(hole.start);
      const atTop = hole.column <= chunk.column;
      return {
        start,
        end,
        glued,
        atTop,
        setApart: atTop && /\n\s*\n/.test(node.file.source.slice(start, end)),
      };
    }),
  );
}

function contentEndBefore({ view: { text }, head }: Chunk, offset: number): number {
  let end = offset;
  while (end > head) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const line = text.slice(start, end).trimEnd();
    if (!/^\s*(#|$)/.test(line)) return start + line.length;
    end = start - 1;
  }
  return offset;
}

/** Whether a node ends in a missing value or a block scalar, which text below it would fill. */
export function isOpenEnded(node: YamlNode): boolean {
  const last = node.children.at(-1);
  if (last) return isOpenEnded(last);
  return node.scalars.some(({ style }) => style === "block") || (node.scalars.length === 0 && !node.flow);
}

/** Where the last `|+` scalar in a node ends, if Jinja has a say in how many blank lines follow and join it. */
export function keptLinesStart(node: YamlNode): number | undefined {
  if (!/[|>]\d?\+/.test(node.source)) return undefined;
  const last = node
    .descendants()
    .flatMap(({ scalars }) => scalars)
    .findLast(({ style, source }) => style === "block" && /^[|>]\d?\+/.test(source));
  const limit = node.file.sectionAt(node.start)?.limit ?? node.end;
  const tags = last ? spansOver(node.file.template.tags, { start: last.end, end: limit }) : [];
  return tags.some(({ kind }) => kind === "statement") ? last?.end : undefined;
}

/** Whether the next content after an offset is text that no view shows as valid YAML. */
export function isUnseenNext(parent: YamlNode, offset: number): boolean {
  const next =
    parent.children[firstIndex(parent.children, ({ start }) => start >= offset)]?.start ?? Infinity;
  const unseen = parent.file.sectionAt(parent.start)?.content.unseen ?? [];
  return unseen.some(({ start }) => start >= offset && start < next);
}
