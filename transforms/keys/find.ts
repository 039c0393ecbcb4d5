import {
  contributionsTo,
  type Doubt,
  type Format,
  hasValue,
  isLimited,
  isNested,
  isWildcard,
  Limits,
  labelOf,
  lineOf,
  type PathMatch,
  pillarSettersOf,
  prefilter,
  rootsIn,
  searchKeys,
  siteKey,
  type TransformContext,
  visitFiles,
  type WrittenValue,
} from "salt-codemod/internal";
import { type KeyValues, partsOf } from "./options.ts";

type Context = TransformContext<KeyValues>;

export const MAY_HOLD_DATA = /\.(?:sls|ya?ml|jinja2?|j2)$|pillar[^/]*\.example$/;

const CAUSES: Record<Doubt["cause"], string> = {
  printed: "Jinja or an alias gives data here",
  merged: "`<<` merges keys in here",
  shared: "another Jinja branch puts these lines under another key",
  position: "Jinja decides this item's position",
  item: "this is an item of a list, and a path must end in a key",
};

/** Where the path leads in the given files. With `isEverywhere`, also in those that have none of its keys. */
export function findSpots(context: Context, isEverywhere = false): { spots: PathMatch[]; doubts: Doubt[] } {
  const { tree, options, isGiven } = context;
  const parts = partsOf(options);
  // Quotes and escapes may spell a key in other ways, but leave its words.
  const words = parts.flatMap((part) => (isWildcard(part) ? [] : (part.match(/\w+/)?.[0] ?? part)));
  const mention = words.length === 0 ? /[:{]/ : prefilter.text(...words);
  const limits = new Limits(
    { ...context, options: { ...options, arg: undefined } },
    (text) => isEverywhere || mention.test(text),
  );
  const results: ReturnType<typeof searchKeys>[] = [];
  const visited = new Set<string>();
  const visit = (path: string, formatOf: () => Format | undefined): void => {
    const format = formatOf();
    visited.add(path);
    if (!format || (format.language !== "yaml" && format.jinja !== true)) return;
    const document = tree.document(path);
    const roots = rootsIn(tree, document, format).filter(({ datum: { start } }) =>
      limits.hold(path, { start, end: start }),
    );
    results.push(searchKeys(roots, parts));
    if (format.language !== "yaml" || (roots[0]?.kind === "variable" && !path.endsWith(".sls"))) return;
    if (!path.endsWith(".sls") && !roots.some(({ above }) => above)) return;
    // The key is there, or its parent is.
    const near = words.length === 0 ? mention : prefilter.text(...words.slice(-2));
    for (const { start, reason } of document.unseen(document.main, near).slice(0, 1))
      context.refuse(
        { path, start },
        "invalid-yaml",
        `this may hold ${options.key}, and is not valid YAML: ${reason}`,
      );
  };
  visitFiles(context, limits, mention, visit);
  const isLeft = (path: string): boolean =>
    isGiven(path) && !visited.has(path) && MAY_HOLD_DATA.test(path) && (isEverywhere || isNested(tree, path));
  visitFiles({ ...context, isGiven: isLeft }, limits, /^/, visit);
  return { spots: results.flatMap(({ spots }) => spots), doubts: results.flatMap(({ doubts }) => doubts) };
}

/** The spots with only the entries that `--was` takes, and without those inside such an entry. */
export function chosen({ options: { was, key }, warn }: Context, spots: readonly PathMatch[]): PathMatch[] {
  const takes = (entry: WrittenValue): boolean => {
    const has = was === undefined || hasValue(entry, was);
    if (has === undefined)
      warn(entry, "templated-value", `Jinja decides whether ${key} is ${was} here, so it was left alone`);
    return has === true;
  };
  const narrowed = spots.map((spot) => ({ ...spot, found: spot.found.filter(takes) }));
  const entries = new Set(narrowed.flatMap(({ found }) => found));
  return narrowed.filter(({ holder }) => !lineOf(holder).some((each) => entries.has(each)));
}

/** Warns of what may hold the key and was left alone. Returns whether there is any. */
export function reportDoubts(
  context: Context,
  spots: readonly PathMatch[],
  doubts: readonly Doubt[],
): boolean {
  const { tree, options, isGiven, warn } = context;
  const parts = partsOf(options);
  const reasons = new Map(doubts.map(({ at, cause }) => [siteKey(at), { at, reason: CAUSES[cause] }]));
  for (const { at, reason } of reasons.values())
    warn(at, "hidden-key", `${reason}, so that place was left alone. Check it by hand for ${options.key}`);
  if (parts.some(isWildcard) || isLimited(options)) return reasons.size > 0;
  const built = warnOfContributions(context, spots);
  const seen = new Set(spots.flatMap(({ found }) => found.map(siteKey)));
  const merging = spots.filter(({ holder }) => holder.merged?.includes(parts.at(-1) ?? ""));
  const settled = new Set([...doubts.map(({ at }) => at.path), ...merging.map(({ holder }) => holder.path)]);
  const setters = pillarSettersOf(
    tree,
    parts,
    (path) => isGiven(path) && !settled.has(path),
    (at) => seen.has(siteKey(at)),
  );
  const missed = new Map(setters.map((at) => [siteKey(at), at]));
  for (const at of missed.values())
    warn(
      at,
      "hidden-key",
      `Jinja prints this into pillar as ${options.key}, and it was left alone. Check it by hand`,
    );
  return built || reasons.size + missed.size > 0;
}

/** A path that starts with a variable reaches only what is given to it directly. Returns whether there is more. */
function warnOfContributions(
  { tree, options, isGiven, warn }: Context,
  spots: readonly PathMatch[],
): boolean {
  const [variable = "", ...below] = partsOf(options);
  const seen = new Set(spots.flatMap(({ found }) => found.map(siteKey)));
  const places = (below.length > 0 ? tree.search(prefilter.word(variable)).filter(isGiven) : [])
    .flatMap(
      (path) => tree.tryDocument(path, (document) => contributionsTo(tree, document, variable, below)) ?? [],
    )
    .filter((at) => !seen.has(siteKey(at)) && seen.add(siteKey(at)));
  for (const at of places)
    warn(
      at,
      "hidden-key",
      `Jinja builds \`${variable}\` from this too, and it was left alone. \`**${options.delimiter}${below.join(options.delimiter)}\` reaches it, unless it is a keyword argument`,
    );
  return places.length > 0;
}

/** A key of a spot for a description: its whole path, its state, and its Jinja branch. */
export function describe({ root, holder }: PathMatch, below: readonly string[], delimiter: string): string {
  const line = lineOf(holder).map(({ label }) => label);
  const above = root.isByName && root.datum.parent ? [] : (root.above ?? []);
  const { written } = holder;
  const conditions = written.syntax === "yaml" ? written.node.conditions : [];
  return [
    [...above, ...line, ...below].join(delimiter),
    ...(root.call ? [`of ${labelOf(root.call)}`] : []),
    ...(conditions.length > 0 ? [`(${conditions.join(", ")})`] : []),
  ].join(" ");
}

export function reportNoMatch({ options: { key, was }, info }: Context): void {
  const hint = /\w\*|\*\w/.test(key) ? ". `*` stands for a whole key, and not for a part of one" : "";
  info(
    { path: "." },
    "no-match",
    `nothing has ${key}${was === undefined ? "" : ` with the value ${was}`}${hint}`,
  );
}
