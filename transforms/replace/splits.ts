import {
  brief,
  describePlace,
  GAP,
  joinedTextsIn,
  type Limits,
  pieceAt,
  type Site,
  type TransformContext,
} from "salt-codemod/internal";
import type { Finder } from "./finder.ts";

/** Warns of each occurrence that Jinja puts together, so that no one place has it. `isTaken` where a match took the Jinja in. */
export function warnOfSplits(
  { tree, isTarget, warn }: TransformContext<unknown>,
  finder: Finder,
  limits: Limits,
  isTaken: (at: Site) => boolean,
): void {
  for (const path of tree.paths.filter((each) => isTarget(each) && limits.reach(each))) {
    const joined = joinedTextsIn(tree, path).filter(({ at }) => limits.meet(path, at) && !isTaken(at));
    if (joined.length === 0) continue;
    finder.where = path;
    finder.prepare(joined.map(({ text }) => text.text));
    const told = new Set<number>();
    for (const { at, text } of joined) {
      let end = 0;
      const seams = text.pieces.map((piece) => (end += piece.text.length));
      const split = finder
        .matchesIn(text.text)
        .find(
          ({ index, 0: found }) =>
            !found.includes(GAP) && seams.some((seam) => index < seam && seam < index + found.length),
        );
      const outside =
        limits.exist &&
        finder
          .matchesIn(text.text)
          .flatMap(({ index }) => pieceAt(text, index)?.literal ?? [])
          .find((literal) => !limits.hold(literal.path, literal));
      if (outside && !told.has(at.start) && told.add(at.start))
        warn(
          at,
          "set-elsewhere",
          `the text comes here from ${describePlace(tree, outside)}, which is outside the limits and was left alone`,
        );
      if (split && !told.has(at.start) && told.add(at.start))
        warn(
          at,
          "split-occurrence",
          `Jinja puts ${brief(split[0])} together here from several parts, so it was not replaced. Edit the parts by hand`,
        );
    }
  }
}
