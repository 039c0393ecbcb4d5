import { watchReads } from "../run/disk/watch.ts";
import { writePlan } from "../run/write/commit.ts";
import { staleMessage, WriteError } from "../run/write/error.ts";
import { commitSteps, requireCleanRepository, requireTracked } from "../run/write/git.ts";
import { withLock } from "../run/write/lock.ts";
import { settleCutShort } from "../run/write/recover.ts";
import { type Job, type Outcome, planTree } from "./apply-plan.ts";
import { holdingSignals, noteWritten } from "./exit.ts";
import { openSettings, type Place } from "./settings.ts";
import { warn } from "./terminal.ts";

export function planAndWrite(place: Place, job: Job): Promise<Outcome> {
  const { commit } = job.flags;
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
    await holdingSignals((signal) => {
      const makeCommits = async (): Promise<void> => {
        commits = await commitSteps(plan, signal);
      };
      return writePlan(plan, signal, commit ? makeCommits : undefined);
    });
    noteWritten();
    return { ...outcome, written: true, commits };
  });
}
