import { type Excerpts, excerpts } from "../report/excerpt.ts";
import { ofSeverity, visible } from "../report/words.ts";
import { findRoot } from "../run/disk/root.ts";
import { watchReads } from "../run/disk/watch.ts";
import type { Plan } from "../run/plan.ts";
import { planRun, type Step } from "../run/planner.ts";
import type { ProjectFile } from "../run/project-file.ts";
import { writePlan } from "../run/write/commit.ts";
import { staleMessage, WriteError } from "../run/write/error.ts";
import { commitSteps, requireCleanRepository, requireTracked } from "../run/write/git.ts";
import { withLock } from "../run/write/lock.ts";
import { noteCutShort, settleCutShort } from "../run/write/recover.ts";
import { printReport } from "./apply-report.ts";
import { EXIT, holdingSignals } from "./exit.ts";
import type { TreeFlags } from "./options.ts";
import { terminalReviewer } from "./review.ts";
import { openSettings, type Place } from "./settings.ts";
import { paintFor, progressBar, tell } from "./terminal.ts";
import { type VerifyFlags, verifyBeforeWriting } from "./verify.ts";

export interface ApplyFlags extends TreeFlags, VerifyFlags {
  readonly dryRun?: boolean;
  readonly check?: boolean;
  readonly interactive?: boolean;
  readonly unsafe?: boolean;
  readonly format: "text" | "json" | "sarif" | "html";
  readonly each?: boolean;
  readonly commit?: boolean;
}

export interface Job {
  readonly stepsFor: (project: ProjectFile, cwd: string) => readonly Step[];
  readonly flags: ApplyFlags;
}

export interface Outcome {
  readonly plan: Plan;
  readonly sources: Excerpts;
  readonly written: boolean;
  /** A line for each git commit made. */
  readonly commits: readonly string[];
  readonly exitCode: number;
}

export async function applyOnce(paths: readonly string[], job: Job): Promise<number> {
  const cwd = process.cwd();
  const outcome = await applyToTree({ root: findRoot(cwd, paths), cwd, paths }, job);
  await printReport(outcome, job.flags);
  return outcome.exitCode;
}

export async function applyToTree(place: Place, job: Job): Promise<Outcome> {
  const { dryRun, check, commit } = job.flags;
  if (dryRun || check) {
    warn(await noteCutShort(place.root));
    return planTree(openSettings(place, job.flags), place.cwd, job);
  }
  // The lock covers the reading too, so that no plan is made from another run's half-written tree.
  return withLock(place.root, async () => {
    warn(await settleCutShort(place.root));
    if (commit) requireCleanRepository(place.root);
    const settings = openSettings(place, job.flags);
    const { store, changed } = watchReads(settings.store);
    const outcome = await planTree({ ...settings, store }, place.cwd, job);
    const { plan } = outcome;
    if (plan.files.length === 0) return outcome;
    const stale = changed();
    if (stale.length > 0) throw new WriteError(`${staleMessage(stale)}. Nothing was written`);
    if (commit) requireTracked(plan);
    let commits: string[] = [];
    const finish = (): void => {
      if (commit) commits = commitSteps(plan);
    };
    await holdingSignals((signal) => writePlan(plan, signal, finish));
    return { ...outcome, written: true, commits };
  });
}

const MANY_FILES = 500;

/** A run is over before V8's deepest optimizing repays its cost: without it, a bulk edit takes a quarter less CPU. */
async function tuneForOneLongRun(): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-turbo-inlining");
}

async function planTree(
  settings: ReturnType<typeof openSettings>,
  cwd: string,
  { stepsFor, flags }: Job,
): Promise<Outcome> {
  if (settings.store.paths.length > MANY_FILES) await tuneForOneLongRun();
  const plan = await planRun({
    ...settings,
    steps: stepsFor(settings.project, cwd),
    unsafe: flags.unsafe,
    review: flags.interactive ? terminalReviewer() : undefined,
    onProgress: progressBar(),
  });
  if (flags.verify) await verifyBeforeWriting(plan, settings, flags);
  const refused = ofSeverity(plan.diagnostics, "error").length > 0;
  const exitCode = refused ? EXIT.refused : flags.check && plan.files.length > 0 ? EXIT.changes : EXIT.done;
  const showsSource = flags.format === "text" || flags.format === "html";
  const sources = excerpts(showsSource ? plan.diagnostics : [], settings.store);
  return { plan, sources, written: false, commits: [], exitCode };
}

function warn(message: string | undefined): void {
  if (message) tell(`${paintFor(process.stderr)("yellow", "warning:")} ${visible(message)}\n`);
}
