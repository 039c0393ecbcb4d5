import { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, SourceError } from "../jinja/source.ts";
import type { Attempt } from "./operation.ts";
import { dataMismatches } from "./prove-data.ts";
import { tagMismatches } from "./prove-tags.ts";
import { textMismatches } from "./prove-text.ts";
import { applySplices, OffsetMap, type Splice, sorted } from "./splice.ts";

/** Proves attempts together. Returns, for each place where the proof fails, the attempts that may be at fault. */
export function findFailingEdits<T extends Attempt>(file: YamlTemplate, attempts: readonly T[]): T[][] {
  const provable = attempts.filter(({ proof }) => proof !== "syntax");
  const structural = provable.filter(({ proof }) => proof === "data");
  let latest: { subset: readonly T[]; after: YamlTemplate } | undefined;
  const check = (subset: readonly T[], mismatchesOf: typeof dataMismatches): T[][] => {
    if (subset.length === 0) return [];
    const splices = sorted(subset.flatMap((attempt) => attempt.splices));
    try {
      if (
        latest?.subset.length !== subset.length ||
        latest.subset.some((each, index) => each !== subset[index])
      ) {
        latest = {
          subset,
          after: new YamlTemplate(file.path, applySplices(file.source, splices), file.templating, file),
        };
      }
      const effects = subset.flatMap((attempt) => attempt.effects);
      return blame(subset, mismatchesOf(file, latest.after, splices, effects));
    } catch (error) {
      if (error instanceof SourceError) return [[...subset]];
      throw error;
    }
  };
  for (const [subset, mismatchesOf] of [
    [
      provable.length < attempts.length || attempts.some(({ keepsYaml }) => keepsYaml) ? attempts : [],
      syntaxMismatches,
    ],
    [provable, tagMismatches],
    [provable.filter(({ proof }) => proof === "text"), textMismatches],
    [structural, dataMismatches],
  ] as const) {
    const suspects = check(subset, mismatchesOf);
    if (suspects.length > 0) return suspects;
  }
  return [];
}

/** All that can be asked of raw text: it leaves no more invalid Jinja or YAML than there was. */
function syntaxMismatches(before: YamlTemplate, after: YamlTemplate, splices: readonly Splice[]): Span[] {
  if (after.template.legacyIntegers.length > before.template.legacyIntegers.length)
    return [{ start: 0, end: before.source.length }];
  const moves = new OffsetMap(splices);
  const invalid = after
    .unseen()
    .map(({ start, end }) => ({ start: moves.backward(start), end: moves.backward(end) }));
  return invalid.filter(({ start }) => !before.sectionAt(start)?.content.unseen.length);
}

/** The attempts that write inside each span or, where none does, just before and just after it. */
function blame<T extends Attempt>(attempts: readonly T[], mismatches: readonly Span[]): T[][] {
  if (mismatches.length === 0) return [];
  const writes = sorted(
    attempts.flatMap((attempt) => attempt.splices.map(({ start, end }) => ({ start, end, attempt }))),
  );
  const groups = new Map<string, T[]>();
  for (const { start, end } of mismatches) {
    const from = firstIndex(writes, (write) => write.end >= start);
    const to = firstIndex(writes, (write) => write.start > end);
    const near = from < to ? writes.slice(from, to) : writes.slice(Math.max(0, from - 1), from + 1);
    groups.set(`${from} ${to}`, [...new Set(near.map(({ attempt }) => attempt))]);
  }
  return [...groups.values()];
}
