// What the commands that only report have in common.
import { excerpts } from "../report/excerpt.ts";
import { renderDiagnostics } from "../report/text.ts";
import { ofSeverity } from "../report/words.ts";
import { findRoot } from "../run/disk/root.ts";
import type { FileStore } from "../run/store.ts";
import type { SurveySettings } from "../run/survey.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { EXIT } from "./exit.ts";
import type { TreeFlags } from "./options.ts";
import { openSettings } from "./settings.ts";
import { styleFor, tell } from "./terminal.ts";

export function open(paths: readonly string[], flags: TreeFlags): SurveySettings {
  const cwd = process.cwd();
  return openSettings({ root: findRoot(cwd, paths), cwd, paths }, flags);
}

export function setExitCode(diagnostics: readonly Diagnostic[]): void {
  if (ofSeverity(diagnostics, "error").length > 0) process.exitCode = EXIT.refused;
}

export function conclude(store: FileStore, diagnostics: readonly Diagnostic[], summary: string): void {
  const style = styleFor(process.stderr, store.root);
  tell(`${renderDiagnostics(diagnostics, excerpts(diagnostics, store), style, true)}${summary}\n`);
}
