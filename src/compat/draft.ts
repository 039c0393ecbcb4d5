import { Refactoring } from "../refactor/refactoring.ts";
import type { Reference } from "./phrase.ts";
import type { References } from "./references.ts";
import { rewrite, subjectOf, type Wish } from "./rewrite.ts";

/**
 * One change across the whole tree, as it is gathered. Any doubt makes all of it unsafe.
 * @deprecated Give all the edits to one `context.change`, with `unsafe` where there is doubt.
 */
export class Draft extends Refactoring {
  /** Marks references as understood, so that a search for the old name passes over them. */
  settle(references: readonly Reference[]): void {
    for (const { site, target } of references) {
      const { start, end } = subjectOf(site);
      this.cover({ path: target.path, start, end });
    }
  }

  rewrite(references: References, wishes: readonly Wish[], location?: string): ReturnType<typeof rewrite> {
    const rewriting = rewrite(references, wishes, location);
    for (const made of rewriting.edits) this.add(made);
    for (const { start, end } of rewriting.strings)
      this.cover({ path: references.document.path, start, end });
    return rewriting;
  }
}
