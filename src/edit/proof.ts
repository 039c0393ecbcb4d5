import { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { firstIndex, SourceError } from "../jinja/source.ts";
import type { Attempt } from "./operation.ts";
import { dataMismatches } from "./prove-data.ts";
import { tagMismatches } from "./prove-tags.ts";
import { applySplices, sorted } from "./splice.ts";

/** Proves attempts together. Returns, for each place where the proof fails, the attempts that may be at fault. */
export function findFailingEdits<T extends Attempt>(file: YamlTemplate, attempts: readonly T[]): T[][] {
  const provable = attempts.filter(({ proof }) => proof !== "syntax");
  const structural = provable.filter(({ proof }) => proof === "data");
  let latest: { count: number; after: YamlTemplate } | undefined;
  const check = (subset: readonly T[], mismatchesOf: typeof dataMismatches): T[][] => {
    if (subset.length === 0) return [];
    const splices = sorted(subset.flatMap((attempt) => attempt.splices));
    try {
      if (latest?.count !== subset.length) {
        latest = {
          count: subset.length,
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
    [provable.length < attempts.length ? attempts : [], syntaxMismatches],
    [provable, tagMismatches],
    [structural, dataMismatches],
  ] as const) {
    const suspects = check(subset, mismatchesOf);
    if (suspects.length > 0) return suspects;
  }
  return [];
}

/** All that can be asked of raw text: it leaves no more invalid Jinja or YAML than there was. */
function syntaxMismatches(before: YamlTemplate, after: YamlTemplate): Span[] {
  const isWorse =
    after.template.legacyIntegers.length > before.template.legacyIntegers.length ||
    (before.unseen().length === 0 && after.unseen().length > 0);
  return isWorse ? [{ start: 0, end: before.source.length }] : [];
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
