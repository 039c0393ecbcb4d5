import type { Chunk } from "../document/chunks.ts";
import type { Body, Fork } from "../document/context.ts";
import { loopJoins } from "../document/loop-joins.ts";
import { type Rendering, render, type Section } from "../document/section.ts";
import type { YamlTemplate } from "../document/template.ts";
import { View } from "../document/view.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex } from "../jinja/source.ts";
import type { Effect } from "./operation.ts";
import type { OffsetMap, Splice } from "./splice.ts";

interface EditedFile {
  readonly before: YamlTemplate;
  readonly after: YamlTemplate;
  readonly splices: readonly Splice[];
  readonly effects: readonly Effect[];
  readonly moves: OffsetMap;
}

/** What a file prints before and after its edits, under the same arms. */
export interface ViewPair {
  readonly oldChunks: readonly Chunk[];
  readonly newChunks: readonly Chunk[];
  /** Whether each `if` that the edits write takes its first arm, and not its last. */
  readonly newForksTaken: boolean;
  /** The sections of the body that a splice starts in. */
  readonly touched: readonly Span[];
  /** For a view of two turns of a loop, the section that it shows. */
  readonly repeated?: Span;
}

/** The arms that stay of each folded `if`, by its start. */
type Folds = ReadonlyMap<number, readonly number[]>;

/** Every pair of views that a proof of the data compares. */
export function* viewPairs(file: EditedFile): Generator<ViewPair> {
  const { before, after, splices, effects, moves } = file;
  const folds: Folds = new Map(
    effects.flatMap((effect) => (effect.kind === "fold" ? [[effect.span.start, effect.kept]] : [])),
  );
  const writesForks = [...after.outline.forks.keys()].some(({ start }) => moves.isWritten(start));
  const isEdited = ({ start, end }: Span): boolean =>
    !moves.isReplaced(start) &&
    (splices[firstIndex(splices, (splice) => splice.start > start)]?.start ?? Infinity) < end;
  const bodies = touchedSections(before, splices);

  for (const newForksTaken of writesForks ? [true, false] : [true]) {
    for (const [body, sections] of bodies) {
      const touched = [...sections];
      const newBody = body.scope ? after.bodyAt(moves.forward(body.start - 1) + 1) : after.main;
      const pairOf = ({ view, chunks }: Rendering, window?: View["window"]): ViewPair => {
        const choose = sameArms(view, moves, folds, newForksTaken);
        const newChunks = render(new View(after, newBody, choose, window && moved(window, moves))).chunks;
        return { oldChunks: chunks, newChunks, newForksTaken, touched };
      };

      // How the arms combine inside each edited state.
      for (const section of touched) {
        if (folds.size > 0 && moves.isReplaced(section.start)) continue;
        for (const rendering of [...section.content.combinations, ...section.endings]) {
          const old = withFolds(before, rendering, folds);
          yield pairOf(old, old.view.window);
        }
      }
      // The whole body, with every arm once.
      for (const rendering of before.layoutOf(body).renderings)
        yield pairOf(withFolds(before, rendering, folds));
      if (folds.size > 0 || writesForks) continue;
      // Where one turn of a loop runs into the next.
      for (const section of touched)
        for (const turns of loopJoins(before, section, isEdited))
          yield { ...pairOf(turns, turns.view.window), repeated: section };
    }
  }
}

function touchedSections(file: YamlTemplate, splices: readonly Splice[]): Map<Body, Set<Section>> {
  const touched = new Map<Body, Set<Section>>();
  for (const { start } of splices) {
    const sections = touched.get(file.bodyAt(start)) ?? new Set();
    touched.set(file.bodyAt(start), sections);
    const section = file.sectionAt(start);
    if (section) sections.add(section);
  }
  return touched;
}

/** Picks, for each block of the edited file, the arm that a view of the old file took. */
function sameArms({ choices }: View, moves: OffsetMap, folds: Folds, newForksTaken: boolean) {
  return ({ branch, arms }: Fork): number => {
    if (moves.isWritten(branch.start)) return newForksTaken ? 0 : arms.length - 1;
    const offset = moves.backward(branch.start);
    const choice = choices.get(offset) ?? 0;
    return Math.max(0, folds.get(offset)?.indexOf(choice) ?? Math.min(choice, arms.length - 1));
  };
}

function moved({ start, end, repeated = -1, column }: View["window"], moves: OffsetMap): View["window"] {
  return { start: moves.forward(start), end: moves.forward(end), repeated: moves.forward(repeated), column };
}

/** The same view, but with an arm that can be taken wherever it took one that cannot. */
function withFolds(file: YamlTemplate, rendering: Rendering, folds: Folds): Rendering {
  if (folds.size === 0) return rendering;
  const { view } = rendering;
  const choose = ({ branch }: Fork): number => {
    const choice = view.choices.get(branch.start) ?? 0;
    const kept = folds.get(branch.start);
    return !kept || kept.includes(choice) ? choice : (kept[0] ?? 0);
  };
  return render(new View(file, view.body, choose, view.window));
}
