import { existsSync } from "node:fs";
import { problemWithCodes } from "../check/choice.ts";
import { CODES } from "../check/codes.ts";
import { excerpts } from "../report/excerpt.ts";
import { renderDiagnostics } from "../report/text.ts";
import { count, ofSeverity, printableJson, visible } from "../report/words.ts";
import { readBaseline, writeBaseline } from "../run/baseline.ts";
import { checkWithCache } from "../run/cached-check.ts";
import { checkTree } from "../run/check.ts";
import { cacheFolder } from "../run/disk/cache.ts";
import { findRoot } from "../run/disk/root.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { CheckFlags } from "./check.ts";
import { EXIT } from "./exit.ts";
import { openSettings } from "./settings.ts";
import { print, styleFor, tell } from "./terminal.ts";
import { tuneFor } from "./tuning.ts";

/** Of all that the command is built from. The build puts it in. */
declare const SOURCE_DIGEST: string;

export async function runCheck(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const { baseline: file, updateBaseline, select, ignore = [] } = flags;
  if (updateBaseline && file === undefined) throw new UsageError("--update-baseline needs --baseline FILE");
  const cwd = process.cwd();
  const settings = openSettings({ root: findRoot(cwd, paths), cwd, paths }, flags);
  const { store, check = {} } = settings;
  const problem = problemWithCodes([...(select ?? []), ...ignore], check);
  if (problem) throw new UsageError(problem);
  const baseline =
    file === undefined || (updateBaseline && !existsSync(file)) ? [] : readBaseline(file, store.root);
  await tuneFor(store);
  // A rule that a flag selects is reported even if the project file ignores it.
  const ignored = [...(check.ignore ?? []).filter((code) => !select?.includes(code)), ...ignore];
  const chosen = {
    ...check,
    salt: flags.salt ?? check.salt,
    select: select ?? check.select,
    ignore: ignored,
  };
  const folder = flags.cache ? cacheFolder() : undefined;
  const checked = folder
    ? checkWithCache({ ...settings, check: chosen }, baseline, {
        folder,
        program: `${SOURCE_DIGEST} ${process.version}`,
      })
    : checkTree({ ...settings, check: chosen }, baseline);
  if (updateBaseline && file !== undefined) writeBaseline(file, store.root, checked.updated);
  const { scanned, diagnostics, baselined } = updateBaseline
    ? { ...checked, diagnostics: [], baselined: checked.found }
    : checked;
  const [errors, warnings] = [
    ofSeverity(diagnostics, "error").length,
    ofSeverity(diagnostics, "warning").length,
  ];
  if (flags.format === "json") {
    print(
      printableJson(
        { version: 1, root: store.root, diagnostics, summary: { scanned, errors, warnings, baselined } },
        2,
      ),
    );
  } else if (flags.format === "sarif") {
    const { sarifReport } = await import("../report/sarif.ts");
    const summaries = new Map([
      ...Object.entries(CODES).map(([code, { summary }]) => [`check/${code}`, summary] as const),
      ...(check.rules ?? []).map(({ name, message }) => [`check/${name}`, message] as const),
    ]);
    print(printableJson(sarifReport({ root: store.root, files: [], steps: [], diagnostics }, summaries), 2));
  } else {
    print(renderDiagnostics(diagnostics, excerpts(diagnostics, store), styleFor(process.stdout, store.root)));
    const known =
      file === undefined
        ? ""
        : `, and ${baselined} ${updateBaseline ? "written to" : "more in"} ${visible(file)}`;
    tell(
      `Checked ${count(scanned, "SLS file")}: ${count(errors, "error")}, ${count(warnings, "warning")}${known}.\n`,
    );
  }
  return errors > 0 || (flags.strict && warnings > 0) ? EXIT.changes : EXIT.done;
}
