// Every key that the tree puts into pillar, with its path.
import { GAP } from "../../salt/globs.ts";
import { perTree } from "../tree/per-tree.ts";
import type { Site } from "../values/text.ts";
import type { MapEntry, MapShape } from "../values/value.ts";
import { keyFlow, type PillarData } from "./flow.ts";
import { below, type Holder, holdersOf, isPath, type KeyPath, keysOf, nameOf } from "./holders.ts";
import { spellingOf } from "./path-segments.ts";

export interface PillarEntry {
  readonly source: PillarData;
  /** With `GAP` for an item of a list, and for what Jinja computes. */
  readonly parts: readonly string[];
  readonly entry: MapEntry;
  readonly map: MapShape;
  readonly parent: PillarEntry | undefined;
}

export const placeOf = ({ source, entry }: PillarEntry): Site =>
  keysOf(entry).flatMap((key) => spellingOf(key)?.literal ?? [])[0] ?? source.at;

/** A path that gets its data from another, as with `pillar: {{ {'app': pillar.canary} | json }}`. */
interface PillarCopy {
  readonly at: Site;
  readonly parts: readonly string[];
  readonly origin: KeyPath;
}

export interface PillarEntries {
  readonly entries: readonly PillarEntry[];
  /** The paths that have a list. */
  readonly lists: readonly (readonly string[])[];
  /** The paths whose data the model cannot see, as where a function gives it. */
  readonly hidden: readonly Pick<PillarEntry, "source" | "parts">[];
  readonly copies: readonly PillarCopy[];
}

export const pillarEntries = perTree((tree): PillarEntries => {
  const entries: PillarEntry[] = [];
  const lists = new Map<string, readonly string[]>();
  const hidden: Pick<PillarEntry, "source" | "parts">[] = [];
  const copies: PillarCopy[] = [];
  // Jinja can put a mapping inside itself.
  const open = new Set<Holder>();
  const visit = (
    source: PillarData,
    holders: readonly Holder[],
    parts: readonly string[],
    parent?: PillarEntry,
  ): void => {
    for (const holder of holders) {
      if (open.has(holder)) continue;
      open.add(holder);
      if (holder.kind === "opaque") hidden.push({ source, parts });
      if (isPath(holder) && (holder.kind !== "pillar" || holder.parts.join("\n") !== parts.join("\n")))
        copies.push({ at: parent ? placeOf(parent) : source.at, parts, origin: holder });
      if (holder.kind === "list") {
        lists.set(parts.join("\n"), parts);
        visit(source, below([holder], GAP), [...parts, GAP], parent);
      }
      if (holder.kind === "map")
        for (const [name, entry] of holder.entries) {
          const own = { source, parts: [...parts, nameOf(name, entry)], entry, map: holder, parent };
          entries.push(own);
          visit(source, holdersOf(entry.value), own.parts, own);
        }
      open.delete(holder);
    }
  };
  for (const source of keyFlow(tree).data) visit(source, holdersOf(source.value), source.under);
  return { entries, lists: [...lists.values()], hidden, copies };
});
