import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { within } from "../run/disk/root.ts";
import type { Plan } from "../run/plan.ts";
import type { Profile } from "../run/profile.ts";
import type { FileStore } from "../run/store.ts";
import type { Intent } from "../salt/intent.ts";
import type { JinjaSettings } from "../salt/settings.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { Claims } from "./claims.ts";
import { comparePillar, compareUnits, pairUnits, reasonOf, type Unit, unitsOf } from "./compare-trees.ts";
import { copyBaseline, copyPlanned, copyStore, withScratch } from "./copies.ts";
import { Mask } from "./mask.ts";
import { Reach } from "./reach.ts";
import { Renames } from "./renames.ts";
import type { ProfileReport, Verification } from "./report.ts";
import { type Compilation, runDriver } from "./run-driver.ts";
import { findSaltPython } from "./salt-python.ts";
import { HIGHSTATE, type Roots, Side } from "./side.ts";

export interface VerifyOptions extends Roots {
  readonly store: FileStore;
  readonly jinja?: JinjaSettings;
  readonly profiles?: readonly Profile[];
  /** The Python that has Salt. By default, the one that runs `salt-call`. */
  readonly python?: string;
  readonly trust?: boolean;
  readonly showPillar?: boolean;
  /** The seconds that one render may take. */
  readonly timeout?: number;
}

interface Change {
  /** Fills the two folders with the tree as it is before and after. */
  readonly copy: (before: string, after: string) => void;
  readonly inScope: (path: string) => boolean;
  readonly plan?: Plan;
}

/** Compiles the whole tree before and after a plan, and holds the differences against its intents. */
export function verifyPlan(plan: Plan, options: VerifyOptions): Promise<Verification> {
  const copy = (before: string, after: string): void => {
    copyStore(options.store, before);
    copyPlanned(options.store, plan.files, after);
  };
  return verify({ copy, inScope: () => true, plan }, options);
}

/** Compiles the store's targets as they are, and as they are in a git revision or another folder. */
export function verifyAgainst(against: string, cwd: string, options: VerifyOptions): Promise<Verification> {
  const copy = (before: string, after: string): void => {
    copyBaseline(options.store, against, cwd, before);
    copyStore(options.store, after);
  };
  return verify({ copy, inScope: (path) => options.store.isTarget(path) }, options);
}

function verify({ copy, inScope, plan }: Change, options: VerifyOptions): Promise<Verification> {
  return withScratch(async (scratch, signal) => {
    const python = options.python ?? findSaltPython();
    const folders = [join(scratch, "before", "tree"), join(scratch, "after", "tree")] as const;
    copy(...folders);
    const [before, after] = [
      new Side(folders[0], options, options.jinja),
      new Side(folders[1], options, options.jinja),
    ];
    const intents = plan ? distinctIntents(plan) : [];
    const [claims, renames] = [new Claims(intents), new Renames(intents)];
    const reach = new Reach(
      plan?.files.map(({ path }) => path) ?? after.changedSince(before).filter(inScope),
    );

    const profiles: ProfileReport[] = [];
    let salt = "";
    for (const profile of options.profiles?.length ? options.profiles : [{}]) {
      const run = (side: Side): Promise<Compiled> =>
        compile(side, inScope, profile, { ...options, python }, signal);
      const [old, now] = await Promise.all([run(before), run(after)]);
      const mask = options.showPillar ? undefined : new Mask([old.pillar.pillar, now.pillar.pillar]);
      const masked = (reason: string | undefined): string | undefined =>
        (reason && mask?.text(reason)) ?? reason;
      const pairs = pairUnits(old.units, now.units, renames);
      const pillarError = masked(reasonOf(old.pillar));
      reach.addFiles([...old.pillarPaths, ...now.pillarPaths], pillarError);
      for (const pair of pairs) reach.addUnits(pair, claims, masked(pair[0]?.error));

      const files = pairs.filter(([one, other]) => (one ?? other)?.name !== HIGHSTATE);
      const answers = [old, now].flatMap(({ pillar, results }) =>
        [pillar, ...results].flatMap((each) => each.answers),
      );
      salt = now.version;
      profiles.push({
        name: profile.name ?? now.minion,
        differences: [
          ...comparePillar(old.pillar, now.pillar, claims, renames),
          ...compareUnits(pairs, claims, renames),
        ].map((difference) => mask?.difference(difference) ?? difference),
        answered: [...new Map(answers.map((answer) => [answer.join(" "), answer])).values()]
          .sort()
          .map(([call, how]) => ({ call, with: how })),
        slsFiles: {
          compiled: files.filter((pair) => !pair.some((unit) => unit?.error)).length,
          total: files.length,
        },
        ...(pillarError && { pillarError }),
      });
    }
    const summary = reach.summary(plan && intents);
    return { version: 1, salt, outcome: outcomeOf(profiles, summary), profiles, ...summary };
  });
}

