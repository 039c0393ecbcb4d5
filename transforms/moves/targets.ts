import { posix } from "node:path";
import {
  couldLocate,
  couldMatch,
  couldPrint,
  GAP,
  isGlob,
  isOnlyBase,
  isRelativeLoad,
  type Pattern,
  patternOf,
  type SaltTree,
  saysSomething,
  type Use,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";

/** What a move makes of one value of a reference. */
export interface Outcome {
  readonly value: Pattern;
  /** Why that may not be enough, as a code and a clause. */
  readonly doubt?: readonly [code: string, reason: string] | undefined;
  /** A name that moves, and that Jinja could make of it. */
  readonly couldGive?: string | undefined;
}

/** An absolute SLS name, or a glob. */
export function followSls(move: Move, pattern: Pattern): Outcome {
  const [head = "", ...rest] = pattern;
  const isWild = pattern.some(isGlob);
  if (rest.length === 0 && !isWild) return { value: [move.named(head)] };
  const below = move.namedBelow(head);
  const value = [below ?? head, ...rest];
  if (!isWild) {
    const spellings = below ? [] : move.names.flatMap(([from]) => [from, from.replaceAll(".", "/")]);
    return { value, couldGive: spellings.find((name) => couldPrint(pattern, name)) };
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
  return { value: pattern, couldGive: [...move.files.keys()].find(isPossible) };
}

/** A file that comes to have a name which an include passes over today, as with `ignore missing`. */
export function arrivalAt(move: Move, { name, load }: Use, newValue: Pattern): string | undefined {
  if (!load?.isOptional || !saysSomething(name)) return undefined;
  const fits = (text: string, location: string): boolean =>
    (isRelativeLoad(text) ? load.bases.map((base) => posix.join(base, text)) : [text]).some((each) =>
      couldPrint(patternOf({ text: each }), location),
    );
  return [...move.files].find(([from, to]) => fits(newValue.join(GAP), to) && !fits(name.text, from))?.[1];
}

export const RECURSE_CHANGES =
  "the files in that folder change, and so does what `file.recurse` puts on minions";

/** The path of a `salt://` URL. */
export function followUrl(move: Move, tree: SaltTree, pattern: Pattern, use: Use): Outcome {
  if (use.owner?.function === "file.recurse") return followFolder(move, pattern, use);
  const outcome = followFile(move, pattern);
  const [head] = pattern;
  if (outcome.value[0] !== head || outcome.couldGive) return outcome;
  // Salt takes the first source of a list that exists, so a file that comes to fit one hides the later ones.
  if (pattern.length > 1 && use.node?.kind === "item" && use.via === "source" && saysSomething(use.name))
    return { ...outcome, couldGive: touchedBy(move, use) };
  const isAbove =
    use.via === "url" &&
    pattern.length === 1 &&
    [...move.files].flat().some((each) => each.startsWith(`${head}/`)) &&
    !isOnlyBase(tree, use);
  return isAbove
    ? {
        ...outcome,
        doubt: [
          "matches-change",
          "the files in that folder change. Check what copies it, or builds URLs from it",
        ],
      }
    : outcome;
}

/** The source of `file.recurse`, which stands for every file below it. */
function followFolder(move: Move, pattern: Pattern, use: Use): Outcome {
  const outcome = followFile(move, pattern);
  if (outcome.value[0] !== pattern[0]) return outcome;
  const touched = touchedBy(move, use);
  if (touched === undefined) return { value: pattern };
  return pattern.length > 1
    ? { value: pattern, couldGive: touched }
    : {
        value: pattern,
        doubt: ["matches-change", RECURSE_CHANGES],
      };
}

/** A name from which Salt finds the file itself, as `defaults.get` and `slsutil.findup` do. */
export function followSearch(move: Move, use: Use): Outcome {
  const value = patternOf(use.name);
  // A search upwards that starts in a folder which moves whole finds the same file in it.
  const startsInside = move.isFolder && move.files.has(use.render.entry.location ?? "");
  const touched = startsInside ? undefined : touchedBy(move, use);
  if (touched === undefined) return { value };
  return value.length > 1
    ? { value, couldGive: touched }
    : { value, doubt: ["matches-change", `Salt looks for \`${touched}\` by it`] };
}

/** A location that a file leaves or takes, and that a reference could mean. */
function touchedBy(move: Move, use: Use): string | undefined {
  return [...move.files.keys(), ...move.files.values()].find((location) => couldLocate(use, location));
}

/** The start of the paths that `cp.list_master` and its kin list. */
export function followPrefix(move: Move, pattern: Pattern): Outcome {
  const outcome = followFile(move, pattern);
  const [before = "", after = ""] = [pattern[0], outcome.value[0]];
  const isChanged = [...move.files].some(([from, to]) => from.startsWith(before) || to.startsWith(after));
  return isChanged ? { ...outcome, doubt: ["matches-change", "the paths that it lists change"] } : outcome;
}

/** A listing of the whole tree. It surely matters where the file that asks has a string that starts like either name. */
export function followListing(move: Move, source: string): Outcome {
  const starts = [move.from, move.to].flatMap((location) =>
    ["'", '"'].map((quote) => quote + location.split(/[./]/)[0]),
  );
  return starts.some((start) => source.includes(start))
    ? { value: [""], doubt: ["matches-change", "the names that it lists change"] }
    : { value: [""], couldGive: move.from };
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
