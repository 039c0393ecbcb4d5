// The SLS files and served files that nothing reaches from an entry point.
import { memoized } from "../../base/maps.ts";
import { locator } from "../../jinja/source.ts";
import { searchableText } from "../../salt/files.ts";
import type { Use } from "../references/uses.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isWhollyUnknown, type ReferenceEdge, ReferenceLeads } from "./edges.ts";
import { entryPoints, saltFiles } from "./entry-points.ts";
import { TextLeads } from "./text-edges.ts";
import type { Unused } from "./unused.ts";

/** Each file that is reached, with the first lead to it. A start has none. */
type Reached = Map<string, ReferenceEdge | undefined>;

/** Adds what the leads from some files go to, and from those. */
function follow(
  reached: Reached,
  starts: Iterable<string>,
  leadsOf: (path: string) => readonly ReferenceEdge[],
): void {
  const taken = new Set<ReferenceEdge["files"]>();
  const pending = new Set(starts);
  for (const path of pending) {
    if (!reached.has(path)) reached.set(path, undefined);
    for (const lead of leadsOf(path)) {
      if (taken.has(lead.files)) continue;
      taken.add(lead.files);
      for (const file of lead.files) if (!reached.has(file) && reached.set(file, lead)) pending.add(file);
    }
  }
}

const reachOf = perTree((tree) => {
  const [references, texts] = [new ReferenceLeads(tree), new TextLeads(tree)];
  const referencesFrom = memoized((path: string) => references.from(path));
  const sureLeads = (path: string): ReferenceEdge[] => referencesFrom(path).filter(({ doubt }) => !doubt);
  const allLeads = (path: string): ReferenceEdge[] => [...referencesFrom(path), ...texts.from(path)];
  const used: Reached = new Map();
  follow(used, entryPoints(tree), sureLeads);

  // Whatever else the repository holds may be run or read by anyone.
  const others = tree.paths.filter((path) => !saltFiles(tree).has(path));
  const linked = [...tree.links].map(([path, real]) => ({
    at: { path, start: 0 },
    files: [real, ...tree.pathsUnder(real)].filter((each) => tree.has(each)),
    doubt: "is a link to it",
  }));
  const possible: Reached = new Map(used);
  for (const lead of linked) for (const file of lead.files) if (!possible.has(file)) possible.set(file, lead);
  // References go first, since they make a better reason than a word in some text.
  follow(possible, [...possible.keys()], referencesFrom);
  follow(possible, [...possible.keys(), ...others], allLeads);
  return { used, possible, references, sureLeads, allLeads };
});

export function unusedFiles(tree: SaltTree): Unused[] {
  const { used, possible } = reachOf(tree);
  const locatorOf = memoized((path: string) => locator(searchableText(tree, path)));
  const describe = ({ at: { path, start }, doubt }: ReferenceEdge): string => {
    const place = tree.links.has(path) ? path : `${path}:${locatorOf(path)(start).line}`;
    return `${place} ${doubt ?? "names it, and may be in use"}`;
  };
  return [...saltFiles(tree)]
    .filter((path) => !used.has(path))
    .map((path) => {
      const [sls, lead] = [tree.slsNameOf(path), possible.get(path)];
      const name = sls ?? tree.locationOf(path) ?? path;
      return {
        path,
        start: 0,
        end: 0,
        kind: sls ? "sls" : "file",
        name,
        ...(lead && { doubt: describe(lead) }),
      };
    });
}

/** The references in use that could name any file, and that are taken to name only what the tree spells. */
export function unknownReferences(tree: SaltTree): Use[] {
  const { used, references } = reachOf(tree);
  return [...used.keys()]
    .flatMap((path) => references.rendersAt(path).flatMap(({ uses }) => uses))
    .filter(
      (use) => isWhollyUnknown(use) && ["source", "url", "load", "invocation", "prefix"].includes(use.via),
    )
    .filter(({ kind }) => kind !== "state");
}

/** What some files may need, directly or not, each with the place that names it. */
export function neededBy(tree: SaltTree, paths: readonly string[]): Map<string, ReferenceEdge["at"]> {
  const { possible, allLeads } = reachOf(tree);
  const reached: Reached = new Map([...possible.keys()].map((path) => [path, undefined]));
  follow(
    reached,
    paths.filter((path) => !possible.has(path)),
    allLeads,
  );
  return new Map([...reached].flatMap(([path, lead]) => (lead ? [[path, lead.at]] : [])));
}

/** The files that a file's references surely name. */
export const namedIn = (tree: SaltTree, path: string): Set<string> =>
  new Set(
    reachOf(tree)
      .sureLeads(path)
      .flatMap(({ files }) => [...files]),
  );
