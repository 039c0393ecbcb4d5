import { checkLimits, type LimitValues } from "../bulk/limits.ts";
import { compilePattern, visitMatches } from "../bulk/matches.ts";
import { locator } from "../jinja/source.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { defineTransform } from "../transform/transform.ts";
import { planRun } from "./planner.ts";
import type { SurveySettings } from "./survey.ts";

export interface FoundMatch {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** Just after its last character. */
  readonly endLine: number;
  readonly endColumn: number;
  readonly text: string;
  readonly captures: Readonly<Record<string, string>>;
}

/** Where a pattern matches, and diagnostics for what could hide more. `captures` are as `X=REGEX`. */
export async function searchTree(
  settings: SurveySettings,
  typed: string,
  captures: readonly string[],
  limits: LimitValues,
): Promise<{ matches: FoundMatch[]; diagnostics: readonly Diagnostic[]; scanned: number }> {
  const pattern = compilePattern(typed, captures, "the pattern");
  checkLimits(limits);
  const matches: FoundMatch[] = [];
  const transform = defineTransform({
    name: "search",
    summary: "Find a pattern",
    plan(_, context) {
      visitMatches({ ...context, options: limits }, pattern, ({ path, source }, found) => {
        const locate = locator(source);
        for (const { start, end, text, captures } of found) {
          const { line: endLine, column: endColumn } = locate(end);
          matches.push({ path, ...locate(start), endLine, endColumn, text, captures });
        }
      });
    },
  });
  const { diagnostics, scanned } = await planRun({ ...settings, steps: [{ transform }] });
  return { matches, diagnostics, scanned };
}
