import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { groupBy } from "../base/maps.ts";
import { locator, SourceError } from "../jinja/source.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { readText } from "./disk/read.ts";
import { pastedIn } from "./pasted.ts";
import { codeOf } from "./write/error.ts";

const VERSION = 1;

/** A finding without its position, so that it stays the same when lines move. */
export interface Known {
  /** Absent for a name from outside the tree, which counts wherever it is. */
  readonly path?: string | undefined;
  readonly code: string;
  /** Its line, without the spaces around it; or that name. */
  readonly text: string;
}

const keyOf = ({ path = "", code, text }: Known): string => JSON.stringify([path, code, text]);

/** In the file, paths start from its own folder, since a tree outside git has its root wherever `check` is run. */
function moved(entries: readonly Known[], from: string, to: string): Known[] {
  return entries.map((entry) => ({
    ...entry,
    path: entry.path && relative(to, resolve(from, entry.path)).replaceAll(sep, "/"),
  }));
}

/** One entry for each finding, with paths from the tree's root. */
export function readBaseline(file: string, root: string): Known[] {
  if (!existsSync(file))
    throw new UsageError(`the baseline ${file} does not exist. Make it with --update-baseline`);
  let data: { version?: unknown; findings?: unknown } | null;
  let source = "";
  try {
    source = readText(file).replace(/^\ufeff/, "");
    data = JSON.parse(source);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof SourceError)) throw error;
    const place = (offset: number): string => `${file}:${locator(source)(offset).line}`;
    const offset = /position (\d+)/.exec(error.message)?.[1];
    throw new UsageError(
      `${offset ? place(Number(offset)) : file} is not a baseline: ${error.message.replace(/\s+/g, " ")}. Mend it, or delete it and use --update-baseline${pastedIn(source, place)}`,
    );
  }
  if (typeof data?.version === "number" && data.version > VERSION)
    throw new UsageError(
      `${file} is of version ${data.version}, and this salt-codemod reads version ${VERSION}. Upgrade salt-codemod`,
    );
  const isKnown = (entry: Partial<Record<keyof Known, unknown>> | null): entry is Known =>
    typeof entry?.code === "string" &&
    typeof entry.text === "string" &&
    typeof (entry.path ?? "") === "string";
  if (data?.version !== VERSION || !Array.isArray(data.findings))
    throw new UsageError(
      `${file} is not a baseline: it needs \`"version": ${VERSION}\` and a list of findings. Name another file, or delete it and use --update-baseline`,
    );
  const stray = data.findings.findIndex((entry) => !isKnown(entry));
  if (stray >= 0)
    throw new UsageError(
      `${file} is not a baseline: finding ${stray + 1} needs a \`code\` and a \`text\`, both in quotes. Mend or delete that entry`,
    );
  const findings = (data.findings as Known[]).map((entry) => ({ ...entry, text: entry.text.trim() }));
  return moved(findings, realpathSync.native(dirname(file)), root);
}

/** Sorted, and a line each, so that changes to it read well and merge. */
export function writeBaseline(file: string, root: string, known: readonly Known[]): void {
  const folder = existsSync(dirname(file)) ? realpathSync.native(dirname(file)) : root;
  const lines = moved(known, root, folder)
    .map(({ path, code, text }) => `    ${JSON.stringify({ path, code, text })}`)
    .sort();
  const draft = `${file}.${process.pid}.tmp`;
  const list = lines.length > 0 ? `[\n${lines.join(",\n")}\n  ]` : "[]";
  try {
    writeFileSync(draft, `{\n  "version": ${VERSION},\n  "findings": ${list}\n}\n`);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UsageError(`cannot write the baseline ${file} (${codeOf(error)}). Check its folder`, {
      cause: error,
    });
  }
}

/** The findings that a baseline lacks. Of several equal ones, the first count as its own. */
export function newIn<Found>(
  found: readonly Found[],
  knownAs: (each: Found) => Known,
  baseline: readonly Known[],
): Found[] {
  const left = groupBy(baseline, keyOf);
  return found.filter((each) => !left.get(keyOf(knownAs(each)))?.pop());
}
