import { isDeepStrictEqual } from "node:util";
import { isGlob } from "../salt/globs.ts";
import type { Claims } from "./claims.ts";
import { type Run, RunComparison } from "./compare-states.ts";
import { pairUp } from "./pairing.ts";
import type { Renames } from "./renames.ts";
import type { Difference, Finding } from "./report.ts";
import { graphOf, Targets } from "./requisites.ts";
import type { Compilation, Result } from "./run-driver.ts";
import { type Side, slsName } from "./side.ts";
import { isMapping, statesOf } from "./states.ts";

/** One SLS with all that it includes, or the highstate, as Salt compiled it on one side. */
export interface Unit extends Run {
  readonly name: string;
  readonly path: string;
  /** Salt's reason, if it did not compile. */
  readonly error: string | undefined;
  /** The files that Salt read for it. */
  readonly paths: readonly string[];
}

export type UnitPair = readonly [before: Unit | undefined, after: Unit | undefined];

/** Salt's message without its excerpt or traceback, which may hold secrets. */
export function reasonOf({ errors: [first] }: Result): string | undefined {
  // Of an import that it cannot find, Salt gives only the name.
  return first
    ?.replace(/Jinja error: (\S+)\n(?=.*TemplateNotFound)/s, "Jinja cannot find $1\n")
    .split(/\n\n|\n---|\nTraceback|\n\S*\(\d+\):/)[0]
    ?.replace(/\s+/g, " ")
    .trim();
}

export function unitsOf(
  side: Side,
  names: ReadonlyMap<string, string>,
  { results, version }: Compilation,
): Unit[] {
  const states = results.map(statesOf);
  const everywhere = new Targets(states.flat());
  const found = new Map<string, string | undefined>();
  const find = (name: string): string | undefined => {
    if (!found.has(name)) found.set(name, side.find(name));
    return found.get(name);
  };
  return [...names].map(([name, path], index) => {
    const [result, own] = [results[index] as Result, states[index] ?? []];
    const files = result.files.filter(find);
    // Before 3008 an `sls:` requisite may name a file without states. From then on, a glob may match none.
    const allowsEmptySls = (target: string): boolean =>
      Number.parseInt(version, 10) < 3008 ? files.some((file) => slsName(file) === target) : isGlob(target);
    return {
      name,
      path,
      error: reasonOf(result),
      paths: files.flatMap((file) => find(file) ?? []),
      states: own,
      ...graphOf(own, result.missingTargets ?? [], allowsEmptySls),
      resolvesElsewhere: (reference) => everywhere.of(reference).length > 0,
      serves: (file) => find(file) !== undefined,
    };
  });
}

export function pairUnits(before: readonly Unit[], after: readonly Unit[], renames: Renames): UnitPair[] {
  const name = (unit: Unit): string => slsName(unit.name);
  // A file that was moved by hand is known by its states.
  const ids = (unit: Unit): unknown => (unit.states.length > 0 ? unit.states.map(({ id }) => id) : unit.name);
  const pairs = pairUp(before, after, [
    [(unit) => renames.sls(unit.name), name],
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
export function compareUnits(pairs: readonly UnitPair[], claims: Claims, renames: Renames): Difference[] {
  const differences = new Map<string, Finding & { applying: string[] }>();
  for (const [before, after] of pairs) {
    const unit = (after ?? before) as Unit;
    for (const finding of compareUnit(before, after, unit, claims, renames)) {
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
  claims: Claims,
  renames: Renames,
): Finding[] {
  if (before?.error) return [];
  if (after?.error) return [{ kind: "broken", after: after.error, claimed: false }];
  const nothing: Run = { ...unit, states: [], edges: new Map(), dangling: new Map() };
  const findings = new RunComparison(before ?? nothing, after ?? nothing, claims, renames).findings();
  // What a new or deleted SLS includes is neither new nor gone.
  const isOwn = ({ state }: Finding): boolean => slsName(state?.sls ?? "") === unit.name;
  return before && after ? findings : findings.filter(isOwn);
}

export function comparePillar(before: Result, after: Result, claims: Claims, renames: Renames): Difference[] {
  if (after.errors.length > before.errors.length) {
    const errors = [...after.errors.filter((error) => !before.errors.includes(error)), ...after.errors];
    return [
      { kind: "broken", name: "pillar", after: reasonOf({ ...after, errors }), claimed: false, applying: [] },
    ];
  }
  function* walk(old: unknown, now: unknown, keys: readonly string[]): Generator<Difference> {
    if (isDeepStrictEqual(old, now)) return;
    const [from = {}, to = {}] = [old, now];
    const inner = isMapping(from) && isMapping(to) ? new Set([...Object.keys(from), ...Object.keys(to)]) : [];
    for (const key of inner) yield* walk(own(from, key), own(to, key), [...keys, key]);
    if ([...inner].length > 0) return;
    const name = keys.join(":");
    const claimed = claims.pillar(name) || renames.sameValue(old, now);
    yield { kind: "pillar", name, before: old, after: now, claimed, applying: [] };
  }
  return [...walk(before.pillar ?? {}, after.pillar ?? {}, [])];
}

function own(mapping: unknown, key: string): unknown {
  return isMapping(mapping) && Object.hasOwn(mapping, key) ? mapping[key] : undefined;
}
