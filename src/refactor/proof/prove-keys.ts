import { groupBy } from "../../base/maps.ts";
import { canCoexist } from "../../document/logic.ts";
import type { Render } from "../../model/render/render.ts";
import type { DataNode } from "../../model/values/node.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

/** The entries that share their mapping and their key. IDs are left to the proof of states. */
function namesakesIn({ entry, roots, nodes }: Render): DataNode[][] {
  const top =
    entry.kind === "states"
      ? roots.filter(({ name = "" }) => /^(?:include|exclude|extend)$/.test(name))
      : roots;
  return [top, ...nodes.map(({ nested }) => nested)]
    .filter((siblings) => siblings.length > 1)
    .flatMap((siblings) => [
      ...groupBy(
        siblings.filter(({ name, isDead }) => name && name !== "<<" && !isDead),
        ({ name }) => name,
      ).values(),
    ])
    .filter((same) => same.length > 1);
}

/** The new keys that a loop, a macro, an include or another branch may print too. */
export function repeatedKeys(snapshots: Snapshots, before: Render | undefined, after: Render): Problem[] {
  const isNew = ({ key }: DataNode): boolean => key !== undefined && snapshots.isWritten(key);
  const countIn = (render: Render | undefined, name: string | undefined): number =>
    (render ? namesakesIn(render) : []).flat().filter((node) => node.name === name).length;
  return namesakesIn(after).flatMap((same) => {
    const added = same.find(isNew);
    const rival = added && same.find((other) => !isNew(other) && canCoexist(other.context, added.context));
    if (!added || !rival || countIn(after, added.name) <= countIn(before, added.name)) return [];
    return {
      at: snapshots.oldPlace(added),
      related: [snapshots.oldPlace(rival)],
      code: "duplicate-key",
      reason: `the key \`${added.name}\` could be printed twice in one mapping, and Salt rejects that`,
    };
  });
}
