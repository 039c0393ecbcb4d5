import { join } from "node:path";
import type { Profile } from "../run/profile.ts";
import type { Intent } from "../salt/intent.ts";
import type { ChangedFile } from "./changes.ts";
import { Claims } from "./claims.ts";
import { type ComparisonSettings, failureOf } from "./compare-deliveries.ts";
import { comparePillar, compareUnits, pairUnits, type Unit, unitsOf } from "./compare-trees.ts";
import { compile, type Request } from "./compile.ts";
import { CopiedTests } from "./copied-tests.ts";
import { Reach } from "./reach.ts";
import { Renames } from "./renames.ts";
import type { ProfileReport } from "./report.ts";
import { Targets } from "./requisites.ts";
import { type Compilation, type Notes, reasonOf } from "./run-driver.ts";
import { type Applicable, HIGHSTATE, type Side } from "./side.ts";

export interface Comparison {
  readonly sides: readonly [before: Side, after: Side];
  readonly files: readonly ChangedFile[];
  readonly intents: readonly Intent[];
  readonly inScope: (path: string) => boolean;
}

type Settings = Pick<Request, "root" | "python" | "trust" | "timeout" | "signal" | "texts">;

const FEW_FILES = 10;

const pathsIn = ({ files }: Notes): string[] => files.map(([, path]) => path);

/** Compiles both sides for one profile after another, and keeps what they add up to. */
export class Verifier {
  readonly reach: Reach;
  /** Every pillar that was compiled. */
  readonly pillars: unknown[] = [];
  /** The state tree's files that Salt read, on both sides. */
  readonly sources = new Set<string>();
  readonly #comparison: Comparison;
  readonly #settings: Settings;
  readonly #claims: Claims;
  readonly #copies: CopiedTests;
  readonly #renames: Renames;
  readonly #applicable: ReadonlyMap<Side, readonly Applicable[]>;
  /** All the states of each side, for any profile. */
  readonly #everywhere = [new Targets([]), new Targets([])] as const;
  /** The names of the units that read each file, or whose templates do. */
  readonly #readers = new Map<string, Set<string>>();

  constructor(comparison: Comparison, settings: Settings) {
    const { sides, files, intents, inScope } = comparison;
    this.#comparison = comparison;
    this.#settings = settings;
    this.reach = new Reach(files, ...sides);
    this.#claims = new Claims(intents);
    this.#copies = new CopiedTests(files, sides);
    this.#renames = new Renames(intents);
    this.#applicable = new Map(sides.map((side) => [side, side.applicable(inScope)]));
  }

