import { type Command, Option } from "commander";

export interface TreeFlags {
  readonly stateRoot?: readonly string[];
  readonly pillarRoot?: readonly string[];
  readonly exclude?: readonly string[];
  readonly gitignore?: boolean;
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function formatOption(...more: string[]): Option {
  return new Option("--format <format>", "the report on standard output")
    .choices(["text", "json", ...more])
    .default("text");
}

export function addRootOptions(command: Command): Command {
  return command
    .option("--state-root <dir>", "a folder in Salt's file_roots (repeatable; default: discovered)", repeated)
    .option("--pillar-root <dir>", "a folder in pillar_roots (repeatable; default: discovered)", repeated);
}

/** The options of every command that reads a tree and reports on it. */
export function addReportOptions(command: Command): Command {
  return addRootOptions(
    command
      .option("--exclude <glob>", "do not report on these files (repeatable)", repeated)
      .option("--no-gitignore", "also report on the files that .gitignore names"),
  );
}