/** Within a step, that is: a later step may well rename back and forth again. */
function distinctIntents(plan: Plan): Intent[] {
  return plan.steps.flatMap(({ intents }) => [
    ...new Map(intents.map((one) => [JSON.stringify(one), one])).values(),
  ]);
}

interface Compiled extends Compilation {
  readonly units: readonly Unit[];
  readonly pillarPaths: readonly string[];
}

async function compile(
  side: Side,
  inScope: (path: string) => boolean,
  profile: Profile,
  options: VerifyOptions & { readonly python: string },
  signal: AbortSignal,
): Promise<Compiled> {
  const { store, python, trust = false, timeout = 30 } = options;
  const given = { ...profile };
  const pillarPaths: string[] = [];
  for (const key of ["grains", "pillar", "mocks", "config"] as const) {
    const path = profile[key];
    if (typeof path !== "string") continue;
    given[key] = resolve(store.root, path);
    if (!existsSync(given[key])) throw new UsageError(`The ${key} file ${given[key]} does not exist`);
    // A pillar file in the tree, such as a formula's example, may be part of the change.
    const inTree = key === "pillar" ? within(store.root, given[key]) : undefined;
    if (!inTree || !existsSync(join(side.folder, inTree))) continue;
    given[key] = join(side.folder, inTree);
    pillarPaths.push(inTree);
  }
  const names = side.units(inScope);
  const absolute = (roots: readonly string[]): string[] => roots.map((root) => resolve(side.folder, root));
  const compilation = await runDriver({
    python,
    scratch: resolve(side.folder, ".."),
    stateRoots: absolute(options.stateRoots),
    pillarRoots: absolute(options.pillarRoots),
    jinja: { jinja_env: jinjaEnv(side.jinja.templates), jinja_sls_env: jinjaEnv(side.jinja.sls) },
    profile: given,
    trust,
    timeout,
    names: [...names.keys()],
    signal,
  });
  pillarPaths.push(...compilation.pillar.files.flatMap((file) => side.find(file, "pillarRoots") ?? []));
  return { ...compilation, units: unitsOf(side, names, compilation), pillarPaths };
}

function jinjaEnv({ trimBlocks = false, lstripBlocks = false }: JinjaSettings["sls"] = {}): object {
  return { trim_blocks: trimBlocks, lstrip_blocks: lstripBlocks };
}

function outcomeOf(
  profiles: readonly ProfileReport[],
  { changedFiles, changedStates }: Pick<Verification, "changedFiles" | "changedStates">,
): Verification["outcome"] {
  const differences = profiles.flatMap((profile) => profile.differences);
  if (differences.some(({ claimed }) => !claimed)) return "different";
  if (differences.length > 0) return "claimed";
  const unseen = [changedFiles, changedStates].some(
    (count) => count && count.total > 0 && count.compiled === 0,
  );
  const idle = changedFiles.compiled === 0 && profiles.every(({ slsFiles }) => slsFiles.compiled === 0);
  return unseen || idle ? "nothing-verified" : "same";
}
