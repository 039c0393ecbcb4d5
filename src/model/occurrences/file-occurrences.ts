import type { Answer } from "../answer.ts";
import { builtFrom } from "../references/built-paths.ts";
import { couldLocate } from "../references/named-files.ts";
import type { Use } from "../references/uses.ts";
import { loadsInContents } from "../states/contents.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, saysSomething } from "../values/text.ts";
import type { Occurrence } from "./occurrences.ts";
import { occurrenceAt } from "./written-uses.ts";

/** The references that spell out some words of a file's path, and leave the rest to Jinja or to Salt. */
const partlyKnownUses = perTree((tree) =>
  tree.index.renders.flatMap(({ uses }) =>
    uses.filter(
      ({ kind, name, via, named }) =>
        kind === "file" &&
        (saysSomething(name) || builtFrom(name)) &&
        (!isKnown(name) || via === "reactor" || via === "prefix" || named === "upward"),
    ),
  ),
);

/** A file itself, and all that applies, loads, renders or copies it. `path` is the file's path in the tree. */
export function occurrencesOfFile(tree: SaltTree, path: string): Answer<Occurrence> {
  const { certain, possible, complete } = tree.index.loadersOf(path);
  const location = tree.locationOf(path);
  const inPillar = tree.pillarRootOf(path) !== undefined;
  const fitting = partlyKnownUses(tree).filter(
    (use) =>
      location !== undefined &&
      use.inPillar === inPillar &&
      couldLocate(use, location) &&
      (saysSomething(use.name) || builtFrom(use.name)?.(location)),
  );
  const seen = new Set<string>();
  const distinct = (uses: readonly Use[]): Occurrence[] =>
    uses
      .map((use) => occurrenceOf(tree, use))
      .filter(({ path, start }) => !seen.has(`${path}:${start}`) && seen.add(`${path}:${start}`));
  const own: Occurrence[] = tree.has(path)
    ? [{ path, start: 0, end: 0, role: "definition", via: "file" }]
    : [];
  // A listing of the file server has the file, though what is done with the list is not known.
  const isListing = ({ via }: Use): boolean => via === "prefix";
  return {
    certain: [...own, ...distinct(certain.filter((use) => !isListing(use)))],
    possible: [
      ...distinct([...certain.filter(isListing), ...possible, ...fitting]),
      ...loadsInContents(tree).flatMap(({ at, files }) =>
        files.includes(path) ? occurrenceAt(at, "use", "contents") : [],
      ),
    ],
    complete,
  };
}

function occurrenceOf(tree: SaltTree, { path, start, end, name, via, load }: Use): Occurrence {
  const index = name.text ? tree.read(path).slice(start, end).indexOf(name.text) : -1;
  const span = index < 0 ? { start, end } : { start: start + index, end: start + index + name.text.length };
  return { path, ...span, role: "use", via: load?.tag ?? via };
}
