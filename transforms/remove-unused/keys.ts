import {
  entryAt,
  groupBy,
  intendingKey,
  removeEntries,
  type TransformContext,
  type Unused,
} from "salt-codemod/internal";
import { emptiedReason } from "../keys/remove-key.ts";

/** The keys of one mapping go in one change, since the last to go leaves `{}`. */
export function removeKeys(unused: readonly Unused[], { tree, change, refuse }: TransformContext): void {
  const found = unused.flatMap((key) => {
    const place = entryAt(tree, key);
    if (!place)
      refuse(key, "hidden-key", `Jinja prints \`${key.name}\` into pillar from here. Remove it by hand`);
    return place ? { ...place, key } : [];
  });
  const mappingOf = ({ spot: { holder } }: (typeof found)[number]): string =>
    `${holder.path} ${holder.start} ${holder.written.syntax} ${holder.label}`;
  for (const keys of groupBy(found, mappingOf).values()) {
    const [first] = keys;
    if (!first) continue;
    const starts = new Set(keys.map(({ entry }) => entry.start));
    const spot = {
      ...first.spot,
      found: first.spot.holder.children().filter(({ start }) => starts.has(start)),
    };
    const edits = removeEntries(spot, spot.found).map((made) =>
      spot.found.reduce((each, { label }) => intendingKey(spot, label, each), made),
    );
    change(`remove ${keys.map(({ key }) => key.name).join(", ")}`, edits, {
      unsafe: emptiedReason(spot) ?? "something outside the tree may read pillar",
    });
  }
}
