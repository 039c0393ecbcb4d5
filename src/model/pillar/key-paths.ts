import { couldMatch, GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import type { Store } from "../keys/holders.ts";
import { knownText, type PartialString, patternOf, saysSomething, slice, split } from "../values/text.ts";

/** Whether a path could be the key, or lie above or below it. One that Jinja prints all of does not count. */
export function overlapsKey(path: readonly string[], key: readonly string[]): boolean {
  const shared = path.slice(0, key.length);
  return (
    shared.some((text) => saysSomething({ text })) &&
    shared.every((text, at) => couldPrint(patternOf({ text }), key[at] as string))
  );
}

/** Whether a pillar matcher's `a:b:value` looks at what the key holds. A `*` may stand for a level. */
export function matcherReads(path: readonly string[], key: readonly string[]): boolean {
  // What Jinja prints at the end may hold more levels.
  const reaches = path.length >= key.length || path.at(-1)?.endsWith(GAP) === true;
  return (
    reaches &&
    path.slice(0, key.length).some((part) => saysSomething({ text: part })) &&
    key.every((part, at) => couldMatch(patternOf({ text: path[at] ?? GAP }), part))
  );
}

/** A path into pillar or the grains, as a text spells it. */
export interface SpeltPath {
  readonly store: Store;
  readonly path: readonly PartialString[];
  readonly delimiter: string;
}

/** The `I@` and `J@` words of a compound target, and the `G@` and `P@` ones. The last part of each may be a value. */
export function compoundPaths(target: PartialString): SpeltPath[] {
  return [...target.text.matchAll(/(?<![^\s(])([IJGP])(\S?)@(\S+)/g)].map(
    ({ index, 0: word, 1: letter = "", 2: given, 3: path = "" }) => {
      const [delimiter, end] = [given || ":", index + word.length];
      const store = "IJ".includes(letter) ? "pillar" : "grains";
      return { store, path: split(slice(target, end - path.length, end), delimiter), delimiter };
    },
  );
}

/** The paths of a target, under the matcher that `match` or `tgt_type` names. */
export function targetPaths(target: PartialString, matcher = "", delimiter = ":"): SpeltPath[] {
  if (!/^(?:pillar|grain)/.test(matcher)) return compoundPaths(target);
  const store = matcher.startsWith("pillar") ? "pillar" : "grains";
  return [{ store, path: split(target, delimiter), delimiter }];
}

/** As `matcherReads`, for the `I@` and `J@` words of a compound target. */
export function compoundReads(text: string, key: readonly string[]): boolean {
  return compoundPaths(knownText(text)).some(
    ({ store, path }) =>
      store === "pillar" &&
      matcherReads(
        path.map((part) => part.text),
        key,
      ),
  );
}
