import { groupBy, memoized } from "../base/maps.ts";
import { perTree } from "../model/per-tree.ts";
import { siteKey } from "../model/text.ts";
import type { CheckSettings, SaltTree } from "../model/tree.ts";
import { searchableText } from "../salt/files.ts";
import { ignoreComments } from "../salt/ignore-comments.ts";
import { Checker } from "./checker.ts";
import type { Code } from "./codes.ts";
import { conditionsAt } from "./conditions.ts";
import type { Finding } from "./finding.ts";
import { isGuarded } from "./guards.ts";
import { checkArguments } from "./rules/arguments.ts";
import { checkConflicts } from "./rules/conflicts.ts";
import { checkCycles } from "./rules/cycles.ts";
import { checkFiles } from "./rules/files.ts";
import { checkStateFunctions } from "./rules/functions.ts";
import { breachesOf } from "./rules/house-rules.ts";
import { checkJinja } from "./rules/jinja.ts";
import { checkMacroCalls } from "./rules/macro-calls.ts";
import { checkOtherShapes } from "./rules/other-shapes.ts";
import { checkRequisites } from "./rules/requisites.ts";
import { checkShapes } from "./rules/state-shapes.ts";
import { checkNames } from "./rules/undefined-names.ts";
import { checkYaml } from "./rules/yaml.ts";
import { checkJson } from "./rules/yaml-syntax.ts";

/** The rules that ask only about the renders that they are given. */
const LOCAL_RULES = [
  checkJinja,
  checkNames,
  checkMacroCalls,
  checkYaml,
  checkShapes,
  checkOtherShapes,
  checkStateFunctions,
  checkArguments,
];

const TREE_RULES = [checkJson, checkFiles, checkRequisites, checkConflicts, checkCycles];

function localFindings(checker: Checker): Finding[] {
  for (const rule of LOCAL_RULES) rule(checker);
  return checker.findings.map((finding) => ({ ...finding, isLocal: true }));
}

const allFindings = perTree((tree) => {
  const known = new Map<string, readonly Finding[]>();
  return (settings: CheckSettings): readonly Finding[] => {
    const key = JSON.stringify([settings.salt, settings.external]);
    const earlier = known.get(key);
    if (earlier) return earlier;
    const checker = new Checker(tree.forChecking(), settings);
    const local = localFindings(checker);
    for (const rule of TREE_RULES) rule(checker);
    const findings = [...local, ...checker.findings.slice(local.length)].sort(byPlace);
    known.set(key, findings);
    return findings;
  };
});

/** The mistakes in a tree that `accept` takes and no comment ignores. */
export function findMistakes(
  tree: SaltTree,
  settings: CheckSettings,
  accept: (finding: Finding) => boolean,
): Finding[] {
  const counts = (finding: Finding): boolean => accept(finding) && isReported(finding);
  const isReported = reportedIn(tree, settings);
  const breaches = (settings.rules ?? []).flatMap((rule) =>
    isChosen(rule.name, settings) ? breachesOf(tree, rule) : [],
  );
  return distinct(tree, [...allFindings(tree)(settings), ...breaches].filter(counts).sort(byPlace));
}

function reportedIn(tree: SaltTree, settings: CheckSettings): (finding: Finding) => boolean {
  const ignoresIn = memoized((path: string) => ignoreComments(searchableText(tree, path)));
  return (finding) => {
    const { code, at } = finding;
    return (
      isChosen(code, settings) && !ignoresIn(at.path)(at.start, ["check", code]) && !isGuarded(tree, finding)
    );
  };
}

/** As `findMistakes`, for one file and the local rules alone. Of a file that many load, it tries only a few renders. */
export function findMistakesIn(tree: SaltTree, path: string): Finding[] {
  const own = tree.forChecking();
  const { index } = own;
  const isTemplate = !path.endsWith(".sls") && index.loads.isTemplate(path);
  const renders = [...(isTemplate ? [index.loads.renderer.of(path)] : []), ...index.rendersOf(path)];
  const checker = new Checker(own, tree.checkSettings, renders.slice(0, MOST_RENDERS));
  const found = localFindings(checker).filter(({ at }) => at.path === path);
  return distinct(tree, found.filter(reportedIn(tree, tree.checkSettings)).sort(byPlace));
}

const MOST_RENDERS = 3;

const REJECTIONS: ReadonlySet<string> = new Set<Code>([
  "yaml-syntax",
  "duplicate-key",
  "undefined-alias",
  "duplicate-module",
]);

/** The errors in one SLS that make Salt reject it whole, though its Jinja renders. It spares rendering the rest of the tree. */
export function findRejections(tree: SaltTree, path: string): Finding[] {
  const own = tree.forChecking();
  const checker = new Checker(own, {}, own.index.rendersOf(path));
  checkYaml(checker);
  checkShapes(checker);
  const found = checker.findings.filter(
    ({ code, severity, at }) => REJECTIONS.has(code) && severity === "error" && at.path === path,
  );
  return distinct(tree, found.sort(byPlace));
}

/** The findings of the local rules in the renders that some files take part in, and in the templates of those. */
export function findMistakesNear(tree: SaltTree, paths: readonly string[]): Finding[] {
  const own = tree.forChecking();
  const { index } = own;
  const near = paths.flatMap((path) =>
    path.endsWith(".sls") ? index.rendersOf(path) : index.rendersWith(path),
  );
  const templates = near
    .flatMap(({ uses }) => uses.flatMap((use) => (use.via === "source" ? index.filesOf(use).certain : [])))
    .flatMap((path) =>
      !path.endsWith(".sls") && index.loads.isTemplate(path) ? index.loads.renderer.of(path) : [],
    );
  const checker = new Checker(own, tree.checkSettings, [...new Set([...near, ...templates])]);
  return distinct(
    tree,
    localFindings(checker)
      .filter((finding) => !isGuarded(tree, finding))
      .sort(byPlace),
  );
}

/** One finding for each place and code, and one for each name from outside. */
function distinct(tree: SaltTree, findings: readonly Finding[]): Finding[] {
  const keyOf = ({ code, subject, at }: Finding): string => `${code} ${subject ?? siteKey(at)}`;
  return [...groupBy(findings, keyOf).values()].map((same) => {
    const finding = same.find(({ severity }) => severity === "error") ?? (same[0] as Finding);
    const isAgreed = same.every(({ fix }) => fix?.description === finding.fix?.description);
    const message = finding.message + circumstances(tree, finding, same);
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
