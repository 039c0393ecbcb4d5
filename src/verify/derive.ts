import { posix } from "node:path";
import { groupBy, memoized } from "../base/maps.ts";
import { testsIn } from "../jinja/conditions.ts";
import { spanAt } from "../jinja/source.ts";
import { walkExpression } from "../jinja/walk.ts";
import { valuesIn } from "../model/render/observed.ts";
import {
  type Constraint,
  constraintsAgainst,
  constraintsOf,
  constraintsOfPresence,
  constraintsOfTarget,
  matching,
} from "../model/runs/constraints.ts";
import { type Route, Routes } from "../model/runs/routes.ts";
import type { Profile } from "../run/profile.ts";
import { isUnder } from "../salt/paths.ts";
import type { ChangedFile } from "./changes.ts";
import { CopiedTests } from "./copied-tests.ts";
import type { UnreachedGoal } from "./coverage.ts";
import { type Assumption, type Minion, ProfileOverrides } from "./profile-overrides.ts";
import type { Reach } from "./reach.ts";
import type { Side } from "./side.ts";

/** A profile to lay over the first real one, and the files that it should make Salt render. */
export interface Derived {
  readonly profile: Profile;
  readonly paths: ReadonlySet<string>;
}

/** From the most lifelike to the least. Each stage is for what the earlier ones left. */
const STAGES = [
  { profiles: 8, solves: true, assumes: false, isAlone: false },
  { profiles: 6, solves: false, assumes: true, isAlone: false },
  // What is assumed for one line may break its file for another.
  { profiles: 10, solves: true, assumes: true, isAlone: true },
] as const;

export const MOST_DERIVED = STAGES.reduce((sum, { profiles }) => sum + profiles, 0);

type Stage = (typeof STAGES)[number];

interface Attempt {
  readonly key: string;
  readonly path: string;
  readonly paths: readonly string[];
  readonly constraints: readonly Constraint[];
  readonly assumptions: readonly Assumption[];
}

/** Makes up profiles that take Salt to the changed lines that it has not rendered. */
export class Deriver {
  readonly #reach: Reach;
  readonly #sides: readonly [Side, Side];
  readonly #files: readonly ChangedFile[];
  readonly #copies: CopiedTests;
  readonly #blank: ProfileOverrides;
  /** The conditions that the real profiles meet, and that need not be assumed. */
  readonly #met = new Set<string>();

  constructor(reach: Reach, files: readonly ChangedFile[], sides: readonly [Side, Side], real: Minion) {
    this.#reach = reach;
    this.#files = files;
    this.#sides = sides;
    this.#copies = new CopiedTests(files, sides);
    this.#blank = new ProfileOverrides(real);
    for (const gap of reach.gaps())
      for (const { path, test, holds, witness } of this.#routesOf(gap.side)
        .to(gap, false)
        .flatMap((each) => each.conditions))
        if (witness !== undefined && reach.coverageOf(gap.side).isRendered(path, witness))
          this.#met.add(`${path} ${holds} ${test.text}`);
  }

  /** Each is made from what is still not reached when it is asked for. */
  *profiles(): Generator<Derived> {
    const done = new Set<string>();
    for (const stage of STAGES) {
      const tried = new Set<string>();
      const attemptsAt = memoized((key: string) =>
        this.#attempts(gaps.get(key)?.[0] as UnreachedGoal, stage),
      );
      let gaps = new Map<string, UnreachedGoal[]>();
      for (let count = 0; count < stage.profiles; count++) {
        gaps = groupBy(this.#reach.gaps(), (gap) => this.#keyOf(gap));
        const attempts = [...gaps]
          .sort(([, a], [, b]) => b.length - a.length)
          .flatMap(([key]) => attemptsAt(key).find((each) => !tried.has(each.key)) ?? []);
        if (attempts.length === 0) break;
        const derived = this.#pack(attempts, stage, tried);
        const key = JSON.stringify(derived.profile);
        const paths = [...derived.paths].filter((path) => !done.has(`${key} ${path}`));
        for (const path of paths) done.add(`${key} ${path}`);
        if (paths.length > 0) yield derived;
      }
    }
  }

  #keyOf({ side, path, start, rows, fails, misses }: UnreachedGoal): string {
    return JSON.stringify([
      side.folder,
      path,
      side.probesOf(path)?.at(start),
      rows.map(({ row }) => row.start),
      fails?.text ?? misses?.text,
      this.#reach.coverageOf(side).emptyTablesOf(path).length,
    ]);
  }

