import { YamlTemplate } from "../document/template.ts";
import type { Branch, Span } from "../jinja/ast.ts";
import { firstIndex, SourceError } from "../jinja/source.ts";
import { walkNodes } from "../jinja/walk.ts";
import { joined } from "./emptied-blocks.ts";
import { foldBranch } from "./jinja.ts";
import type { Attempt, Placement } from "./operation.ts";
import { applySplices, OffsetMap, type Splice, sorted } from "./splice.ts";

/**
 * Folds `if`s in text that need not be YAML. It leaves out each whose going would change a printed byte,
 * as when a `{%-` after it would reach whitespace that it used to shield.
 */
export function foldExactly(
  file: YamlTemplate,
  folds: ReadonlyMap<Branch, readonly (boolean | undefined)[]>,
): Map<Branch, Placement> {
  const attempts = new Map<Branch, Attempt>();
  for (const [branch, outcomes] of folds) {
    for (const attempt of foldBranch(file, branch, outcomes, true).attempts)
      attempts.set(branch, { ...attempt, proof: "tags" });
  }
  // A fold that keeps several arms keeps their whitespace control too.
  const erasures = ({ splices, effects }: Attempt): readonly Splice[] =>
    effects.some((effect) => effect.kind === "fold" && effect.kept.length === 1) ? splices : [];
  for (let size = -1; size !== attempts.size; ) {
    size = attempts.size;
    const altered = sorted(harmful(file, joined([...attempts.values()].flatMap(erasures))));
    const isAtFault = ({ start, end }: Span): boolean =>
      (altered[firstIndex(altered, (span) => span.end >= start)]?.start ?? Infinity) <= end;
    for (const [branch, attempt] of attempts) if (erasures(attempt).some(isAtFault)) attempts.delete(branch);
  }
  return new Map(
    [...attempts].map(([branch, attempt]) => [branch, { kind: "placement", attempts: [attempt] }]),
  );
}

/** Those of `erased` whose going alters what the rest of the file prints. */
function harmful(file: YamlTemplate, erased: readonly Span[]): Span[] {
  const splices = erased.map((span) => ({ ...span, text: "" }));
  const whole = [{ start: 0, end: file.source.length }];
  try {
    const after = new YamlTemplate(file.path, applySplices(file.source, splices), file.templating);
    const [was, is] = [stretches(file, new OffsetMap(splices)), stretches(after, new OffsetMap([]))];
    if (was.length !== is.length) return whole;
    return was.flatMap((stretch, index) => {
      const text = is[index]?.text ?? "";
      if (text === stretch.text) return [];
      // Tags trim only at the two ends of a stretch, so the erasure nearest that end is at fault.
      const inside = (offset: number): number => firstIndex(erased, ({ start }) => start >= offset);
      const keepsEnd = stretch.text.endsWith(text) || text.endsWith(stretch.text);
      const erasures = erased.slice(inside(stretch.start), inside(stretch.end));
      return [erasures.at(keepsEnd ? 0 : -1) ?? { start: 0, end: file.source.length }];
    });
  } catch (error) {
    if (error instanceof SourceError) return whole;
    throw error;
  }
}

/** What is printed between each tag and the next, without all that `erasing` removes. */
function stretches({ template, source }: YamlTemplate, erasing: OffsetMap): Splice[] {
  const tags = template.tags.filter(({ start }) => !erasing.isReplaced(start));
  const texts = [...tags, undefined].map(() => "");
  // Salt prints a file's last line break even where a tag trims it.
  const end = source.length - (/\r?\n$/.exec(source.slice(-2))?.[0].length ?? 0);
  walkNodes(template.body, (node) => {
    if (node.type !== "Text" || erasing.isReplaced(node.printed.start)) return;
    const index = firstIndex(tags, ({ start }) => start > node.start);
    texts[index] += source.slice(node.printed.start, Math.min(node.printed.end, end));
  });
  texts[tags.length] += source.slice(end);
  return texts.map((text, index) => ({
    start: tags[index - 1]?.end ?? 0,
    end: tags[index]?.start ?? source.length,
    text,
  }));
}
