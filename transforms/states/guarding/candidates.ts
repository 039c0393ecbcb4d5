import {
  type Edit,
  type Enclosure,
  edit,
  mutationsIn,
  type Place,
  reachesPast,
  type SaltDocument,
  type SaltTree,
  type StateCall,
  withComment,
} from "salt-codemod/internal";
import { Picked, type Piece, type ReasonToSkip, vanishing } from "../pieces.ts";

/** One `if` around several candidates. */
export interface Wrap {
  readonly edit: Edit;
  /** The number of candidates in it. */
  readonly size: number;
}

/** States that one guard would make vanish: a whole ID, or one function of it. It is plain data. */
export interface Candidate extends Place {
  readonly start: number;
  readonly label: string;
  readonly condition: string;
  readonly isWholeId: boolean;
  readonly calls: readonly { readonly path: string; readonly start: number }[];
  readonly edit: Edit;
  /** The wider guards that could take its own one's place, widest first. */
  readonly wraps: readonly Wrap[];
  readonly objections: ReasonToSkip[];
}

/** Groups the calls of one file that need a guard, each with its condition. They share one around their loop, or with their neighbours. */
export function candidatesAmong(
  conditions: ReadonlyMap<StateCall, string>,
  document: SaltDocument,
  tree: SaltTree,
  sharing: "loops" | "neighbours",
): Candidate[] {
  const picked = new Picked(conditions);
  const mutations = conditions.size > 0 ? mutationsIn(tree, document) : [];
  const pieces = picked.pieces(tree.index.arguments.lines).map((piece): Piece => {
    const start = mutations.find((each) => reachesPast(document, each, piece.enclosure))?.tag.start;
    if (start === undefined) return piece;
    const message = "this changes a variable that is read elsewhere, and would be skipped with it";
    return {
      ...piece,
      objections: [...piece.objections, { at: { path: document.path, start }, code: "side-effect", message }],
    };
  });
  const conditionOf = ({ call }: Piece): string => conditions.get(call) as string;
  const guarding = (run: readonly Piece[]): Edit => {
    const [first, last] = [run[0], run.at(-1)] as [Piece, Piece];
    const { start } = sharing === "loops" ? first.enclosure : withComment(document, first.enclosure);
    const made = edit.guard(
      document,
      { start, end: last.enclosure.end },
      first.enclosure.context,
      conditionOf(first),
    );
    return marked(
      made,
      run.flatMap(({ calls }) => calls),
    );
  };

  const loopWraps = new Map<string, Wrap | undefined>();
  const loopWrap = (loop: Enclosure, condition: string): Wrap | undefined => {
    const key = `${loop.start} ${condition}`;
    if (!loopWraps.has(key)) {
      const ids = loop.roots?.map((root) => picked.wholeId(root, condition));
      // An ignore comment must be able to keep one ID of the loop out.
      const isDivided = document.textOf(loop).includes("salt-codemod:");
      const calls =
        ids?.every(Boolean) && !loop.sideEffect && !isDivided ? ids.flatMap((each) => each ?? []) : [];
      const size = new Set(calls.map(({ idNodes }) => idNodes[0])).size;
      loopWraps.set(key, size > 0 ? { edit: marked(loop.guard(condition), calls), size } : undefined);
    }
    return loopWraps.get(key);
  };
  const runWraps = new Map(
    (sharing === "neighbours" ? runsOf(pieces, document) : []).flatMap((run) => {
      const wraps = [{ edit: guarding(run), size: run.length }];
      return run.map((piece) => [piece, wraps] as const);
    }),
  );

  return pieces.map((piece) => {
    const { call, calls, label, isWholeId, enclosure, objections } = piece;
    const condition = conditionOf(piece);
    const loops = sharing === "loops" && isWholeId ? enclosure.loops : [];
    return {
      path: call.path,
      start: call.start,
      label,
      condition,
      isWholeId,
      calls: calls.map(({ path, start }) => ({ path, start })),
      edit: guarding([piece]),
      wraps: runWraps.get(piece) ?? loops.flatMap((loop) => loopWrap(loop, condition) ?? []),
      objections: objections.slice(0, 1),
    };
  });
}

function marked(guard: Edit, calls: readonly StateCall[]): Edit {
  return edit.intending({ ...guard, start: calls[0]?.start ?? 0 }, ...vanishing(calls));
}

/** The rows of pieces that have only comments and blank lines between them. */
function runsOf(pieces: readonly Piece[], { source }: SaltDocument): Piece[][] {
  const runs: Piece[][] = [];
  for (const piece of pieces.filter(({ objections }) => objections.length === 0)) {
    const last = runs.at(-1)?.at(-1);
    const between = source.slice(last?.enclosure.end ?? piece.enclosure.start, piece.enclosure.start);
    const follows =
      last?.enclosure.context === piece.enclosure.context &&
      last.isWholeId === piece.isWholeId &&
      between.replace(/\{#.*?#\}|#(?:(?!\{[{%#])[^\n])*/gs, "").trim() === "";
    if (follows) runs.at(-1)?.push(piece);
    else runs.push([piece]);
  }
  return runs;
}
