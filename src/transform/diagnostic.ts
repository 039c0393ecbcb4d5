/** `info`: left alone on purpose. `warning`: read this before you deploy. `error`: refused. */
export type Severity = "info" | "warning" | "error";

export interface Diagnostic {
  /** Relative to the root, with forward slashes. `.` where it concerns no one file. */
  readonly path: string;
  /** Lines and columns start at 1, and refer to the file as it was before the run. */
  readonly line: number;
  readonly column: number;
  readonly severity: Severity;
  readonly code: string;
  readonly transform: string;
  /** What was found, and what to do about it. */
  readonly message: string;
  /** For a transform's closing lines. No report has it. */
  readonly topic?: Topic;
}

/** Lets closing lines list diagnostics by what they are about: `{ group: "saltext.mysql", item: "app-db" }`. */
export interface Topic {
  readonly group: string;
  readonly item: string;
}

export { UsageError } from "../base/usage-error.ts";
