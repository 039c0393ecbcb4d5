import { memoized } from "../base/maps.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { compareViews } from "./compare-views.ts";
import { Expectation } from "./expectation.ts";
import type { Effect } from "./operation.ts";
import { OffsetMap, type Splice } from "./splice.ts";
import { viewPairs } from "./view-pairs.ts";

/**
 * Renders `after` with the arm choices of each view of `before`, and requires the old data plus exactly
 * the effects. Returns the spans of `before` where that fails.
 */
export function dataMismatches(
  before: YamlTemplate,
  after: YamlTemplate,
  splices: readonly Splice[],
  effects: readonly Effect[],
): Span[] {
  const moves = new OffsetMap(splices);
  const expected = memoized((newForksTaken: boolean) => new Expectation(before, effects, newForksTaken));
  const mismatches: Span[] = [];
  for (const pair of viewPairs({ before, after, splices, effects, moves }))
    for (const span of compareViews(before, pair, moves, expected(pair.newForksTaken))) mismatches.push(span);
  return mismatches;
}
