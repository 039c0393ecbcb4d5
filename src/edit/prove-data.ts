import type { Chunk } from "../document/chunks.ts";
import type { Body, Fork } from "../document/context.ts";
import { loopJoins } from "../document/loop-joins.ts";
import { type Rendering, render, type Section } from "../document/section.ts";
import type { YamlTemplate } from "../document/template.ts";
import { View } from "../document/view.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, spanAt } from "../jinja/source.ts";
import { type Data, findDifferences } from "./data.ts";
import { Expectation } from "./expectation.ts";
import type { Effect } from "./operation.ts";
import { OffsetMap, type Splice } from "./splice.ts";

/**
 * Renders `after` with the arm choices of each view of `before`, and requires the old data plus exactly
 * the effects. Returns the spans of `before` where that fails.
 */
export function dataMismatches(
  before: YamlTemplate,
  after: YamlTemplate,
  splices: readonly Splice[],
  effects: readonly Effect[],
): Span[] {
  const moves = new OffsetMap(splices);
  const folds = new Map(
    effects.flatMap((effect) => (effect.kind === "fold" ? [[effect.span.start, effect.kept]] : [])),
  );
  const writesForks = [...after.outline.forks.keys()].some(({ start }) => moves.isWritten(start));
  const touched = new Map<Body, Set<Section>>();
  for (const { start } of splices) {
    const sections = touched.get(before.bodyAt(start)) ?? new Set();
    touched.set(before.bodyAt(start), sections);
    const section = before.sectionAt(start);
    if (section) sections.add(section);
  }

  const isEdited = ({ start, end }: Span): boolean =>
    !moves.isReplaced(start) &&
    (splices[firstIndex(splices, (splice) => splice.start > start)]?.start ?? Infinity) < end;

  const mismatches: Span[] = [];
  for (const newForksTaken of writesForks ? [true, false] : [true]) {
    const expectation = new Expectation(before, effects, newForksTaken);
    for (const [body, sections] of touched) {
      const newBody = body.scope ? after.bodyAt(moves.forward(body.start - 1) + 1) : after.main;
      const spans = [...sections];
      const isTouched = (offset: number): boolean => spanAt(spans, offset) !== undefined;
      const local = spans
        .filter(({ start }) => folds.size === 0 || !moves.isReplaced(start))
        .flatMap((section) => [...section.content.combinations, ...section.endings]);
      const counterpart = ({ window, choices }: View, isLocal: boolean): readonly Chunk[] => {
        const choose = ({ branch, arms }: Fork): number => {
          if (moves.isWritten(branch.start)) return newForksTaken ? 0 : arms.length - 1;
          const offset = moves.backward(branch.start);
          const choice = choices.get(offset) ?? 0;
          return Math.max(0, folds.get(offset)?.indexOf(choice) ?? Math.min(choice, arms.length - 1));
        };
        const [start, end, repeated] = [window.start, window.end, window.repeated ?? -1].map((offset) =>
          moves.forward(offset),
        ) as [number, number, number];
        return render(
          new View(
            after,
            newBody,
            choose,
            isLocal ? { start, end, repeated, column: window.column } : undefined,
          ),
        ).chunks;
      };
      for (const [index, rendering] of [...local, ...before.layoutOf(body).renderings].entries()) {
        const old = folds.size > 0 ? withFolds(before, rendering, folds) : rendering;
        const chunks = counterpart(old.view, index < local.length);
        for (const span of compare(before, old.chunks, chunks, moves, expectation, isTouched))
          mismatches.push(span);
      }
      for (const section of folds.size > 0 || writesForks ? [] : spans) {
        for (const { view, chunks } of loopJoins(before, section, isEdited)) {
          compareWhole(before, chunks, counterpart(view, true), expectation, section, mismatches);
        }
      }
    }
  }
  return mismatches;
}

/** The same view, but with an arm that can be taken wherever it took one that cannot. */
function withFolds(
  file: YamlTemplate,
  { view }: Rendering,
  folds: ReadonlyMap<number, readonly number[]>,
): Rendering {
  const choose = ({ branch }: Fork): number => {
    const choice = view.choices.get(branch.start) ?? 0;
    const kept = folds.get(branch.start);
    return !kept || kept.includes(choice) ? choice : (kept[0] ?? 0);
  };
  return render(new View(file, view.body, choose, view.window));
}

const headOffset = ({ view, head }: Chunk): number => (head < 0 ? view.window.start : view.sourceStart(head));
const textOf = ({ view, from, to }: Chunk): string => view.text.slice(from, to);

/** Chunks with equal text need no parsing. Each run of the others is compared as data. */
function compare(
  file: YamlTemplate,
  oldChunks: readonly Chunk[],
  newChunks: readonly Chunk[],
  moves: OffsetMap,
  expectation: Expectation,
  isTouched: (offset: number) => boolean,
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
    const root = isSame && !isTouched(start) ? undefined : file.parse(chunk).root;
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
  oldChunks: readonly Chunk[],
  newChunks: readonly Chunk[],
  expectation: Expectation,
  around: Span,
  mismatches: Span[],
): void {
  const expected: Data[] = [];
  for (const chunk of oldChunks) {
    const { root } = file.parse(chunk);
    if (!root || root.scalar) return;
    for (const data of expectation.of(root, chunk)) expected.push(data);
  }
  const roots = newChunks.map((chunk) => file.parse(chunk).root);
  if (roots.some((root) => !root || root.scalar)) mismatches.push(around);
  else
    findDifferences(
      expected,
      roots.flatMap((root) => root?.children ?? []),
      around,
      mismatches,
    );
}
