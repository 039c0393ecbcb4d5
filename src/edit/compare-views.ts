import type { Chunk } from "../document/chunks.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, spanAt } from "../jinja/source.ts";
import { type Data, findDifferences } from "./data.ts";
import type { Expectation } from "./expectation.ts";
import type { OffsetMap } from "./splice.ts";
import type { ViewPair } from "./view-pairs.ts";

/** The spans of the old `file` where the new view of a pair does not load to the expected data. */
export function compareViews(
  file: YamlTemplate,
  pair: ViewPair,
  moves: OffsetMap,
  expectation: Expectation,
): Span[] {
  return pair.repeated
    ? compareWhole(file, pair, expectation, pair.repeated)
    : compareByOrigin(file, pair, moves, expectation);
}

const headOffset = ({ view, head }: Chunk): number => (head < 0 ? view.window.start : view.sourceStart(head));
const textOf = ({ view, from, to }: Chunk): string => view.text.slice(from, to);

/** Chunks with equal text need no parsing. Each run of the others is compared as data. */
function compareByOrigin(
  file: YamlTemplate,
  { oldChunks, newChunks, touched }: ViewPair,
  moves: OffsetMap,
  expectation: Expectation,
): Span[] {
  const heads = oldChunks.map(headOffset);
  const successors = oldChunks.map((): Chunk[] => []);
  for (const chunk of newChunks) {
    const origin = moves.backward(headOffset(chunk));
    successors[Math.max(0, firstIndex(heads, (head) => head > origin) - 1)]?.push(chunk);
  }

  const mismatches: Span[] = [];
  let run: { start: number; expected: Data[]; actual: Data[] } | undefined;
  const endRun = (end: number): void => {
    if (run) findDifferences(run.expected, run.actual, { start: run.start, end }, mismatches);
    run = undefined;
  };
  for (const [index, chunk] of oldChunks.entries()) {
    const [start = 0, end = chunk.view.window.end] = [heads[index], heads[index + 1]];
    const chunks = successors[index] ?? [];
    const isSame = chunks.length === 1 && textOf(chunks[0] as Chunk) === textOf(chunk);
    const root = isSame && !spanAt(touched, start) ? undefined : file.parse(chunk).root;
    // What did not load before cannot be damaged.
    if (!root || (root.scalar && isSame)) {
      endRun(start);
      continue;
    }
    run ??= { start, expected: [], actual: [] };
    const expected = expectation.of(root, chunk);
    const roots = chunks.map((each) =>
      each.head < 0 || each.column === chunk.column || chunk.head < 0 ? file.parse(each).root : undefined,
    );
    if (roots.some((each) => !each || each.scalar?.text !== root.scalar?.text)) {
      mismatches.push({ start, end });
      continue;
    }
    for (const data of expected) run.expected.push(data);
    for (const each of roots) for (const data of each?.children ?? []) run.actual.push(data);
    if (run.expected.length === run.actual.length && successors[index + 1]?.length !== 0) endRun(end);
  }
  endRun(oldChunks[0]?.view.window.end ?? 0);
  return mismatches;
}

/** For a view that prints some source twice, so that chunks cannot be paired by where they come from. */
function compareWhole(
  file: YamlTemplate,
  { oldChunks, newChunks }: ViewPair,
  expectation: Expectation,
  around: Span,
): Span[] {
  const expected: Data[] = [];
  for (const chunk of oldChunks) {
    const { root } = file.parse(chunk);
    if (!root || root.scalar) return [];
    for (const data of expectation.of(root, chunk)) expected.push(data);
  }
  const roots = newChunks.map((chunk) => file.parse(chunk).root);
  if (roots.some((root) => !root || root.scalar)) return [around];
  const actual = roots.flatMap((root) => root?.children ?? []);
  const mismatches: Span[] = [];
  findDifferences(expected, actual, around, mismatches);
  return mismatches;
}
