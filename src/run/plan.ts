import type { Splice } from "../edit/splice.ts";
import type { Intent } from "../salt/intent.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";

/** All that a run would write, as plain data. Making one touches no file. */
export interface Plan {
  /** The tree's absolute path. Every other path is relative to it, with forward slashes. */
  readonly root: string;
  /** The net effect of all steps, sorted by path. */
  readonly files: readonly PlannedFile[];
  readonly steps: readonly PlannedStep[];
  readonly diagnostics: readonly Diagnostic[];
  /** How many files were searched for targets. */
  readonly scanned: number;
  /** @internal Which files belong together, so that `undo` takes back whole changes. */
  readonly changes?: readonly PlannedChange[];
}

/** @internal The files of one change, by every path that they have before and after the run. */
export interface PlannedChange {
  readonly paths: readonly string[];
  /** The index of its step. */
  readonly step: number;
  /** The indexes of the changes that it must not stand without. */
  readonly needs: readonly number[];
}

export interface PlannedFile {
  /** For a rename, the new path. */
  readonly path: string;
  readonly kind: "edit" | "create" | "delete" | "rename";
  /** For a rename, the old path. */
  readonly from?: string;
  /**
   * The text, with its byte-order mark if it has one. Empty before a creation and after a deletion.
   * Both are empty for a rename that changes nothing else: such a file is never read, and may be binary.
   */
  readonly before: string;
  readonly after: string;
  /** Sorted splices that turn `before` into `after`. */
  readonly splices: readonly Splice[];
  readonly changes: readonly FileChange[];
}

export interface FileChange {
  /** In `before`, from 1. */
  readonly line: number;
  readonly transform: string;
  readonly message: string;
}

export interface PlannedStep {
  readonly transform: string;
  /** One line that says what the step does, fit for a commit's subject. */
  readonly summary: string;
  /** Against the tree as the earlier steps left it. */
  readonly files: readonly PlannedFile[];
  readonly intents: readonly Intent[];
  /** The transform's own closing lines for the text report. */
  readonly epilogue: readonly string[];
}

/** A proved change, offered for review before it joins the plan. */
export interface ProposedChange {
  readonly transform: string;
  readonly description: string;
  readonly unsafe: boolean;
  /** The effect of this change and of those it brings along. */
  readonly files: readonly PlannedFile[];
  /** The descriptions of the changes that it needs and that are not yet accepted. */
  readonly brings: readonly string[];
}

/** Decides on one change at a time. Accepting one accepts those that it brings along. */
export type Reviewer = (change: ProposedChange, index: number, total: number) => Promise<boolean>;
