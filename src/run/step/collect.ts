import type { SaltTree } from "../../model/tree/tree.ts";
import type { Change, Transform } from "../../transform/transform.ts";
import { type Collector, hookFailure, type Options, type Part, partOf } from "./part.ts";
import { visitFile } from "./visit.ts";

/** Runs a transform's hooks over the tree, or only those that asked for the changes to get `again`. Returns the target files that it searched. */
export function collect(
  transform: Transform,
  options: Options,
  collector: Collector,
  again?: readonly Change[],
): string[] {
  const { tree } = collector;
  const rules = transform.rules?.filter((rule) => transform.usesRule?.(rule, options) ?? true) ?? [];
  const mendsIntegers = [transform, ...rules].some((each) => each.mendsLegacyIntegers);
  const parts = [transform, ...rules]
    .filter(({ name }) => again?.some((change) => change.transform === name) ?? true)
    .map((each) => partOf(each, options, collector));
  const visitors = parts.filter((part) => part.transform.file || part.transform.scan);
  const looksAcrossFiles = parts.some((part) => part.transform.plan);
  const picksFiles = visitors.some((part) => part.transform.files);
  const scans = visitors.some((part) => part.transform.scan);
  const searched: string[] = [];
  const askers =
    again?.every((change) => change.visited) &&
    !looksAcrossFiles &&
    new Set(again.map((change) => change.visited));
  const visited =
    visitors.length === 0 ? [] : askers ? tree.paths.filter((path) => askers.has(path)) : tree.paths;

  let done = 0;
  for (const path of visited) {
    done++;
    const isGiven = collector.isGiven(path);
    if (!isGiven && !scans) continue;
    const byDefault = mayHoldStates(path, tree);
    if (!byDefault && !picksFiles) continue;
    const interested = visitors.filter(
      (part) => (isGiven || part.transform.scan) && (part.transform.files?.(path, tree) ?? byDefault),
    );
    if (interested.length === 0) continue;
    if (isGiven) searched.push(path);
    const facts = countFacts(interested);
    visitFile(path, interested, { name: transform.name, mendsIntegers }, collector);
    collector.onFileDone(path, done, visited.length);
    // A plan is likely to come back to a file that gave it facts.
    if (countFacts(interested) === facts) tree.release(path);
  }
  for (const { transform: each, facts, context } of parts) {
    try {
      each.plan?.(facts, context);
    } catch (error) {
      throw hookFailure(each, "while planning", error);
    }
  }
  return visitors.length === 0
    ? tree.paths.filter((path) => path.endsWith(".sls") && collector.isGiven(path))
    : searched;
}

const countFacts = (parts: readonly Part[]): number =>
  parts.reduce((sum, { facts }) => sum + facts.length, 0);

/** Most files are plainly not templates, which spares a search for imports in a run on one file. */
function mayHoldStates(path: string, tree: SaltTree): boolean {
  return !/\.(?:md|rst|py|png|svg|json|js|ts|go|rb)$/.test(path) && tree.mayBeTemplate(path);
}
