import {
  addEntry,
  defineTransform,
  hasValue,
  intendingKey,
  isAlwaysThere,
  isWildcard,
  printerOfKey,
  removeEntries,
  setEntry,
  UsageError,
} from "salt-codemod/internal";
import { valueOption } from "../common/options.ts";
import { homesAmong, mayCreate, mayCreateAnywhere } from "./creation.ts";
import { chosen, describe, findSpots, reportDoubts, reportNoMatch } from "./find.ts";
import { checkKeyOptions, keyOptions, LIMITS, PATHS, partsOf } from "./options.ts";

export default defineTransform({
  name: "set-key",
  summary: "Give a key one value in pillar, data files, map files and arguments",
  pointsAtSecrets: true,
  description:
    `${PATHS}\n\n` +
    "The key is set wherever it is, and added to every mapping that the rest of the path names. Where only some Jinja " +
    "branches of such a mapping have it, it is written once for all. In a Jinja mapping the value is written as Jinja, " +
    "and a `filter_by` table with a `base` gains a key in that row alone.\n\n" +
    "If no given file has the key or its parent, a path without a wildcard is created in the one file that has the " +
    "most of it, or in the only file that is given. If that is not one file, nothing is written: name one, or pass " +
    "`--create`. A path with a wildcard creates only its last part. Nothing is created with `--was`, or straight after `**`.",
  example: {
    command: "salt-codemod apply set-key --key context:port --value 8080",
    before:
      "/etc/app.conf:\n  file.managed:\n    - contents: ''\n    - context:\n        port: 80  # public\n",
    after:
      "/etc/app.conf:\n  file.managed:\n    - contents: ''\n    - context:\n        port: 8080  # public\n",
  },
  limits: [
    ...LIMITS,
    "Adding a key where Jinja prints others needs `--unsafe`, since Salt rejects one that is printed twice.",
  ],
  options: {
    ...keyOptions,
    value: valueOption,
    create: {
      type: "boolean",
      description: "Create a path without a wildcard in every given pillar and data file that lacks it",
    },
  },
  check(options) {
    checkKeyOptions(options);
    if (options.create && (options.was !== undefined || partsOf(options).some(isWildcard)))
      throw new UsageError(
        "--create is for a path without a wildcard, and cannot go with --was. Leave one out",
      );
  },
  plan(_, context) {
    const { options, change, warn } = context;
    const { key, value, delimiter } = options;
    const parts = partsOf(options);
    const isPlain = !parts.some(isWildcard);
    const search = findSpots(context, mayCreateAnywhere(context));
    const spots = chosen(context, search.spots);
    // An entry that is added beside `<<` wins over it, and one beside Jinja is withheld.
    const mayAdd = mayCreate(options);
    const doubts = search.doubts.filter(({ isAtEnd, at }) => !(isAtEnd && mayAdd && at.shape === "mapping"));
    const isHidden = reportDoubts(context, search.spots, doubts);
    const homes = new Set(homesAmong(context, spots, isHidden));

    for (const spot of spots) {
      const { root, holder, found, depth, isOpen } = spot;
      const rest = parts.slice(depth);
      const isMissing = homes.has(spot) && !isAlwaysThere(holder, found);
      // As in `env`, whose items have one key each.
      const isKeyed =
        holder.written.syntax === "yaml" &&
        !isWildcard(parts[depth - 1]) &&
        !/^\d+$/.test(rest[0] ?? "") &&
        holder.children().length > 0 &&
        holder.children().every((item) => item.shape === "mapping" && item.children().length === 1);
      if (isMissing && (holder.shape === "scalar" || (holder.shape === "list" && !isKeyed))) {
        if (!isWildcard(parts[depth - 1]))
          warn(holder, "not-a-mapping", `this is a ${holder.shape}, so ${key} was not added to it`);
        continue;
      }
      const { written, path, start } = holder;
      const printer =
        isMissing &&
        written.syntax !== "jinja" &&
        !(written.syntax === "top" && written.body.scope) &&
        printerOfKey(context.tree, path, written.syntax === "top" ? undefined : start, rest[0] ?? "");
      if (printer) {
        context.refuse(
          printer,
          "hidden-key",
          `Jinja prints this into ${path} as ${key}, and others may print it too. Edit it by hand`,
        );
        continue;
      }
      const edits = isMissing
        ? [addEntry(spot, rest, value), ...removeEntries(spot, found, true)]
        : found.filter((entry) => !hasValue(entry, value)).map((entry) => setEntry(root, entry, value));
      change(
        `set ${describe(spot, rest, delimiter)}`,
        edits.map((made) => intendingKey(spot, rest[0] ?? "", made)),
        {
          isFreeform: true,
          unsafe: isMissing && isOpen ? `Jinja may print ${rest[0]} here too` : undefined,
        },
      );
    }
    const isMatched = homes.size > 0 || spots.some(({ found }) => found.length > 0);
    if (!isMatched && !isHidden && !(isPlain && mayAdd)) reportNoMatch(context);
  },
});
