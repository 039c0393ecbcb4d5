import { fnmatch, isGlob, overlap, widenGlob } from "../salt/globs.ts";
import type { Phrase } from "./phrase.ts";

/**
 * What a requisite can know one call by. It is plain data.
 * @deprecated Use the `id` and `names` of a `State`.
 */
export interface StateNames {
  /** Absent where Jinja prints it. */
  readonly module: string | undefined;
  /** Several where Jinja picks the ID line. */
  readonly ids: readonly Phrase[];
  /** Its `name`, and the entries of its `names`. */
  readonly names: readonly Phrase[];
}

/** @deprecated Use the `Answer` of `index.definitionsOf`. */
export interface Naming {
  readonly by: "id" | "name";
  readonly isGlob: boolean;
  /** False where it depends on what Jinja prints. */
  readonly isCertain: boolean;
}

/** Jinja without its optional spaces. */
const spelling = ({ text }: Phrase): string => text.replace(/\{\{.*?\}\}/g, (tag) => tag.replace(/\s/g, ""));

/**
 * Whether `target`, which may be a glob, matches `name`. `undefined` where that depends on what Jinja prints.
 * @deprecated Use `index.definitionsOf`.
 */
export function phraseMatches(target: Phrase, name: Phrase): boolean | undefined {
  if (target.value !== undefined && name.value !== undefined) return fnmatch(name.value, target.value);
  const isPossible = target.patterns.some((glob) =>
    name.patterns.some((each) => overlap(widenGlob(glob), each)),
  );
  // The same Jinja, written twice, is taken to print the same.
  return isPossible && (spelling(target) === spelling(name) || undefined);
}

/**
 * How a requisite could name a call, if it could. One on a whole SLS names none.
 * @deprecated Use `index.definitionsOf`.
 */
export function couldName(
  { module, target }: { readonly module: string | undefined; readonly target: Phrase },
  state: StateNames,
): Naming | undefined {
  if (module === "sls" || (module && state.module && module !== state.module)) return undefined;
  const namings = [
    ...state.ids.map((id) => ["id", phraseMatches(target, id)] as const),
    ...state.names.map((name) => ["name", phraseMatches(target, name)] as const),
  ];
  const best = namings.find(([, matches]) => matches) ?? namings.find(([, matches]) => matches === undefined);
  return (
    best && {
      by: best[0],
      isGlob: target.patterns.some((pattern) => pattern.some(isGlob)),
      isCertain: best[1] === true,
    }
  );
}
