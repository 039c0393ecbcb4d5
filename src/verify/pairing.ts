import { addTo } from "../base/maps.ts";
import { firstIndex } from "../jinja/source.ts";

/** The keys under which an item from before and one from after are the same item. */
type Pass<T> = readonly [before: (item: T) => unknown, after: (item: T) => unknown];

/** Maps items from before to those after. Each pass takes what the earlier ones left. */
export function pairUp<T>(before: readonly T[], after: readonly T[], passes: readonly Pass<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(after.toReversed());
  for (const [oldKey, newKey] of passes) {
    const candidates = new Map<string, T[]>();
    for (const item of free) addTo(candidates, JSON.stringify(newKey(item)), item);
    for (const item of before) {
      const match = pairs.has(item) ? undefined : candidates.get(JSON.stringify(oldKey(item)))?.pop();
      if (match === undefined) continue;
      pairs.set(item, match);
      free.delete(match);
    }
  }
  return pairs;
}

/** The places of the fewest numbers without which the rest would ascend. */
export function outOfOrder(numbers: readonly number[]): number[] {
  type Run = { readonly index: number; readonly last: number; readonly previous: Run | undefined };
  const runs: Run[] = [];
  for (const [index, last] of numbers.entries()) {
    const length = firstIndex(runs, (run) => run.last > last);
    runs[length] = { index, last, previous: runs[length - 1] };
  }
  const moved = new Set(numbers.keys());
  for (let run = runs.at(-1); run; run = run.previous) moved.delete(run.index);
  return [...moved];
}
