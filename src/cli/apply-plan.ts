import { type Excerpts, excerpts } from "../report/excerpt.ts";
import { ofSeverity } from "../report/words.ts";
import type { Plan } from "../run/plan.ts";
import { planRun, type Step } from "../run/planner.ts";
import type { ProjectFile } from "../run/project-file.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { printPatch } from "./apply-report.ts";
import { EXIT } from "./exit.ts";
import type { TreeFlags } from "./options.ts";
import type { openSettings } from "./settings.ts";
import { progressBar } from "./terminal.ts";
import { tuneFor } from "./tuning.ts";
import { type VerifyFlags, verifyBeforeWriting } from "./verify.ts";

export interface ApplyFlags extends TreeFlags, VerifyFlags {
  readonly dryRun?: boolean;
  readonly check?: boolean;
  readonly interactive?: boolean;
  readonly unsafe?: boolean;
  readonly requireMatch?: boolean;
  readonly format: "text" | "json" | "sarif" | "html";
  readonly each?: boolean;
  readonly commit?: boolean;
  readonly stdinPath?: string;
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

export async function planTree(
  settings: ReturnType<typeof openSettings>,
  cwd: string,
  { stepsFor, flags }: Job,
): Promise<Outcome> {
  await tuneFor(settings.store);
  const steps = stepsFor(settings.project, cwd);
  const plan = await planRun({
    ...settings,
    steps,
    unsafe: flags.unsafe,
    requireMatch: flags.requireMatch,
    review: flags.interactive ? (await import("./review.ts")).terminalReviewer() : undefined,
    onProgress: progressBar(),
  });
  const objection = flags.verify && (await verifyBeforeWriting(plan, settings, flags));
  if (objection && flags.dryRun && flags.format === "text") printPatch(plan);
  if (objection) throw new UsageError(objection);
  const refused = ofSeverity(plan.diagnostics, "error").length > 0;
  const exitCode = refused ? EXIT.refused : flags.check && plan.files.length > 0 ? EXIT.changes : EXIT.done;
  const showsSource = flags.format === "text" || flags.format === "html";
  const unquoted = new Set(
    steps.flatMap(({ transform }) => (transform.pointsAtSecrets ? transform.name : [])),
  );
  const quoted = plan.diagnostics.filter(({ transform }) => showsSource && !unquoted.has(transform));
  const sources = excerpts(quoted, settings.store);
  return { plan, sources, written: false, commits: [], exitCode };
}
