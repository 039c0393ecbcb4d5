import { nearestNames } from "../base/suggest.ts";
import type { Span } from "../jinja/ast.ts";
import type { Site } from "../model/values/text.ts";
import type { Code } from "./codes.ts";

export type Place = Pick<Site, "path" | "start">;

/** A mistake in a tree. */
export interface Finding {
  /** One of ours, or the name of a house rule. */
  readonly code: Code | (string & {});
  /** `error`: Salt fails whenever that branch is taken. `warning`: it is likely to fail, or to do what was not meant. */
  readonly severity: "error" | "warning";
  readonly at: Place;
  /** What Salt will do, and what to write instead. */
  readonly message: string;
  /** For a name from outside the tree: its findings are told once, wherever they are. */
  readonly subject?: string | undefined;
  /** A tree that has many warnings of this kind has them on purpose, as when a build adds files. It names this one among them. */
  readonly nameInGroup?: string | undefined;
  /** The SLS or template whose render has the mistake, where that is another file. */
  readonly entry?: string | undefined;
  /** For a reference, how it refers: a requisite's keyword, say. */
  readonly via?: string;
  readonly fix?: Fix | undefined;
  /** Whether a rule found it that asks only about single renders. */
  readonly isLocal?: boolean;
}

/** The one way to mend a finding, in the finding's file. */
export type Fix = {
  readonly description: string;
  /** Why it may not be what was meant. */
  readonly unsafe?: string | undefined;
} & (
  | { readonly kind: "text"; readonly start: number; readonly from: string; readonly to: string }
  | { readonly kind: "quote" | "empty-list" | "indent"; readonly start: number }
  | { readonly kind: "expression"; readonly span: Span; readonly code: string }
);

export const severityIf = (isCertain: boolean): Finding["severity"] => (isCertain ? "error" : "warning");

/** As `nearestNames`, for names of which there may be a numbered series: `worker2` is no slip for `worker1`. */
export const nearMisses = (typed: string, known: Iterable<string>, most: number): string[] =>
  withoutSeries(typed, nearestNames(typed, known, most));

export function withoutSeries(typed: string, near: readonly string[]): string[] {
  const series = (name: string): string => name.replace(/\d+/g, "");
  return near.filter((name) => name === typed || series(name) !== series(typed));
}

/** "Did you mean `a` or `b`?", or else `otherwise`. */
export function didYouMean(names: readonly string[], otherwise: string): string {
  const quoted = names.slice(0, 3).map((name) => `\`${name}\``);
  return names.length > 0 ? `Did you mean ${quoted.join(" or ")}?` : otherwise;
}

/** Corrects a scalar's text, if `meant` has one name and the scalar spells `from` out. */
export function respelling(
  { start, source }: { readonly start: number; readonly source: string },
  from: string,
  [to, other]: readonly string[],
  unsafe?: string,
): Fix | undefined {
  if (to === undefined || other !== undefined || source.split(from).length !== 2) return undefined;
  return { kind: "text", start, from, to, description: `change ${from} to ${to}`, unsafe };
}

export const comparePlaces = (a: Place, b: Place): number =>
  a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1;
