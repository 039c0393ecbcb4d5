// Adds and removes the pairs of a Jinja mapping, in the layout of those that it has.
import type { YamlTemplate } from "../document/template.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import { joined } from "./emptied-blocks.ts";
import { fitted, isLineStart, skipSpacesBack } from "./lines.ts";
import { insertAt, type Placement } from "./operation.ts";
import type { Splice } from "./splice.ts";

export type Dict = Extract<Expression, { type: "Dict" }>;

const spansOf = ({ pairs }: Dict): Span[] =>
  pairs.map(({ key, value }) => ({ start: key.start, end: value.end }));

/** Splices that are proved to leave the mapping with exactly `pairs`. */
function withPairs({ start, end }: Dict, pairs: readonly string[], splices: readonly Splice[]): Placement {
  const effects = [{ kind: "expression", span: { start, end }, code: `{${pairs.join(", ")}}` }] as const;
  return { kind: "placement", attempts: [{ proof: "tags", splices, effects }] };
}

export function addPair(file: YamlTemplate, dict: Dict, pair: string): Placement {
  const { source } = file;
  const spans = spansOf(dict);
  const pairs = [...spans.map((span) => file.textOf(span)), pair];
  const last = spans.at(-1);
  if (!last) return withPairs(dict, pairs, [insertAt(dict.start + 1, pair)]);
  const margin = skipSpacesBack(source, last.start);
  const gap = isLineStart(source, margin)
    ? fitted("\n", 0, source, last.end) + source.slice(margin, last.start)
    : " ";
  return withPairs(dict, pairs, [insertAt(last.end, `,${gap}${pair}`)]);
}

/** `starts` has the offsets of the keys that go. */
export function removePairs(file: YamlTemplate, dict: Dict, starts: ReadonlySet<number>): Placement {
  const spans = spansOf(dict);
  const stays = ({ start }: Span): boolean => !starts.has(start);
  const lastStaying = spans.findLastIndex(stays);
  const cuts = spans.flatMap((span, index) => {
    if (stays(span)) return [];
    if (lastStaying < 0) return { start: dict.start + 1, end: dict.end - 1 };
    return index < lastStaying
      ? { start: span.start, end: spans[index + 1]?.start ?? span.end }
      : { start: spans[index - 1]?.end ?? span.start, end: span.end };
  });
  return withPairs(
    dict,
    spans.filter(stays).map((span) => file.textOf(span)),
    joined(cuts).map(({ start, end }) => ({ start, end, text: "" })),
  );
}
