// A look-up, level by level.
import { GAP, isGlob } from "../../salt/globs.ts";
import { type Literal, type PartialString, siteKey } from "../values/text.ts";
import type { LookUp } from "./accesses.ts";
import { below, type Holder, holdersOf } from "./holders.ts";

/** A key's name, at an offset of a literal's text. */
export interface Spelling {
  readonly literal: Literal;
  readonly offset: number;
}

/** One level of a look-up's path, with all that it may be looked up in. */
export interface PathSegment {
  readonly lookUp: LookUp;
  readonly level: number;
  /** With `GAP` for what Jinja computes, and for a target's wildcards. */
  readonly name: string;
  readonly holders: readonly Holder[];
}

export const spellingKey = ({ literal, offset }: Spelling): string => `${siteKey(literal)}+${offset}`;

export function spellingOf({ pieces: [only, other] }: PartialString): Spelling | undefined {
  return only?.literal && !other ? { literal: only.literal, offset: only.offset ?? 0 } : undefined;
}

export function stepsOf(lookUp: LookUp, wanted: (part: string) => boolean): PathSegment[] {
  const parts = lookUp.path.map(({ text }) =>
    lookUp.via === "target" && isGlob(text) ? text.replace(/[*?]|\[.*\]/g, GAP) : text,
  );
  const last = parts.findLastIndex(wanted);
  const steps: PathSegment[] = [];
  let holders = last < 0 ? [] : holdersOf(lookUp.object);
  for (const [level, part] of parts.slice(0, last + 1).entries()) {
    if (wanted(part)) steps.push({ lookUp, level, name: part, holders });
    if (level < last) holders = below(holders, part);
  }
  return steps;
}
