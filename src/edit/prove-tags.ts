import type { YamlTemplate } from "../document/template.ts";
import type { Expression, Span, Tag } from "../jinja/ast.ts";
import { parseExpression } from "../jinja/parse.ts";
import { shapeOf } from "../jinja/shape.ts";
import { firstEndingAfter, SourceError, spanAt } from "../jinja/source.ts";
import { walkExpression } from "../jinja/walk.ts";
import type { Effect } from "./operation.ts";
import { OffsetMap, type Splice } from "./splice.ts";

/**
 * Requires that each tag which was not removed is still a tag, and parses to its old tree plus exactly
 * the effects, and that no old text has become a tag. Returns the spans of `before` where that fails.
 */
export function tagMismatches(
  before: YamlTemplate,
  after: YamlTemplate,
  splices: readonly Splice[],
  effects: readonly Effect[],
): Span[] {
  const moves = new OffsetMap(splices);
  const substitutes = new Map(
    effects.flatMap((effect) =>
      effect.kind === "expression" ? [[`${effect.span.start}-${effect.span.end}`, effect.code]] : [],
    ),
  );
  const folds = effects.flatMap((effect) => (effect.kind === "fold" ? [effect.span] : []));
  const trimmed = new Set(effects.flatMap((effect) => (effect.kind === "trim" ? effect.tag : [])));
  const renamed = new Set(
    effects.flatMap((effect) =>
      effect.kind === "name" ? spanAt(before.template.tags, effect.span.start) : [],
    ),
  );
  const substitute = ({ start, end }: Expression): Expression | undefined => {
    const code = substitutes.get(`${start}-${end}`);
    return code === undefined ? undefined : parseExpression(code);
  };
  const isSame = (old: Tag, now: Tag): boolean => {
    if (folds.some(({ start, end }) => start <= old.start && old.end <= end)) return true;
    if (renamed.has(old)) return skeletonOf(old) === skeletonOf(now);
    try {
      const was = describe(old, before.source, substitute);
      return (trimmed.has(old.start) ? was.replace("{%", "{%-") : was) === describe(now, after.source);
    } catch (error) {
      if (error instanceof SourceError) return false;
      throw error;
    }
  };

  const newTags = new Map(
    after.template.tags
      .filter(({ start }) => !moves.isWritten(start))
      .map((tag) => [moves.backward(tag.start), tag]),
  );
  const mismatches: Span[] = [];
  for (const old of before.template.tags) {
    const now = newTags.get(old.start);
    newTags.delete(old.start);
    const isSpliced = (splices[firstEndingAfter(splices, old.start)]?.start ?? Infinity) < old.end;
    if (now ? isSpliced && !isSame(old, now) : !moves.isReplaced(old.start)) mismatches.push(old);
  }
  for (const start of newTags.keys()) mismatches.push({ start, end: start + 2 });
  return mismatches;
}

/** The trees of a tag without their names. It shows a new name that Jinja takes for a constant or an operator. */
function skeletonOf({ name, expressions }: Tag): string {
  const types = [name];
  for (const root of expressions) walkExpression(root, ({ type }) => void types.push(type));
  return types.join();
}

/** A tag without its spacing: the words between its expressions, and the tree of each. */
function describe(
  tag: Tag,
  source: string,
  substitute?: (expression: Expression) => Expression | undefined,
): string {
  let description = "";
  let at = tag.start;
  for (const expression of tag.expressions) {
    description += `${source.slice(at, expression.start).replace(/\s/g, "")} ${shapeOf(expression, substitute)} `;
    at = expression.end;
  }
  return description + source.slice(at, tag.end).replace(/\s/g, "");
}
