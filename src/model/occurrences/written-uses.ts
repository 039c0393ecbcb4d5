// References, as the occurrences that `uses` prints.
import { groupBy } from "../../base/maps.ts";
import type { Use } from "../references/uses.ts";
import type { Site } from "../values/text.ts";
import type { Mention } from "./mentions.ts";
import type { Occurrence } from "./occurrences.ts";

export const occurrenceAt = (
  { path, start, end }: Site,
  role: Occurrence["role"],
  via: string,
): Occurrence => ({
  path,
  start,
  end,
  role,
  via,
});

/** A reference, and the literal elsewhere that gives it its whole name, if one does. */
export function occurrencesOfUse(use: Use): Occurrence[] {
  const [piece, other] = use.name.pieces;
  const literal = other ? undefined : piece?.literal;
  const isElsewhere = literal && !covers(use, literal);
  return [occurrenceAt(use, "use", use.via), ...(isElsewhere ? [occurrenceAt(literal, "use", "value")] : [])];
}

const covers = (outer: Site, { path, start }: Site): boolean =>
  outer.path === path && outer.start <= start && start < outer.end;

/** The mentions that are in none of the places which the model has understood. */
export function otherMentions(mentions: readonly Mention[], understood: readonly Site[]): Mention[] {
  const byPath = groupBy(understood, ({ path }) => path);
  return mentions.filter((mention) => !byPath.get(mention.path)?.some((site) => covers(site, mention)));
}
