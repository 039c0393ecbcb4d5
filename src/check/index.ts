import { groupBy, memoized } from "../base/maps.ts";
import { perTree } from "../model/tree/per-tree.ts";
import type { CheckSettings } from "../model/tree/settings.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { siteKey } from "../model/values/text.ts";
import { searchableText } from "../salt/files.ts";
import { ignoreComments } from "../salt/ignore-comments.ts";
import { Checker, CheckSession } from "./checker.ts";
import type { Code } from "./codes.ts";
import { conditionsAt } from "./conditions.ts";
import { comparePlaces, type Finding, type Place } from "./finding.ts";
import { isGuarded } from "./guards.ts";
import { localFindings } from "./local.ts";
import { breachesOf } from "./rules/house-rules.ts";
import { checkShapes } from "./rules/state-shapes.ts";
import { checkYaml } from "./rules/yaml.ts";
import { wholeTreeCheck } from "./whole-tree.ts";

/** By the settings that the rules read. Each finding has its conditions, so that a later run need not parse its file. */
const allFindings = perTree((tree) =>
  memoized((key: string): readonly Placed[] => {
    const own = tree.forChecking();
    const { queries } = own;
    const check = wholeTreeCheck(new CheckSession(own, JSON.parse(key) as CheckSettings), queries);
    const conditionsOf = queries.define("conditions", (place) =>
      conditionsAt(own, JSON.parse(place) as Place),
    );
    const all = queries.define("findings", () =>
      check().map((finding) => ({ ...finding, conditions: conditionsOf(JSON.stringify(finding.at)) })),
    );
    return all("");
  }),
);

/** A finding, with the `if` and `for` tags that it lives under. */
interface Placed extends Finding {
  readonly conditions: readonly string[];
}

const placed = (tree: SaltTree, findings: readonly Finding[]): Placed[] =>
  findings.map((finding) => ({ ...finding, conditions: conditionsAt(tree, finding.at) })).sort(byPlace);

/** The mistakes in a tree that `accept` takes and no comment ignores. */
export function findMistakes(
  tree: SaltTree,
  settings: CheckSettings,
  accept: (finding: Finding) => boolean,
): Finding[] {
  const counts = (finding: Placed): boolean => accept(finding) && isReported(finding);
  const isReported = reportedIn(tree, settings);
  const found = allFindings(tree)(JSON.stringify({ salt: settings.salt, external: settings.external }));
  const breaches = (settings.rules ?? []).flatMap((rule) =>
    isChosen(rule.name, settings) ? breachesOf(tree, rule) : [],
  );
  return distinct([...found, ...placed(tree, breaches)].filter(counts).sort(byPlace));
}

function reportedIn(tree: SaltTree, settings: CheckSettings): (finding: Placed) => boolean {
  const ignoresIn = memoized((path: string) => ignoreComments(searchableText(tree, path)));
  return ({ code, at, conditions }) =>
    isChosen(code, settings) &&
    !ignoresIn(at.path)(at.start, ["check", code]) &&
    !isGuarded(code, conditions);
}

/** As `findMistakes`, for one file and the local rules alone. Of a file that many load, it tries only a few renders. */
export function findMistakesIn(tree: SaltTree, path: string): Finding[] {
  const own = tree.forChecking();
  const { index } = own;
  const isTemplate = !path.endsWith(".sls") && index.loads.isTemplate(path);
  const renders = [...(isTemplate ? [index.loads.renderer.of(path)] : []), ...index.rendersOf(path)];
  const checker = new Checker(new CheckSession(own, tree.checkSettings), renders.slice(0, MOST_RENDERS));
  const found = localFindings(checker).filter(({ at }) => at.path === path);
  return distinct(placed(tree, found).filter(reportedIn(tree, tree.checkSettings)));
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
  const checker = new Checker(new CheckSession(own, {}), own.index.rendersOf(path));
  checkYaml(checker);
  checkShapes(checker);
  const found = checker.findings.filter(
    ({ code, severity, at }) => REJECTIONS.has(code) && severity === "error" && at.path === path,
  );
  return distinct(placed(tree, found));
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
  const checker = new Checker(new CheckSession(own, tree.checkSettings), [
    ...new Set([...near, ...templates]),
  ]);
  return distinct(
    placed(tree, localFindings(checker)).filter(({ code, conditions }) => !isGuarded(code, conditions)),
  );
}

/** One finding for each place and code, and one for each name from outside. */
function distinct(findings: readonly Placed[]): Finding[] {
  const keyOf = ({ code, subject, at }: Finding): string => `${code} ${subject ?? siteKey(at)}`;
  return [...groupBy(findings, keyOf).values()].map((same) => {
    const finding = same.find(({ severity }) => severity === "error") ?? (same[0] as Placed);
    const isAgreed = same.every(({ fix }) => fix?.description === finding.fix?.description);
    const message = finding.message + circumstances(finding, same);
    return { ...finding, message, fix: isAgreed ? finding.fix : undefined };
  });
}

export const isChosen = (code: string, { select, ignore }: CheckSettings): boolean =>
  (select?.includes(code) ?? true) && !ignore?.includes(code);

const byPlace = (a: Finding, b: Finding): number => comparePlaces(a.at, b.at);

/** A line more, on when a mistake happens. */
function circumstances({ entry, subject, conditions }: Placed, same: readonly Finding[]): string {
  if (subject !== undefined) {
    const others = new Set(same.map((each) => siteKey(each.at))).size - 1;
    return others > 0 ? `\nThe same goes for ${others} more ${others === 1 ? "place" : "places"}` : "";
  }
  const parts = [
    entry && `when Salt renders ${entry}`,
    conditions.length > 0 && `under ${conditions.map((each) => `\`${each}\``).join(", ")}`,
  ];
  return parts.some(Boolean) ? `\nThis is ${parts.filter(Boolean).join(", ")}` : "";
}
