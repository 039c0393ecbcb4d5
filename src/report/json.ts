import type { FileChange, Plan, PlannedFile } from "../run/plan.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { renderPatch } from "./patch.ts";

interface Summary {
  readonly scanned: number;
  readonly changed: number;
  /** How many diagnostics are errors. */
  readonly refused: number;
}

export interface JsonReport {
  readonly version: 1;
  readonly root: string;
  readonly written: boolean;
  readonly files: readonly {
    readonly path: string;
    readonly kind: PlannedFile["kind"];
    readonly from?: string;
    readonly changes: readonly FileChange[];
    readonly patch: string;
  }[];
  readonly diagnostics: readonly Diagnostic[];
  readonly summary: Summary;
}

export function summarize({ scanned, files, diagnostics }: Plan): Summary {
  const refused = diagnostics.filter(({ severity }) => severity === "error").length;
  return { scanned, changed: files.length, refused };
}

/** The report of `--format json`. Fields are named one by one, so that none becomes public by accident. */
export function jsonReport(plan: Plan, written: boolean): JsonReport {
  return {
    version: 1,
    root: plan.root,
    written,
    files: plan.files.map((file) => ({
      path: file.path,
      kind: file.kind,
      ...(file.kind === "rename" && { from: file.from }),
      changes: file.changes.map(({ line, transform, message }) => ({ line, transform, message })),
      patch: renderPatch([file]),
    })),
    diagnostics: plan.diagnostics.map(({ path, line, column, severity, code, transform, message }) => ({
      path,
      line,
      column,
      severity,
      code,
      transform,
      message,
    })),
    summary: summarize(plan),
  };
}
