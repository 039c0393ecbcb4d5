import {
  brief,
  GAP,
  joinedTextsIn,
  type Limits,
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
    const joined = joinedTextsIn(tree, path).filter(({ at }) => limits.hold(path, at) && !isTaken(at));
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
      if (split && !told.has(at.start) && told.add(at.start))
        warn(
          at,
          "split-occurrence",
          `Jinja puts ${brief(split[0])} together here from several parts, so it was not replaced. Edit the parts by hand`,
        );
    }
  }
}
