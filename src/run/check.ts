import { memoized } from "../base/maps.ts";
import type { Finding } from "../check/finding.ts";
import { findMistakes, isChosen } from "../check/index.ts";
import { withWarningsGrouped } from "../check/warning-groups.ts";
import { locator } from "../jinja/source.ts";
import { searchableText } from "../salt/files.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { type Known, newIn } from "./baseline.ts";
import { requireSaltFiles, treeOf } from "./planner.ts";
import type { SurveySettings } from "./survey.ts";

export interface Checked {
  /** What the baseline does not have. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many findings there are, and how many of them the baseline has. */
  readonly found: number;
  readonly baselined: number;
  /** A baseline that has them all, and what the old one has of files and rules that were not looked at. */
  readonly updated: readonly Known[];
  /** How many SLS files were checked. */
  readonly scanned: number;
}

/** Checks the whole tree, and gives what concerns the files in the paths. */
export function checkTree(settings: SurveySettings, baseline: readonly Known[] = []): Checked {
  const { store, check = {} } = settings;
  requireSaltFiles(store);
  const tree = treeOf({ ...store, glance: store.read }, settings);
  const isWanted = (path: string): boolean => store.isTarget(path) && store.protection(path) === undefined;
  const accept = ({ at, entry }: Finding): boolean =>
    isWanted(at.path) || (entry !== undefined && isWanted(entry) && !store.protection(at.path));
  const findings = findMistakes(tree, check, accept);

  const locatorOf = memoized((path: string) => locator(searchableText(tree, path)));
  const linesOf = memoized((path: string) => searchableText(tree, path).split("\n"));
  const knownAs = ({ at: { path, start }, code, subject }: Finding): Known =>
    subject === undefined
      ? { path, code, text: linesOf(path)[locatorOf(path)(start).line - 1]?.trim() ?? "" }
      : { code, text: subject };
  const files = store.paths.filter((path) => path.endsWith(".sls"));
  const scanned = files.filter(isWanted).length;
  const wasSought = ({ path, code }: Known): boolean =>
    isChosen(code, check) && (path === undefined ? scanned === files.length : isWanted(path));
  const kept = baseline.filter((known) => !wasSought(known));
  const fresh = newIn(findings, knownAs, baseline);
  return {
    diagnostics: withWarningsGrouped(fresh, check.select).map(
      ({ at: { path, start }, severity, code, message }) => ({
        path,
        ...locatorOf(path)(start),
        severity,
        code,
        transform: "check",
        message,
      }),
    ),
    found: findings.length,
    baselined: findings.length - fresh.length,
    updated: [...kept, ...newIn(findings, knownAs, kept).map(knownAs)],
    scanned,
  };
}
