// Follows a path such as `users:*:shell` through data.
import { addTo } from "../../base/maps.ts";
import { couldPrint } from "../../salt/intent.ts";
import type { DataSource } from "./roots.ts";
import { isAlwaysThere, type WrittenValue } from "./written-values.ts";

export const isWildcard = (part: string | undefined): boolean => part === "*" || part === "**";

/** A value at which a path ends, or can be followed no further. */
export interface PathMatch {
  readonly root: DataSource;
  readonly holder: WrittenValue;
  /** How many parts of the path lead to `holder`. */
  readonly depth: number;
  /** The children that the last part names. */
  readonly found: readonly WrittenValue[];
  /** Whether Jinja may print the next key here unseen. */
  readonly isOpen: boolean;
}

/** Data that the path may lead into, and that cannot be edited by it. */
export interface Doubt {
  readonly at: WrittenValue;
  readonly cause: "printed" | "merged" | "shared" | "position" | "item";
  /** It is about the last part, and the path has a spot there. */
  readonly isAtEnd: boolean;
}

/** How many parts of a path may lead to a root. */
function depthsAt({ above, isByName }: DataSource, parts: readonly string[]): number[] {
  if (!above) return parts[0] === "**" ? [0] : [];
  if (isByName) {
    const from = Number(parts[0] === "**");
    return above.every((name, at) => parts[from + at] === name) ? [from + above.length] : [];
  }
  let depths = [0];
  for (const name of above) {
    const reached = depths.flatMap((depth) => (parts[depth] === "**" ? [depth, depth + 1] : depth));
    depths = [...new Set(reached)].flatMap((depth) =>
      parts[depth] === "**" ? depth : parts[depth] === "*" || parts[depth] === name ? depth + 1 : [],
    );
  }
  return depths;
}

export function searchKeys(
  roots: readonly DataSource[],
  parts: readonly string[],
): { spots: PathMatch[]; doubts: Doubt[] } {
  const spots: PathMatch[] = [];
  const doubts: Doubt[] = [];
  const visited = new Map<WrittenValue, number[]>();

  function visit(root: DataSource, holder: WrittenValue, depth: number): void {
    const part = parts[depth];
    if (part === undefined || visited.get(holder)?.includes(depth)) return;
    addTo(visited, holder, depth);
    const isAtEnd = depth === parts.length - 1;
    // Any Jinja could print any key, so that is worth saying only once a name has led here.
    const isLedTo = parts[depth - 1] !== "**" && !parts.slice(0, depth).every(isWildcard);
    const doubt = (at: WrittenValue, cause: Doubt["cause"]): void =>
      void doubts.push({ at, cause, isAtEnd: isAtEnd && at.shape !== "hidden" });
    const isOwn = (child: WrittenValue): boolean => {
      const isShared = child.isShared && depth > 0 && !isWildcard(parts[depth - 1]);
      if (isShared) doubts.push({ at: child, cause: "shared", isAtEnd: false });
      return !isShared;
    };
    if (holder.shape === "hidden") {
      if (isLedTo && (part !== "**" || holder.written.syntax === "yaml")) doubt(holder, "printed");
      return;
    }
    if (part === "**") {
      visit(root, holder, depth + 1);
      for (const child of holder.children().filter(isOwn)) visit(root, child, depth);
      return;
    }
    // As in `pillar.get`, a name finds the entries of the mappings in a list.
    const isSearched = holder.shape === "list" && part !== "*" && !/^\d+$/.test(part);
    const children = isSearched
      ? holder.children().flatMap((item) => (item.shape === "mapping" ? item.children() : []))
      : holder.children();
    const named = children.filter(({ label, key }) => part === "*" || (label === part && (key || isLedTo)));
    const unplaced = named.find(({ key, isUnplaced }) => part !== "*" && !key && isUnplaced);
    if (unplaced) return void doubts.push({ at: unplaced, cause: "position", isAtEnd: false });
    const found = named.filter(isOwn);
    const isOpen =
      (part === "*" || !isAlwaysThere(holder, named)) &&
      (holder.hasHoles ||
        (part !== "*" && children.some(({ key, label }) => key && label !== part && couldPrint(key, part))));
    const isMerged = holder.merged?.some((name) => part === "*" || name === part);
    if (isOpen && isLedTo) doubt(holder, "printed");
    if (isMerged && isLedTo && (isAtEnd || named.length === 0)) doubt(holder, "merged");
    if (found.length < named.length) return;
    const item = isAtEnd && isLedTo && found.find(({ key }) => !key);
    if (item) return void doubts.push({ at: item, cause: "item", isAtEnd: false });
    if (!isAtEnd) for (const child of found) visit(root, child, depth + 1);
    if (isAtEnd && isSearched && found.length > 0) {
      for (const item of new Set(found.flatMap(({ parent }) => parent ?? []))) visit(root, item, depth);
    } else if (isAtEnd || (found.length === 0 && !isMerged))
      spots.push({ root, holder, depth, found: found.filter(({ key }) => key), isOpen });
  }

  for (const root of roots) for (const depth of depthsAt(root, parts)) visit(root, root.datum, depth);
  return { spots, doubts };
}
