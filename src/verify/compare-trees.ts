import { isDeepStrictEqual } from "node:util";
import { isGlob } from "../salt/globs.ts";
import type { ComparisonSettings } from "./compare-deliveries.ts";
import { type Run, RunComparison } from "./compare-states.ts";
import { pairUp } from "./pairing.ts";
import type { Renames } from "./renames.ts";
import type { Difference, VerifyFinding } from "./report.ts";
import { graphOf, type Targets } from "./requisites.ts";
import { type Compilation, type Result, reasonOf } from "./run-driver.ts";
import { type Applicable, type Side, slsName } from "./side.ts";
import { isMapping, statesOf } from "./states.ts";

/** One SLS with all that it includes, or the highstate, as Salt compiled it on one side. */
export interface Unit extends Run, Applicable {
  /** Salt's reason, if it did not compile. */
  readonly error: string | undefined;
  readonly result: Result;
}

export type UnitPair = readonly [before: Unit | undefined, after: Unit | undefined];

/** Adds their states to `everywhere`, which has all that the side has compiled. */
export function unitsOf(
  side: Side,
  applicable: readonly Applicable[],
  { results, deliveries, version }: Compilation,
  everywhere: Targets,
): Unit[] {
  return applicable.map((unit, index) => {
    const own = results[index] as Result;
    // Nothing is noted of a render that hung.
    const result = own.files.length > 0 ? own : { ...own, files: [[unit.sls, unit.path] as const] };
    const states = statesOf(result, deliveries);
    everywhere.add(states);
    // Before 3008 an `sls:` requisite may name a file without states. From then on, a glob may match none.
    const allowsEmptySls = (target: string): boolean =>
      Number.parseInt(version, 10) < 3008
        ? result.locations.some((file) => slsName(file) === target)
        : isGlob(target);
    return {
      ...unit,
      error: reasonOf(result),
      result,
      states,
      ...graphOf(states, result.missingTargets ?? [], allowsEmptySls),
      resolvesElsewhere: (reference) => everywhere.of(reference).length > 0,
      serves: side.serves,
    };
  });
}

export function pairUnits(before: readonly Unit[], after: readonly Unit[], renames: Renames): UnitPair[] {
  const name = (unit: Unit): unknown => [unit.environments[0], unit.sls];
  // A file that was moved by hand is known by its states.
  const ids = (unit: Unit): unknown => (unit.states.length > 0 ? unit.states.map(({ id }) => id) : unit.name);
  const pairs = pairUp(before, after, [
    [(unit) => [unit.environments[0], renames.sls(unit.sls)], name],
    [name, name],
    [ids, ids],
  ]);
  const paired = new Set(pairs.values());
  return [
    ...before.map((unit): UnitPair => [unit, pairs.get(unit)]),
    ...after.filter((unit) => !paired.has(unit)).map((unit): UnitPair => [undefined, unit]),
  ];
}

/** A state shows the same difference in every run that includes it, and is listed once. */
export function compareUnits(pairs: readonly UnitPair[], terms: ComparisonSettings): Difference[] {
  const differences = new Map<string, VerifyFinding & { applying: string[] }>();
  for (const [before, after] of pairs) {
    const unit = (after ?? before) as Unit;
    for (const finding of compareUnit(before, after, unit, terms)) {
      const key = JSON.stringify(finding);
      const difference = differences.get(key) ?? { ...finding, applying: [] };
      differences.set(key, difference);
      difference.applying.push(unit.name);
    }
  }
  return [...differences.values()];
}

function compareUnit(
  before: Unit | undefined,
  after: Unit | undefined,
  unit: Unit,
  terms: ComparisonSettings,
): VerifyFinding[] {
  if (before?.error) return [];
  if (after?.error) return [{ kind: "broken", after: after.error, claimed: false }];
  const nothing: Run = { ...unit, states: [], edges: new Map(), dangling: new Map() };
  const findings = new RunComparison(before ?? nothing, after ?? nothing, terms).findings();
  // What a new or deleted SLS includes is neither new nor gone.
  const isOwn = ({ state }: VerifyFinding): boolean => slsName(state?.sls ?? "") === unit.sls;
  return before && after ? findings : findings.filter(isOwn);
}

export function comparePillar(
  before: Result,
  after: Result,
  { claims, renames }: ComparisonSettings,
): Difference[] {
  if (after.errors.length > before.errors.length) {
    const errors = [...after.errors.filter((error) => !before.errors.includes(error)), ...after.errors];
    return [{ kind: "broken", name: "pillar", after: reasonOf({ errors }), claimed: false, applying: [] }];
  }
  const [expected, actual] = [before.expected ?? before.pillar, after.pillar].map((pillar) =>
    renames.plainData(pillar),
  );
  const isFromClaimedFile = claims.files(before.files.map(([, path]) => path));
  function* walk(old: unknown, now: unknown, keys: readonly string[]): Generator<Difference> {
    if (isDeepStrictEqual(old, now)) return;
    const [from = {}, to = {}] = [old, now];
    const inner = isMapping(from) && isMapping(to) ? new Set([...Object.keys(from), ...Object.keys(to)]) : [];
    for (const key of inner) yield* walk(own(from, key), own(to, key), [...keys, key]);
    if ([...inner].length > 0) return;
    const name = keys.join(":");
    const [wanted, found] = [expected, actual].map((pillar) =>
      keys.map((key) => renames.plain(key)).reduce(own, pillar),
    );
    const claimed =
      claims.pillar(name) ||
      renames.sameValue(old, now) ||
      (isEmpty(wanted) && isEmpty(found) && now === undefined) ||
      renames.sameValue(wanted, found) ||
      isFromClaimedFile;
    yield { kind: "pillar", name, before: old, after: now, claimed, applying: [] };
  }
  return [...walk(before.pillar ?? {}, after.pillar ?? {}, [])];
}

/** A parent that a moved key leaves empty goes with it. */
function isEmpty(value: unknown): boolean {
  return value === undefined || (isMapping(value) && Object.values(value).every(isEmpty));
}

function own(mapping: unknown, key: string): unknown {
  return isMapping(mapping) && Object.hasOwn(mapping, key) ? mapping[key] : undefined;
}
