import {
  defineTransform,
  intendingKey,
  isAlwaysThere,
  keyReaders,
  type Note,
  type PathMatch,
  removeEntries,
} from "salt-codemod/internal";
import { chosen, describe, findSpots, reportDoubts, reportNoMatch } from "./find.ts";
import { checkKeyOptions, keyOptions, LIMITS, PATHS, partsOf } from "./options.ts";

/** Why it is unsafe that no key may be left. Pillar may be empty, unless an include puts it under a key. */
export function emptiedReason({ root, holder, found }: PathMatch): string | undefined {
  const isPillar = root.kind === "pillar";
  if (holder.written.syntax !== "top" || (isPillar && !root.above?.length) || holder.hasHoles)
    return undefined;
  const leaving = new Set(found);
  if (
    isAlwaysThere(
      holder,
      holder.children().filter((entry) => !leaving.has(entry)),
    )
  )
    return undefined;
  return `no key may be left, and ${isPillar ? "the key that this file is included under goes too" : "empty YAML loads as None"}`;
}

export default defineTransform({
  name: "remove-key",
  summary: "Remove a key from pillar, data files, map files and arguments",
  pointsAtSecrets: true,
  description:
    `${PATHS}\n\n` +
    "A mapping that loses its last key becomes `{}`, and an item of a YAML list goes with its last key. Each place " +
    "that still reads a removed key gets a warning: a look-up in Jinja, an argument such as `contents_pillar`, a " +
    "target, a `filter_by` that may pick it as a row, or a template that had it from `context`. So does Python, a script, a template in another language, or " +
    "`contents` that Salt renders again, where it spells the key.",
  example: {
    command: "salt-codemod apply remove-key --key env:DEBUG",
    before: "make:\n  cmd.run:\n    - env:\n      - DEBUG: '1'\n      - LANG: C\n",
    after: "make:\n  cmd.run:\n    - env:\n      - LANG: C\n",
  },
  limits: [
    ...LIMITS,
    "Code that takes a whole mapping, as a loop or `| json` does, does not count as reading one key.",
    "Removing the last key of a data file or a `load_yaml` block needs `--unsafe`, since it then loads as `None`. So does the last key of a pillar file that is included under a key.",
  ],
  options: keyOptions,
  check: checkKeyOptions,
  plan(_, context) {
    const { tree, options, change } = context;
    const last = partsOf(options).at(-1) ?? "";
    const search = findSpots(context);
    const spots = chosen(context, search.spots).filter(({ found }) => found.length > 0);
    const isHidden = reportDoubts(context, search.spots, search.doubts);
    if (spots.length === 0) return isHidden ? undefined : reportNoMatch(context);

    const keyed = ({ root, found }: PathMatch) => found.map((entry) => ({ root, entry }));
    const readersOf = keyReaders(tree, spots.flatMap(keyed), partsOf(options));
    const message = (isSeen: boolean): string =>
      `this ${isSeen ? "still reads" : "may still read"} ${options.key}, which is removed. Check that it has a default, or gets the key elsewhere`;
    for (const spot of spots) {
      const notes = keyed(spot)
        .flatMap(readersOf)
        .map((at): Note => ({ at, severity: "warning", code: "still-read", message: message(at.isSeen) }));
      change(
        `remove ${describe(spot, [last], options.delimiter)}`,
        removeEntries(spot, spot.found).map((made) => intendingKey(spot, last, made)),
        {
          notes,
          isFreeform: true,
          unsafe: emptiedReason(spot),
        },
      );
    }
  },
});
