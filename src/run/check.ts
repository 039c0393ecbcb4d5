import { memoized } from "../base/maps.ts";
import type { Finding } from "../check/finding.ts";
import { findMistakes, isChosen } from "../check/index.ts";
import { locator } from "../jinja/source.ts";
import { searchableText } from "../salt/files.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import type { Known } from "./baseline.ts";
import { requireSaltFiles, treeOf } from "./planner.ts";
import type { SurveySettings } from "./survey.ts";

export interface Checked {
  readonly findings: readonly { readonly diagnostic: Diagnostic; readonly known: Known }[];
  /** How many SLS files were checked. */
  readonly scanned: number;
  /** Whether the run would have found an entry of a baseline, were it still there. */
  covers(known: Known): boolean;
}

/** Checks the whole tree, and gives what concerns the files in the paths. */
export function checkTree(settings: SurveySettings): Checked {
  const { store, check = {} } = settings;
  requireSaltFiles(store);
  const tree = treeOf({ ...store, glance: store.read }, settings);
  const isWanted = (path: string): boolean => store.isTarget(path) && store.protection(path) === undefined;
  const locatorOf = memoized((path: string) => locator(searchableText(tree, path)));
  const linesOf = memoized((path: string) => searchableText(tree, path).split("\n"));
  const accept = ({ at, entry }: Finding): boolean =>
    isWanted(at.path) || (entry !== undefined && isWanted(entry) && !store.protection(at.path));
  const findings = findMistakes(tree, check, accept).map(
    ({ at: { path, start }, severity, code, message, subject }) => {
      const position = locatorOf(path)(start);
      const text = linesOf(path)[position.line - 1]?.trim() ?? "";
      return {
        diagnostic: { path, ...position, severity, code, transform: "check", message },
        known: subject === undefined ? { path, code, text } : { code, text: subject },
      };
    },
  );
  const isWhole = store.paths.every((path) => !path.endsWith(".sls") || isWanted(path));
  return {
    findings,
    scanned: store.paths.filter((path) => path.endsWith(".sls") && isWanted(path)).length,
    covers: ({ path, code }) =>
      isChosen(code, check) && (path === undefined ? isWhole : !path.startsWith("../") && isWanted(path)),
  };
}
