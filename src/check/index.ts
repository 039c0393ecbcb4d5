import { groupBy } from "../base/maps.ts";
import { siteKey } from "../model/text.ts";
import type { CheckSettings, SaltTree } from "../model/tree.ts";
import { Checker } from "./checker.ts";
import { conditionsAt } from "./conditions.ts";
import type { Finding } from "./finding.ts";
import { checkArguments } from "./rules/arguments.ts";
import { checkConflicts } from "./rules/conflicts.ts";
import { checkCycles } from "./rules/cycles.ts";
import { checkFiles } from "./rules/files.ts";
import { checkStateFunctions } from "./rules/functions.ts";
import { checkJinja } from "./rules/jinja.ts";
import { checkMacroCalls } from "./rules/macro-calls.ts";
import { checkRequisites } from "./rules/requisites.ts";
import { checkShapes } from "./rules/shapes.ts";
import { checkNames } from "./rules/undefined-names.ts";
import { checkYaml } from "./rules/yaml.ts";

const RULES: readonly ((checker: Checker) => void)[] = [
  checkJinja,
  checkNames,
  checkMacroCalls,
  checkYaml,
  checkShapes,
  checkStateFunctions,
  checkArguments,
  checkFiles,
  checkRequisites,
  checkConflicts,
  checkCycles,
];

/** The mistakes in a tree that `accept` takes: one for each place and code, and one for each name from outside. */
export function findMistakes(
  tree: SaltTree,
  settings: CheckSettings,
  accept: (finding: Finding) => boolean,
): Finding[] {
  const checker = new Checker(tree.withUnknownPillar(), settings);
  for (const rule of RULES) rule(checker);
  const keyOf = ({ code, subject, at }: Finding): string => `${code} ${subject ?? siteKey(at)}`;
  const groups = groupBy(
    checker.findings.filter((each) => isChosen(each.code, settings) && accept(each)).sort(byPlace),
    keyOf,
  );
  return [...groups.values()].map((same) => {
    const finding = same.find(({ severity }) => severity === "error") ?? (same[0] as Finding);
    const isAgreed = same.every(({ fix }) => fix?.description === finding.fix?.description);
    const message = finding.message + circumstances(checker.tree, finding, same);
    return { ...finding, message, fix: isAgreed ? finding.fix : undefined };
  });
}

export const isChosen = (code: string, { select, ignore }: CheckSettings): boolean =>
  (select?.includes(code) ?? true) && !ignore?.includes(code);

const byPlace = ({ at: a }: Finding, { at: b }: Finding): number =>
  a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1;

/** A line more, on when a mistake happens. */
function circumstances(tree: SaltTree, { at, entry, subject }: Finding, same: readonly Finding[]): string {
  if (subject !== undefined) {
    const others = new Set(same.map((each) => siteKey(each.at))).size - 1;
    return others > 0 ? `\nThe same goes for ${others} more ${others === 1 ? "place" : "places"}` : "";
  }
  const conditions = conditionsAt(tree, at).map((condition) => `\`${condition}\``);
  const parts = [
    entry && `when Salt renders ${entry}`,
    conditions.length > 0 && `under ${conditions.join(", ")}`,
  ];
  return parts.some(Boolean) ? `\nThis is ${parts.filter(Boolean).join(", ")}` : "";
}
