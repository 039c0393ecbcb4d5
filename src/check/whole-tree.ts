// Checks a whole tree in parts, each a query, so that a later run repeats only those that a change reaches.
import { stronglyConnected } from "../base/graphs.ts";
import { addTo, groupBy } from "../base/maps.ts";
import type { Queries } from "../base/queries.ts";
import { Checker, type CheckSession } from "./checker.ts";
import type { Finding } from "./finding.ts";
import { localFindings } from "./local.ts";
import { checkConflicts, declaredIds } from "./rules/conflicts.ts";
import { checkCycle, waitsIn } from "./rules/cycles.ts";
import { checkEnvironments } from "./rules/environments.ts";
import { checkFiles } from "./rules/files.ts";
import { checkRequisites } from "./rules/requisites.ts";
import { checkJson } from "./rules/yaml-syntax.ts";

/** The rules that ask what the references of a render name in the rest of the tree. */
const REFERENCE_RULES = [checkJson, checkFiles, checkEnvironments, checkRequisites];

/** Some entries that must be checked together, and what for: some IDs, or a step of a cycle. */
type Group = [paths: string[], subjects: string[]];

/** Defines the parts. The function that it gives runs them. */
export function wholeTreeCheck(session: CheckSession, queries: Queries): () => Finding[] {
  const { loads } = session.tree.index;
  const checkerOf = (...paths: readonly string[]): Checker =>
    new Checker(session, paths.map(loads.renderer.of));
  const groupQuery = (name: string, check: (checker: Checker, subjects: string[]) => void) => {
    const query = queries.define(name, (key) => {
      const [paths, subjects] = JSON.parse(key) as Group;
      const checker = checkerOf(...paths);
      check(checker, subjects);
      return checker.findings;
    });
    return (group: Group): Finding[] => query(JSON.stringify(group));
  };
  const slsPaths = (): string[] => loads.entryPaths().filter((path) => path.endsWith(".sls"));

  const findingsOf = queries.define("findings of entry", (path) => {
    const checker = checkerOf(path);
    const local = localFindings(checker);
    for (const rule of REFERENCE_RULES) rule(checker);
    return [...local, ...checker.findings.slice(local.length)];
  });
  const idsOf = queries.define("declared IDs", (path) => declaredIds(checkerOf(path)));
  const waitsOf = queries.define("waits", (path) => waitsIn(checkerOf(path)));
  const sharedIds = queries.define("shared IDs", () => groupsSharingIds(slsPaths(), idsOf));
  const withCycles = queries.define("groups with cycles", () => groupsWithCycles(slsPaths(), waitsOf));
  const conflictsIn = groupQuery("conflicts", (checker, ids) => checkConflicts(checker, new Set(ids)));
  const cyclesIn = groupQuery("cycles", (checker, [step = ""]) => checkCycle(checker, step));

  return () => [
    ...loads.entryPaths().flatMap((path) => findingsOf(path)),
    ...sharedIds("").flatMap(conflictsIn),
    ...withCycles("").flatMap(cyclesIn),
  ];
}

function groupsSharingIds(paths: readonly string[], idsOf: (path: string) => readonly string[]): Group[] {
  const holders = new Map<string, string[]>();
  for (const path of paths) for (const id of idsOf(path)) addTo(holders, id, path);
  const shared = [...holders].filter(([, some]) => some.length > 1);
  return [...groupBy(shared, ([, some]) => some.join("\0")).values()].map((same) => [
    same[0]?.[1] ?? [],
    same.map(([id]) => id),
  ]);
}

function groupsWithCycles(
  paths: readonly string[],
  waitsOf: (path: string) => ReturnType<typeof waitsIn>,
): Group[] {
  const waits = new Map<string, { path: string; awaited: string }[]>();
  for (const path of paths)
    for (const [waiting, all] of waitsOf(path))
      for (const awaited of all) addTo(waits, waiting, { path, awaited });
  const from = (step: string): readonly { path: string; awaited: string }[] => waits.get(step) ?? [];
  return stronglyConnected(waits.keys(), (step) => from(step).map(({ awaited }) => awaited)).flatMap(
    (component): Group[] => {
      const inside = new Set(component);
      const own = new Set(
        component.flatMap(from).flatMap(({ path, awaited }) => (inside.has(awaited) ? path : [])),
      );
      return own.size > 0 ? [[[...own].sort(), component.slice(0, 1)]] : [];
    },
  );
}