  /** With `paths`, it compiles only what is one of those files, or reads one that changed. */
  async run(
    profile: Profile,
    paths?: ReadonlySet<string>,
  ): Promise<{ report: ProfileReport; compiled: Compilation }> {
    const [before, after] = this.#comparison.sides;
    const names = paths && this.#namesFor(paths);
    const [old, now] = await Promise.all([
      this.#compile(before, profile, names),
      this.#compile(after, profile, names),
    ]);
    const [renames, { guardedKeys }] = [this.#renames, this.reach];
    const pairs = pairUnits(old.units, now.units, renames).map(
      ([one, other]) =>
        [
          one,
          other && { ...other, error: failureOf(other.result, one?.result, { renames, guardedKeys }) },
        ] as const,
    );
    const pillarError = reasonOf(old.pillar);
    const standIns = new Set<string>();
    const answers = new Map<string, readonly [string, string]>();
    const note = (one: Notes | undefined, other: Notes | undefined, failure: string | undefined): void => {
      for (const [side, notes] of [
        [before, one],
        [after, other],
      ] as const) {
        if (!notes) continue;
        for (const answer of notes.answers) answers.set(answer.join(" "), answer);
        if (failure !== undefined)
          this.reach.coverageOf(side).addFailure(pathsIn(notes), failure, notes.choices);
        else this.reach.coverageOf(side).add(notes);
        for (const key of failure === undefined ? notes.standIns : []) standIns.add(key);
      }
    };
    note(old.pillar, now.pillar, undefined);
    for (const [side, { pillar }] of [
      [before, old],
      [after, now],
    ] as const)
      this.reach.coverageOf(side).addFailure(pillar.failedFiles ?? [], reasonOf(pillar) ?? "");
    for (const [one, other] of pairs) note(one?.result, other?.result, one?.error);
    const noted = new Set<unknown>();
    const terms: ComparisonSettings = {
      claims: this.#claims,
      renames,
      guardedKeys,
      texts: this.#settings.texts,
      onDelivery(one, other) {
        if (!noted.has(one) || !noted.has(other)) note(one, other, one && reasonOf(one));
        noted.add(one).add(other);
      },
    };
    const differences = [...comparePillar(old.pillar, now.pillar, terms), ...compareUnits(pairs, terms)];
    const files = pairs.filter(([one, other]) => (one ?? other)?.sls !== HIGHSTATE);
    const notCompiled = files.flatMap((pair) => {
      const unit = pair.find((each) => each?.error);
      return unit?.error ? { sls: unit.sls, reason: unit.error } : [];
    });
    const report: ProfileReport = {
      name: profile.name ?? now.minion,
      differences,
      answered: [...answers.values()].sort().map(([call, how]) => ({ call, with: how })),
      slsFiles: { compiled: files.length - notCompiled.length, total: files.length },
      ...(notCompiled.length > 0 && { notCompiled }),
      ...(pillarError && { pillarError }),
      ...(standIns.size > 0 && {
        standIns: [...standIns].filter((key) => !key.startsWith("placeholder")).sort(),
      }),
    };
    return { report, compiled: old };
  }

  #namesFor(paths: ReadonlySet<string>): Set<string> {
    const { files, sides } = this.#comparison;
    // Where few files changed, each profile is worth trying on them all.
    const isWanted = (path: string | undefined): boolean =>
      files.length <= FEW_FILES || paths.has(path ?? "");
    const changed = files.flatMap(({ before, after }) =>
      isWanted(before) || isWanted(after) ? [before, after] : [],
    );
    const all = new Set([...paths, ...changed]);
    const isPillar = [...paths].some((path) =>
      sides.some(({ tree }) => tree.pillarRootOf(path) !== undefined),
    );
    const own = [...this.#applicable.values()]
      .flat()
      .filter(({ path, sls }) => all.has(path) || (isPillar && sls === HIGHSTATE));
    // An SLS shows its own differences. Those of a macro or a map file show only in what reads it.
    const loaded = changed.filter((path) => !own.some((unit) => unit.path === path));
    return new Set([
      ...own.map(({ name }) => name),
      ...loaded.flatMap((path) => [...(this.#readers.get(path ?? "") ?? [])]),
    ]);
  }

  async #compile(
    side: Side,
    profile: Profile,
    names: ReadonlySet<string> | undefined,
  ): Promise<Compilation & { units: Unit[] }> {
    const { sides, files, intents } = this.#comparison;
    const isBefore = side === sides[0];
    const moves = intents.filter((intent) => intent.kind === "rename-key");
    const applicable = (this.#applicable.get(side) ?? []).filter(({ name }) => names?.has(name) ?? true);
    const compiled = await compile(side, {
      ...this.#settings,
      profile: profile.assume ? { ...profile, assume: this.#copies.extend(profile.assume) } : profile,
      units: applicable,
      watched: this.reach.coverageOf(side).watched,
      pathOf: (path) => (isBefore && files.find(({ after }) => after === path)?.before) || path,
      profileMoves: isBefore
        ? moves.map((move) => ({ ...move, from: move.to, to: move.from })).reverse()
        : moves,
      plannedMoves: isBefore ? moves : [],
    });
    const units = unitsOf(side, applicable, compiled, this.#everywhere[isBefore ? 0 : 1]);
    this.pillars.push(compiled.pillar.pillar);
    const pillarPaths = new Set(pathsIn(compiled.pillar));
    for (const { name, result, states } of units)
      for (const path of new Set(
        [result, ...states.flatMap(({ deliveries }) => deliveries)].flatMap(pathsIn),
      )) {
        this.#readers.set(path, (this.#readers.get(path) ?? new Set()).add(name));
        if (!pillarPaths.has(path) && side.tree.pillarRootOf(path) === undefined)
          this.sources.add(join(side.folder, path));
      }
    return { ...compiled, units };
  }
}
