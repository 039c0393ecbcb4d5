import {
  filesInFolders,
  isKnown,
  locationOfUrl,
  patternOf,
  type SaltTree,
  switchFinds,
  switchPlaceOf,
  type Use,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";
import { type Outcome, RECURSE_CHANGES } from "./targets.ts";

/** A name that is given to `files_switch`. It must find the same files afterwards, each under the same switch. */
export function followSwitch(move: Move, tree: SaltTree, use: Use, moved: Use): Outcome {
  const { name, folders: before = [] } = use;
  const { folders: after = [] } = moved;
  const value = patternOf(name);
  const locations = new Set([
    ...[use, moved]
      .flatMap((each) => filesInFolders(tree, each))
      .flatMap((path) => tree.locationOf(path) ?? []),
    ...move.files.keys(),
  ]);
  /** How a name finds a file, if it does. */
  const way = (folders: readonly string[], given: string, location: string): string | undefined => {
    const place = switchPlaceOf(folders, location);
    const rest = place?.name.slice(isKnown(name) ? locationOfUrl(given).length : 0);
    return place && switchFinds(given, place) ? `${place.rank} ${place.switch} ${rest}` : undefined;
  };
  const changedBy = (given: string): string | undefined =>
    [...locations].find((each) => way(before, name.text, each) !== way(after, given, move.located(each)));

  const changed = changedBy(name.text);
  if (changed === undefined) return { value };
  if (!isKnown(name)) return { value, couldGive: changed };
  const old = locationOfUrl(name.text);
  const [was, is] = [switchPlaceOf(before, changed), switchPlaceOf(after, move.located(changed))];
  const rest = was && switchFinds(old, was) ? was.name.slice(old.length) : undefined;
  const isRenamed = rest !== undefined && is?.name.endsWith(rest) && is.name !== was?.name;
  const now =
    is && isRenamed
      ? name.text.replace(old, () => is.name.slice(0, is.name.length - rest.length))
      : name.text;
  const other = changedBy(now);
  if (other === undefined) return { value: [now] };
  const place = switchPlaceOf(before, other) ?? switchPlaceOf(after, move.located(other));
  const isInside = !move.isFolder && place?.name.startsWith(`${old}/`);
  const reason = isInside
    ? RECURSE_CHANGES
    : move.located(other) !== other
      ? `\`files_switch\` looks for it under ${before.map((each) => `\`${each}/*/\``).join(" and ")}, and would not find the same files there for each minion`
      : `\`files_switch\` also finds \`${other}\` by ${way(before, old, other) ? "this" : "the new"} name, and that does not move`;
  return { value: was?.switch === "default" ? [now] : value, doubt: ["matches-change", reason] };
}
