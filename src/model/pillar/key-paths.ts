import { couldMatch, GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import { patternOf, saysSomething } from "../text.ts";

/** Whether a path could be the key, or lie above or below it. One that Jinja prints all of does not count. */
export function overlapsKey(path: readonly string[], key: readonly string[]): boolean {
  const shared = path.slice(0, key.length);
  return (
    shared.some((text) => saysSomething({ text })) &&
    shared.every((text, at) => couldPrint(patternOf({ text }), key[at] as string))
  );
}

/** Whether a pillar matcher's `a:b:value` looks at what the key holds. A `*` may stand for a level. */
export function matcherReads(text: string, key: readonly string[], delimiter = ":"): boolean {
  const path = text.split(delimiter);
  // What Jinja prints at the end may hold more levels.
  const reaches = path.length >= key.length || text.endsWith(GAP);
  return (
    reaches &&
    path.slice(0, key.length).some((part) => saysSomething({ text: part })) &&
    key.every((part, at) => couldMatch(patternOf({ text: path[at] ?? GAP }), part))
  );
}

/** As `matcherReads`, for the `I@` and `J@` words of a compound target. */
export function compoundReads(text: string, key: readonly string[]): boolean {
  return [...text.matchAll(/(?<!\S)[IJ](\S?)@(\S+)/g)].some(([, delimiter, path = ""]) =>
    matcherReads(path, key, delimiter || ":"),
  );
}
