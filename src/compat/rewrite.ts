import type { Expression, Span } from "../jinja/ast.ts";
import { patternOf } from "../model/values/text.ts";
import { rewriteReferences } from "../refactor/rewrite.ts";
import type { Edit } from "../salt/edit.ts";
import { GAP } from "../salt/globs.ts";
import type { Pattern } from "../salt/intent.ts";
import type { Reference, Site } from "./phrase.ts";
import type { References, Variable } from "./references.ts";

/**
 * A reference, and what each value that it may have is to become.
 * @deprecated Use `edit.replaceText` or `edit.replaceExpression`.
 */
export interface Wish {
  readonly reference: Reference;
  become(value: Pattern): Pattern;
}

interface Rewriting {
  readonly edits: readonly Edit[];
  /** The Jinja strings that the edits replace. */
  readonly strings: readonly Span[];
  readonly failed: readonly Reference[];
  /** Other uses of variables, to which the file's new location gives other values. */
  readonly drifting: readonly Variable[];
}

/** @deprecated Use the place of a `Use`. */
export const subjectOf = (site: Site): Extract<Site, { scalar: unknown }>["scalar"] | Expression =>
  "scalar" in site ? site.scalar : site.expression;

/**
 * Makes references say what is wished, once their file is at `location`.
 * @deprecated Use `edit.replaceText` or `edit.replaceExpression`.
 */
export function rewrite(
  references: References,
  wishes: readonly Wish[],
  location = references.location,
): Rewriting {
  const { document, tree, values } = references;
  const moved = references.valuesAt(location);
  const rewrites = wishes.flatMap(({ reference, become }) => {
    const { texts } = values.nameOf(subjectOf(reference.site));
    const at = moved.nameOf(subjectOf(reference.site));
    return at.texts.map((name, index) => ({
      at,
      name,
      whole: name,
      offset: 0,
      newValue: become(patternOf(texts[index] ?? name)).join(GAP),
    }));
  });
  const { edits, replaced, failed } = rewriteReferences(tree, rewrites);
  const intended = [...wishes.map(({ reference }) => subjectOf(reference.site)), ...replaced];
  const isIntended = (use: Span): boolean =>
    intended.some(({ start, end }) => start <= use.start && use.end <= end);
  const from = references.location;
  return {
    edits,
    strings: replaced.filter(
      ({ path, start }) => path === document.path && /["']/.test(document.source.charAt(start)),
    ),
    failed: wishes.flatMap(({ reference }) =>
      failed.some(({ start }) => start === reference.target.start) ? reference : [],
    ),
    drifting:
      from === undefined || location === undefined
        ? []
        : references.drift(from, location).filter((use) => !isIntended(use)),
  };
}
