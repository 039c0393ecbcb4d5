import { groupBy } from "../../base/maps.ts";
import type { Finding } from "../../check/finding.ts";
import { findMistakesNear } from "../../check/index.ts";
import type { Problem } from "../../refactor/proof/problem.ts";
import type { Snapshots } from "../../refactor/proof/snapshots.ts";

const kindOf = ({ code, severity, at }: Finding): string => `${code} ${severity} ${at.path}`;

/** What `check` would find around these files after the edits, and does not find now. */
export function newMistakes(snapshots: Snapshots, paths: readonly string[]): Problem[] {
  const found = findMistakesNear(snapshots.after, paths);
  const known = groupBy(found.length > 0 ? findMistakesNear(snapshots.before, paths) : [], kindOf);
  // An old finding in text that is written anew has no place to be known by, so they are counted.
  return [...groupBy(found, kindOf)].flatMap(([kind, findings]) => {
    const old = known.get(kind) ?? [];
    return (findings.length > old.length ? findings : [])
      .map(({ at, code, message, severity }) => ({
        at: snapshots.oldPlace(at),
        related: [],
        code,
        isDoubt: severity === "warning",
        reason: message.split(/\n|\. [A-Z]/, 1)[0] ?? "",
      }))
      .filter(({ at }) => !old.some((each) => each.at.start === at.start));
  });
}
