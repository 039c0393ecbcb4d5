import { couldPrint, type Pattern } from "./intent.ts";

export const ANYTHING: Pattern = ["", ""];

export function joinPatterns(left: Pattern, right: Pattern): Pattern {
  const parts = [...left.slice(0, -1), `${left.at(-1)}${right[0]}`, ...right.slice(1)];
  return parts.filter((part, index) => part !== "" || index === 0 || index === parts.length - 1);
}

/** Whether some text fits both. */
export function overlap(a: Pattern, b: Pattern): boolean {
  const [headA = "", headB = "", tailA = "", tailB = ""] = [a[0], b[0], a.at(-1), b.at(-1)];
  if (a.length === 1) return couldPrint(b, headA);
  if (b.length === 1) return couldPrint(a, headB);
  return (
    (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA))
  );
}

const WILDCARD = /\*|\?|\[!?\]?[^\]]*\]/;

export function isGlob(text: string): boolean {
  return WILDCARD.test(text);
}

/** A pattern that fits all that a glob does. */
export function widenGlob(glob: Pattern): Pattern {
  return glob.flatMap((part) => part.split(WILDCARD));
}

/** Whether a glob, which Jinja may print part of, could match a text. */
export function couldMatch(glob: Pattern, text: string): boolean {
  return glob.length === 1 ? fnmatch(text, glob.join("")) : couldPrint(widenGlob(glob), text);
}

/** Python's `fnmatch`, with which Salt matches IDs and SLS names: no braces, and `*` crosses slashes. */
export function fnmatch(text: string, glob: string): boolean {
  if (!isGlob(glob)) return text === glob;
  let ends = [0];
  for (const [token] of glob.matchAll(/\[(?:![\s\S]|[^!])[^\]]*\]|[\s\S]/g)) {
    const [first] = ends;
    if (first === undefined) return false;
    ends =
      token === "*"
        ? Array.from({ length: text.length - first + 1 }, (_, index) => first + index)
        : ends.filter((at) => at < text.length && admits(token, text.charAt(at))).map((at) => at + 1);
  }
  return ends.includes(text.length);
}

function admits(token: string, character: string): boolean {
  if (token.length === 1) return token === "?" || token === character;
  const isNegated = token[1] === "!";
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/([\s\S])(?:-([\s\S]))?/g)];
  return ranges.some(([, low = "", high = low]) => low <= character && character <= high) !== isNegated;
}

/** In a pattern written as one text, stands for what Jinja prints. */
export const GAP = "\0";
