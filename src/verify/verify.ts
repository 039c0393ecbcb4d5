import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "../run/plan.ts";
import type { Profile } from "../run/profile.ts";
import type { FileStore } from "../run/store.ts";
import type { Intent } from "../salt/intent.ts";
import type { JinjaSettings } from "../salt/settings.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { copyBaseline, copyPlanned, copyStore, withScratch } from "./copies.ts";
import { Deriver, MOST_DERIVED } from "./derive.ts";
import { withDiff } from "./file-diff.ts";
import { Mask } from "./mask.ts";
import { overlaid } from "./profiles.ts";
import type { Difference, ProfileReport, Verification } from "./report.ts";
import type { Compilation } from "./run-driver.ts";
import { findSaltPython } from "./salt-python.ts";
import { type Roots, Side } from "./side.ts";
import { Verifier } from "./verifier.ts";

export interface VerifyOptions extends Roots {
  readonly store: FileStore;
  readonly jinja?: JinjaSettings;
  readonly profiles?: readonly Profile[];
  /** The Python that has Salt. By default, the one that runs `salt-call`. */
  readonly python?: string;
  /** Whether to make up further profiles for the changed lines that these leave. It is on unless it is false. */
  readonly derive?: boolean;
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
    const { store, python = findSaltPython(), trust = false, timeout = 30 } = options;
    const [texts, ...folders] = [
      join(scratch, "texts"),
      join(scratch, "before/tree"),
      join(scratch, "after/tree"),
    ];
    mkdirSync(texts);
    copy(...folders);
    const sides = [new Side(folders[0], options), new Side(folders[1], options)] as const;
    const files =
      plan?.files.map(({ kind, from, path }) => ({
        before: kind === "create" ? undefined : (from ?? path),
        after: kind === "delete" ? undefined : path,
      })) ?? sides[1].changedSince(sides[0]).filter(({ before, after }) => inScope(after ?? before ?? ""));
    const intents = plan ? distinctIntents(plan) : [];
    const verifier = new Verifier(
      { sides, files, intents, inScope },
      { root: store.root, python, trust, timeout, signal, texts },
    );

    const [first = {}, ...others] = options.profiles ?? [];
    const { report, compiled } = await verifier.run(first);
    const profiles = [report];
    for (const profile of others) profiles.push((await verifier.run(profile)).report);
    if (options.derive !== false && verifier.reach.gaps().length > 0) {
      const real = { pillar: compiled.pillar.pillar ?? {}, grains: compiled.grains };
      profiles.push(
        ...(await runDerived(verifier, new Deriver(verifier.reach, files, sides, real), first, profiles)),
      );
    }

    const summary = verifier.reach.summary(plan !== undefined);
    const mask = options.showPillar ? new Mask([]) : maskFor(verifier, compiled);
    return {
      version: 1,
      salt: compiled.version,
      outcome: outcomeOf(profiles, summary),
      profiles: profiles.map(({ differences, pillarError, notCompiled, ...rest }) => ({
        ...rest,
        differences: differences.map((each) =>
          each.kind === "file" ? withDiff(each, mask) : options.showPillar ? each : mask.difference(each),
        ),
        ...(notCompiled && {
          notCompiled: notCompiled.map(({ sls, reason }) => ({ sls, reason: mask.message(reason) })),
        }),
        ...(pillarError && { pillarError: mask.message(pillarError) }),
      })),
      ...summary,
      notVerified: summary.notVerified.map((each) => ({ ...each, reason: mask.message(each.reason) })),
    };
  });
}

/** The reports of the derived profiles that reach a further line, or show a further difference. */
async function runDerived(
  verifier: Verifier,
  deriver: Deriver,
  base: Profile,
  real: readonly ProfileReport[],
): Promise<ProfileReport[]> {
  // A plan's edit shows alike for most profiles, though with other values.
  const keyOf = ({ kind, state, name, before, after, claimed }: Difference): string =>
    JSON.stringify([kind, state, name, claimed || [before, after]]);
  const shown = new Set(real.flatMap(({ differences }) => differences.map(keyOf)));
  const reports: ProfileReport[] = [];
  const names = Array.from({ length: real.length + MOST_DERIVED }, (_, index) => `derived-${index + 1}`);
  for (const { profile, paths } of deriver.profiles()) {
    const left = verifier.reach.gaps().length;
    const name = names.filter((each) => !real.some((report) => report.name === each))[reports.length];
    const ran = await verifier.run({ ...overlaid(base, profile), name }, paths).catch((error: unknown) => {
      // Such as an example pillar that does not render. It proves nothing, and fails nothing.
      if (!(error instanceof UsageError)) throw error;
    });
    if (!ran) continue;
    const differences = ran.report.differences.filter((each) => !shown.has(keyOf(each)));
    for (const each of differences) shown.add(keyOf(each));
    const { standIn, ...lifelike } = profile;
    if (verifier.reach.gaps().length < left || differences.some(({ claimed }) => !claimed))
      reports.push({ ...ran.report, differences, derived: ran.report.standIns ? profile : lifelike });
  }
  return reports;
}

function maskFor({ pillars, sources }: Verifier, { modules }: Compilation): Mask {
  const textOf = (paths: Iterable<string>): string =>
    [...new Set([...paths].map((path) => readFileSync(path, "utf8")))].join("\n");
  return new Mask(pillars, textOf(sources), textOf(modules));
}

/** Within a step, that is: a later step may well rename back and forth again. */
function distinctIntents(plan: Plan): Intent[] {
  return plan.steps.flatMap(({ intents }) => [
    ...new Map(intents.map((one) => [JSON.stringify(one), one])).values(),
  ]);
}

function outcomeOf(
  profiles: readonly ProfileReport[],
  { changedFiles }: Pick<Verification, "changedFiles">,
): Verification["outcome"] {
  const differences = profiles.flatMap((profile) => profile.differences);
  if (differences.some(({ claimed }) => !claimed)) return "different";
  if (differences.length > 0) return "claimed";
  const isIdle = changedFiles.total > 0 || profiles.every(({ slsFiles }) => slsFiles.compiled === 0);
  return changedFiles.compiled === 0 && isIdle ? "nothing-verified" : "same";
}
