import { posix } from "node:path";
import { couldMatch, couldPrint, isGlob, type Pattern } from "salt-codemod/internal";
import type { Move } from "./move.ts";

/** What a move makes of one value of a reference. */
export interface Outcome {
  readonly value: Pattern;
  /** Why that may not be enough, as a code and a clause. */
  readonly doubt?: readonly [code: string, reason: string] | undefined;
}

/** In a pattern written as one text, stands for what Jinja prints. */
const GAP = "\0";

const couldGive = (name: string | undefined): Outcome["doubt"] =>
  name === undefined ? undefined : ["templated-reference", `Jinja could make \`${name}\` of it`];

/** An absolute SLS name, or a glob. */
export function followSls(move: Move, pattern: Pattern): Outcome {
  const [head = "", ...rest] = pattern;
  const isWild = pattern.some(isGlob);
  if (rest.length === 0 && !isWild) return { value: [move.named(head)] };
  const below = move.namedBelow(head);
  const value = [below ?? head, ...rest];
  if (!isWild) {
    const spellings = move.names.flatMap(([from]) => [from, from.replaceAll(".", "/")]);
    return {
      value,
      doubt: below ? undefined : couldGive(spellings.find((name) => couldPrint(pattern, name))),
    };
  }
  const changed = move.names.find(([from, to]) => couldMatch(pattern, from) !== couldMatch(value, to));
  if (!changed) return { value };
  const [does, doesNot] = couldMatch(pattern, changed[0]) ? changed : changed.toReversed();
  return { value, doubt: ["matches-change", `it matches \`${does}\` but not \`${doesNot}\``] };
}

/** A path from the root. Jinja is taken to print the path of an SLS file only if `.sls` is written. */
export function followFile(move: Move, pattern: Pattern): Outcome {
  const [head = "", ...rest] = pattern;
  if (rest.length === 0) return { value: [move.files.get(head) ?? move.located(head)] };
  if (move.isFolder && head.startsWith(`${move.from}/`)) return { value: [move.located(head), ...rest] };
  const isPossible = (location: string): boolean =>
    couldPrint(pattern, location) && (!location.endsWith(".sls") || rest.at(-1) !== "");
  return { value: pattern, doubt: couldGive([...move.files.keys()].find(isPossible)) };
}

/** Applies `follow` to each part of a value that `parts` matches. */
export function followEach(pattern: Pattern, parts: RegExp, follow: (part: Pattern) => Outcome): Outcome {
  let doubt: Outcome["doubt"];
  const text = pattern.join(GAP).replace(parts, (part) => {
    const outcome = follow(part.split(GAP));
    doubt ??= outcome.doubt;
    return outcome.value.join(GAP);
  });
  return { value: text.split(GAP), doubt };
}

/** A text with `salt://` URLs in it. `copiesFolders` is for the source of `file.recurse`. */
export function followUrls(move: Move, pattern: Pattern, copiesFolders: boolean): Outcome {
  return followEach(pattern, /(?<=salt:\/\/+\|?)[^\s/"'?,;|)\]][^\s"'?,;|)\]]*/g, (path) => {
    const outcome = followFile(move, path);
    const folder = `${path.join(GAP).replace(/\/$/, "")}/`;
    const [held, holds] = [move.from, move.to].map((location) => location.startsWith(folder));
    return copiesFolders && (held || holds) && outcome.value[0] === path[0]
      ? { ...outcome, doubt: ["matches-change", "the files in that folder change"] }
      : outcome;
  });
}

/** An SLS name as an `include` in the file at `location` would write it with leading dots, if it can. */
export function relativeSls([head = "", ...rest]: Pattern, location: string, mostDots: number): Pattern {
  const folders = location.split("/").slice(0, -1);
  for (let dots = 1; dots <= Math.min(mostDots, folders.length + 1); dots++) {
    const base = folders
      .slice(0, folders.length + 1 - dots)
      .map((folder) => `${folder}.`)
      .join("");
    if (head.startsWith(base)) return [".".repeat(dots) + head.slice(base.length), ...rest];
  }
  return [head, ...rest];
}

/** A path as an import from `folder` would write it with `./` or `../`. */
export function relativeFile(path: Pattern, folder: string): Pattern {
  const relative = posix.relative(`/${folder}`, `/${path.join(GAP)}`);
  return (relative.startsWith("../") ? relative : `./${relative}`).split(GAP);
}
