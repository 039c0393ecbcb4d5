import { builtIns } from "../transforms/index.ts";
import type { JinjaOptions } from "./jinja/ast.ts";
import type { TreeSettings } from "./model/tree/settings.ts";
import type { TreeOptions } from "./run/disk/open.ts";
import { openWithProjectFile } from "./run/disk/project.ts";
import { loadSteps } from "./run/load/index.ts";
import type { Plan } from "./run/plan.ts";
import { planRun as plan, type RunSettings, type Step } from "./run/planner.ts";
import type { SurveySettings } from "./run/survey.ts";
import { SaltDocument } from "./salt/document.ts";
import { renderersOf } from "./salt/renderers.ts";
import { UsageError } from "./transform/diagnostic.ts";
import type { Transform } from "./transform/transform.ts";

export type { JinjaOptions } from "./jinja/ast.ts";
export { locator, type Position, SourceError } from "./jinja/source.ts";
export { type JsonReport, jsonReport } from "./report/json.ts";
export { renderPatch } from "./report/patch.ts";
export { openTree, type TreeOptions } from "./run/disk/open.ts";
export type { FileChange, Plan, PlannedFile, PlannedStep, ProposedChange, Reviewer } from "./run/plan.ts";
export type { Step } from "./run/planner.ts";
export type { FileStore } from "./run/store.ts";
export {
  type FoundCall,
  findCalls,
  type InspectedFile,
  inspectFiles,
  type SurveySettings,
} from "./run/survey.ts";
export { type CommitOptions, commitPlan } from "./run/write/commit.ts";
export { WriteError } from "./run/write/error.ts";
export { type Undone, type UndoOptions, undo } from "./run/write/undo.ts";
export type { Selector } from "./salt/selector.ts";
export { type Diagnostic, type Severity, UsageError } from "./transform/diagnostic.ts";
export type { SaltDocument, Transform };

export interface ParseOptions {
  /** What its nodes call the file. One that does not end in `.sls` is read as a template that states include. */
  readonly path?: string;
  readonly jinja?: JinjaOptions;
}

/** Reads the text of one file. Throws a `SourceError` if its Jinja is broken. */
export function parse(source: string, { path = "init.sls", jinja = {} }: ParseOptions = {}): SaltDocument {
  return new SaltDocument(path, source, (!path.endsWith(".sls") || renderersOf(source).jinja) && jinja);
}

/** A tree and its settings. Give it to `findCalls` or `inspectFiles`, or spread it into `planRun`'s options. */
export interface Project extends SurveySettings {
  /** The steps of a built-in, a transform's file or a recipe, with `options` over the project's defaults. */
  loadSteps(what: string, options?: Readonly<Record<string, unknown>>): Promise<Step[]>;
}

/** Opens a tree as the command line does: unlike `openTree`, it honours `.salt-codemod.yaml`. */
export function openProject(options: TreeOptions & TreeSettings = {}): Project {
  const { project, ...settings } = openWithProjectFile(options);
  return {
    ...settings,
    loadSteps: async (what, given) =>
      (await loadSteps(what, { cwd: options.cwd ?? process.cwd(), builtIns })).stepsFor(project, given),
  };
}

export type PlanOptions = Omit<RunSettings, "prefilter">;

/** Runs the steps in memory, each on the results of those before it. Nothing is written. */
export const planRun: (options: PlanOptions) => Promise<Plan> = plan;

/** A built-in transform, by the name that `salt-codemod list` shows. */
export async function builtIn(name: string): Promise<Transform> {
  const load = Object.hasOwn(builtIns, name) && builtIns[name];
  if (!load) throw new UsageError(`there is no built-in transform named ${name}`);
  return load();
}