  /** One profile for as many attempts as go together. */
  #pack(attempts: readonly Attempt[], stage: Stage, tried: Set<string>): Derived {
    let made = this.#blank;
    const [paths, own] = [new Set<string>(), new Set<string>()];
    for (const attempt of attempts) {
      const joined =
        stage.isAlone && own.has(attempt.path)
          ? undefined
          : made.with(attempt.constraints, attempt.assumptions);
      if (!joined && made !== this.#blank) continue;
      tried.add(attempt.key);
      made = joined ?? made;
      own.add(attempt.path);
      for (const path of attempt.paths) paths.add(path);
    }
    const { pillar, ...rest } = made.profile;
    const examples = this.#examples().filter((example) =>
      [...own].some((path) => isUnder(posix.dirname(example), path)),
    );
    const layers = [...(stage.solves ? examples : []), ...(pillar ? [pillar].flat() : [])];
    return { profile: { ...rest, ...(layers.length > 0 && { pillar: layers }), standIn: true }, paths };
  }

  #examples(): string[] {
    const [before, after] = this.#sides;
    return before.tree.paths.filter(
      (path) => posix.basename(path) === "pillar.example" && after.tree.has(path),
    );
  }

  #attempts(gap: UnreachedGoal, { solves, assumes }: Stage): Attempt[] {
    const routes = this.#routesOf(gap.side);
    const found = [...routes.to(gap, false), ...(solves ? routes.to(gap, true) : [])];
    const { tree } = gap.side;
    const startsInSalt = ({ paths }: Route): boolean =>
      paths.some((path) => path.endsWith(".sls")) || tree.index.isRendered(gap.path);
    // A tree may not compile at all for a system that its tables lack.
    const tables = this.#reach.coverageOf(gap.side).emptyTablesOf(gap.path);
    const ways = [
      [],
      ...(tables.length > 0
        ? [tables.map(({ key, rows }) => matching("grains", key.split(":"), ...rows))]
        : []),
    ];
    return found.filter(startsInSalt).flatMap((toPlace) =>
      ways.map((picks) => {
        const route = failing(toPlace, gap);
        const rows = gap.rows.flatMap(({ row, choice: { by, key } }) =>
          by === "top" ? [] : matching(by, key.split(":"), row.key),
        );
        const constraints = this.#blank.possibleOf([
          ...rows,
          ...(gap.misses ? constraintsAgainst(gap.misses) : []),
          ...(solves ? [...this.#constraintsOf(route, gap.side), ...this.#keysReadAt(gap)] : []),
          ...picks,
        ]);
        const assumptions = assumes ? this.#assumptionsOf(route, gap.side) : [];
        const { profile } = this.#blank.with(constraints, assumptions) ?? this.#blank;
        return {
          key: JSON.stringify([route.paths, profile]),
          path: gap.path,
          paths: route.paths,
          constraints,
          assumptions,
        };
      }),
    );
  }

  #constraintsOf({ conditions, target }: Route, side: Side): Constraint[] {
    return [
      ...conditions
        .toReversed()
        .flatMap(({ path, test, holds }) =>
          constraintsOf(test.expression, holds, this.#valuesOf(side)(path)),
        ),
      ...(target ? constraintsOfTarget(target) : []),
    ];
  }

  /** In a file that does not compile, the keys that a tag reads are given, so that both sides read the same. */
  #keysReadAt({ side, path, start }: UnreachedGoal): Constraint[] {
    const tag = this.#reach.coverageOf(side).isRead(path)
      ? undefined
      : spanAt(side.templateOf(path)?.tags ?? [], start);
    const constraints: Constraint[] = [];
    for (const root of tag?.kind === "output" ? tag.expressions : [])
      walkExpression(
        root,
        (each) => void constraints.push(...constraintsOfPresence(this.#valuesOf(side)(path)(each))),
      );
    return constraints;
  }

  #assumptionsOf({ conditions, target }: Route, side: Side): Assumption[] {
    const assumptions = conditions
      .filter(
        ({ path, test, holds }) =>
          !this.#met.has(`${path} ${holds} ${test.text}`) && !this.#isRewritten(side, path, test.text),
      )
      .map(({ path, test, holds }) => ({ path, text: test.text, holds }));
    const picked =
      target?.node.name === undefined
        ? []
        : [{ path: target.node.path, text: target.node.name, holds: true }];
    return [
      ...assumptions,
      ...picked.filter(({ path, text }) =>
        this.#sides.every((each) => each.tree.has(path) && each.text(path).includes(text)),
      ),
    ].flatMap((each) =>
      this.#copies
        .filesSharing(this.#fileOf(side, each.path)?.after ?? each.path, each.text)
        .map((path) => ({ ...each, path })),
    );
  }

  /** To assume a test on one side, and not what took its place on the other, would make up a difference. */
  #isRewritten(side: Side, path: string, text: string): boolean {
    const file = this.#fileOf(side, path);
    if (!file?.before || !file.after) return false;
    const [old, now] = [
      this.#testsOf(this.#sides[0])(file.before),
      this.#testsOf(this.#sides[1])(file.after),
    ];
    const [own, other] = side === this.#sides[0] ? [old, now] : [now, old];
    return !other.has(text) && [...other].some((each) => !own.has(each));
  }

  #fileOf(side: Side, path: string): ChangedFile | undefined {
    return this.#files.find((file) => (side === this.#sides[0] ? file.before : file.after) === path);
  }

  readonly #routesOf = memoized((side: Side) => new Routes(side.tree, side.templateOf));
  readonly #valuesOf = memoized(({ tree }: Side) => memoized((path: string) => valuesIn(tree, path)));
  readonly #testsOf = memoized((side: Side) =>
    memoized((path: string) => {
      const template = side.templateOf(path);
      return new Set(template ? testsIn(template).map(({ text }) => text) : []);
    }),
  );
}

/** A route to a test or a target, made into one on which that fails. */
function failing(route: Route, { path, fails, misses }: UnreachedGoal): Route {
  const { conditions, paths } = route;
  if (!fails) return misses ? { conditions, paths } : route;
  const others = conditions.filter((each) => each.test.expression !== fails.expression);
  return { ...route, conditions: [...others, { path, test: fails, holds: false, witness: undefined }] };
}
