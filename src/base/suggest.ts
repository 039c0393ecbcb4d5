/** "Did you mean x?" if one of `known` is a slip away from `typed`, or else `otherwise`. */
export function suggestion(typed: string, known: readonly string[], otherwise: string): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const wanted = plain(typed);
  let limit = Math.min(3, Math.max(1, Math.floor(wanted.length / 3)));
  let best: string | undefined;
  for (const name of known) {
    if (Math.abs(plain(name).length - wanted.length) > limit) continue;
    const slips = distance(wanted, plain(name));
    if (slips <= limit) [best, limit] = [name, slips - 1];
  }
  return best === undefined ? otherwise : `Did you mean ${best}?`;
}

/** How many letters must be added, dropped, changed or swapped to turn one word into the other. */
function distance(a: string, b: string): number {
  const rows: number[][] = [];
  const cost = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = cost(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      const swapped = isSwap ? cost(i - 2, j - 2) + 1 : changed;
      row.push(Math.min(cost(i - 1, j) + 1, cost(i, j - 1) + 1, changed, swapped));
    }
  }
  return cost(a.length, b.length);
}
