import { slsNameAt, type TransformContext } from "salt-codemod/internal";
import type { Precedence } from "./order.ts";
import type { Setter } from "./setters.ts";

const STEP = 10;

/**
 * Names a group for each file that has a list, such that sorting by name meets every precedence.
 * `preferred` is the order to keep where none decides. What cannot be met is refused.
 */
export function groupNames(
  preferred: readonly Setter[],
  precedences: readonly Precedence[],
  { tree, refuse }: TransformContext,
): Map<Setter, string> {
  const ordered = sorted(preferred, precedences);
  const existing = ordered.flatMap(({ groups }) => groups.flatMap((name) => /^\d+/.exec(name) ?? []));
  const width = existing[0]?.length ?? Math.max(3, String(STEP * ordered.length).length);
  const numberOf = ({ groups }: Setter): number => Number.parseInt(groups[0] ?? "", 10);
  const taken = new Set(ordered.flatMap(({ groups }) => groups));
  const names = new Map<Setter, string>();

  // Files that were converted earlier keep their numbers, and the others are spread between them.
  let floor = 0;
  let waiting: Setter[] = [];
  const spread = (ceiling: number): void => {
    const step = Math.max(0, Math.min(STEP, Math.floor((ceiling - floor) / (waiting.length + 1))));
    for (const [index, setter] of waiting.entries()) {
      const sls = tree.slsNameOf(setter.path) ?? slsNameAt(setter.path);
      let name = `${String(floor + step * (index + 1)).padStart(width, "0")}_${sls.toLowerCase().replace(/\W/g, "_")}`;
      while (taken.has(name)) name += "_";
      taken.add(name);
      names.set(setter, name);
    }
    floor = ceiling;
    waiting = [];
  };
  for (const setter of ordered) {
    if (setter.lists.length > 0) waiting.push(setter);
    else if (numberOf(setter) >= floor) spread(numberOf(setter));
  }
  spread(10 ** width);

  const namesOf = (setter: Setter): string[] =>
    [...setter.groups, names.get(setter) ?? []].flat().map((name) => name.toLowerCase());
  for (const { first, second, audience } of precedences) {
    if (namesOf(first).every((a) => namesOf(second).every((b) => a < b))) continue;
    const rival = precedences.find((other) => other.first === second)?.audience.target.text;
    const reason = rival
      ? `which contradicts the order that ${rival} needs`
      : "which the existing group names do not allow";
    const { node, text } = audience.target;
    const message = `${text} needs the rows of ${first.path} before those of ${second.path}, ${reason}`;
    refuse(
      node,
      "contradictory-order",
      `${message}. List the files in one order for all targets, or name the groups by hand`,
    );
  }
  return names;
}

/** Puts each file after those that must precede it. A cycle is cut anywhere. */
function sorted(preferred: readonly Setter[], precedences: readonly Precedence[]): Setter[] {
  const before = new Map(preferred.map((setter) => [setter, new Set<Setter>()]));
  for (const { first, second } of precedences) before.get(second)?.add(first);
  const entered = new Set<Setter>();
  const result = new Set<Setter>();
  const pending = preferred.toReversed();
  for (let setter = pending.pop(); setter; setter = pending.pop()) {
    if (entered.has(setter)) result.add(setter);
    else pending.push(setter, ...[...(before.get(setter) ?? [])].filter((each) => !entered.has(each)));
    entered.add(setter);
  }
  return [...result];
}
