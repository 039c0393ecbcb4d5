// Where `set-key` may add a key that is missing.
import { isLimited, isWildcard, type PathMatch, type TransformContext } from "salt-codemod/internal";
import { MAY_HOLD_DATA } from "./find.ts";
import { type KeyValues, partsOf } from "./options.ts";

type Context = TransformContext<KeyValues & { readonly create: boolean }>;

const MOST_NAMED = 3;

const isFile = ({ root }: PathMatch): boolean => root.kind === "pillar" || root.kind === "data";

export function mayCreate(options: KeyValues): boolean {
  const parts = partsOf(options);
  // After `**`, every mapping at every depth would get it.
  // `b*` is no wildcard, and is seldom meant as a new key.
  const hasGlob = parts.some((part) => part.includes("*") && !isWildcard(part));
  return !hasGlob && options.was === undefined && parts.at(-1) !== "*" && parts.at(-2) !== "**";
}

/** The spots that are to have the key afterwards, whether or not they do now. */
export function homesAmong(context: Context, spots: readonly PathMatch[], isHidden: boolean): PathMatch[] {
  const { options, refuse } = context;
  const parts = partsOf(options);
  if (!mayCreate(options)) return [];
  const open = spots.filter(({ root }) => !root.isPartial);
  const parents = open.filter(({ depth }) => depth > 0 && depth === parts.length - 1);
  if (parts.some(isWildcard)) {
    const isNamed = !parts.slice(0, -1).every(isWildcard);
    return parents.filter((spot) => isNamed || !spot.root.call);
  }
  if (options.create) return open.filter((spot) => spot.depth > 0 || isFile(spot));
  if (parents.length > 0 || isHidden || spots.some(({ found }) => found.length > 0)) return parents;

  const depth = open.reduce((most, spot) => Math.max(most, spot.depth), 0);
  const deepest = open.filter((spot) => spot.depth === depth);
  const nearest = depth === 0 && deepest.some(isFile) ? deepest.filter(isFile) : deepest;
  const paths = [...new Set(nearest.map(({ holder }) => holder.path))];
  const isOne = depth > 0 ? paths.length === 1 : nearest.length === 1;
  if (isOne && (depth > 0 || isOneGiven(context))) return nearest;
  const named = `${paths.slice(0, MOST_NAMED).join(", ")}${paths.length > MOST_NAMED ? " and more" : ""}`;
  const state =
    depth > 0
      ? `${parts.slice(0, depth).join(options.delimiter)} is in ${named}, and none has the rest of ${options.key}`
      : `nothing has ${parts[0]}`;
  refuse(
    { path: "." },
    "no-place",
    isLimited(options)
      ? `${state} in those states. Add the argument with add-arg`
      : `${state}. Name the one pillar or data file that should get it, or pass --create to add it to every one that is given`,
  );
  return [];
}

/** A key that nothing leads to goes only where the user points, and not into a tree's one data file by chance. */
const isOneGiven = ({ tree, isGiven }: Context): boolean =>
  tree.paths.filter((path) => MAY_HOLD_DATA.test(path) && isGiven(path)).length === 1;

/** Whether a file that has none of the path's keys may gain the last. */
export function mayCreateAnywhere(context: Context): boolean {
  const { options } = context;
  const parts = partsOf(options);
  if (!mayCreate(options)) return false;
  return parts.some(isWildcard)
    ? parts.slice(0, -1).every(isWildcard)
    : options.create || isOneGiven(context);
}
