export { type JsonReport, jsonReport } from "./report/json.ts";
export { renderPatch } from "./report/patch.ts";
export { openTree, type TreeOptions } from "./run/disk/open.ts";
export type { FileChange, Plan, PlannedFile, PlannedStep, ProposedChange, Reviewer } from "./run/plan.ts";
export type { FileStore } from "./run/store.ts";
export { type CommitOptions, commitPlan } from "./run/write/commit.ts";
export { WriteError } from "./run/write/error.ts";
export { type Undone, type UndoOptions, undo } from "./run/write/undo.ts";
export { type Diagnostic, type Severity, UsageError } from "./transform/diagnostic.ts";
