import { findRoot } from "../run/disk/root.ts";
import { noteCutShort } from "../run/write/recover.ts";
import { type Job, type Outcome, planTree } from "./apply-plan.ts";
import { printReport } from "./apply-report.ts";
import { openSettings, type Place } from "./settings.ts";
import { warn } from "./terminal.ts";

export async function applyOnce(paths: readonly string[], job: Job): Promise<number> {
  const cwd = process.cwd();
  const outcome = await applyToTree({ root: findRoot(cwd, paths), cwd, paths }, job);
  await printReport(outcome, job.flags);
  return outcome.exitCode;
}

export async function applyToTree(place: Place, job: Job): Promise<Outcome> {
  const { dryRun, check } = job.flags;
  if (!dryRun && !check) return (await import("./apply-write.ts")).planAndWrite(place, job);
  warn(await noteCutShort(place.root));
  return planTree(openSettings(place, job.flags), place.cwd, job);
}
