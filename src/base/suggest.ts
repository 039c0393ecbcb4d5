/** "Did you mean x?" if one of `known` is a slip away from `typed`, or else `otherwise`. */
export function suggestion(typed: string, known: readonly string[], otherwise: string): string {
  const [best] = nearestNames(typed, known);
  return best === undefined ? otherwise : `Did you mean ${best}?`;
}

const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** The names that are fewest slips away from `typed`, and at most `most`. Case, `-` and `_` do not count. */
export function nearestNames(typed: string, known: Iterable<string>, most = 3): string[] {
  return nearestAmong(known)(typed, most);
}

/** As `nearestNames`, for many searches among the same names. */
export function nearestAmong(known: Iterable<string>): (typed: string, most: number) => string[] {
  const names = [...new Set(known)].map((name) => ({ name, spelling: plain(name) }));
  return (typed, most) => {
    const wanted = plain(typed);
    let limit = Math.min(most, Math.max(1, Math.floor(wanted.length / 3)));
    let best: string[] = [];
    for (const { name, spelling } of names) {
      const slips = distance(wanted, spelling, limit);
      if (slips < limit) [best, limit] = [[], slips];
      if (slips === limit) best.push(name);
    }
    return best;
  };
}

/** How many letters must be added, dropped, changed or swapped to turn one word into the other. It stops past `limit`. */
function distance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length || same === b.length) return Math.abs(a.length - b.length);
  if (limit === 0) return 1;
  const after = (inA: number, inB: number): number =>
    1 + distance(a.slice(same + inA), b.slice(same + inB), limit - 1);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return Math.min(after(1, 1), after(1, 0), after(0, 1), isSwap ? after(2, 2) : limit + 1);
}
