import { groupBy } from "../base/maps.ts";
import { withCrowdsJoined } from "../check/crowds.ts";
import type { Finding } from "../check/finding.ts";
import { findMistakes, findMistakesIn } from "../check/index.ts";
import type { SaltTree } from "../model/tree.ts";
import type { Workspace } from "./workspace.ts";

/** What `check` finds in the whole tree, by file. */
export function problemsInTree(workspace: Workspace): Map<string, Finding[]> {
  const tree = workspace.settledTree;
  const { store } = workspace.settings;
  const findings = findMistakes(
    tree,
    tree.checkSettings,
    ({ at }) => store.protection(at.path) === undefined,
  );
  const byPath = groupBy(withCrowdsJoined(findings, tree.checkSettings.select), ({ at }) => at.path);
  for (const path of workspace.openPaths)
    byPath.set(path, withBrokenTags(workspace, tree, path, byPath.get(path) ?? []));
  return byPath;
}

/** What the rules that ask about one render find in a file. It is quick enough for every key press. */
export function problemsInFile(workspace: Workspace, path: string): Finding[] {
  const { tree, settings } = workspace;
  const findings = settings.store.protection(path) === undefined ? findMistakesIn(tree, path) : [];
  return withBrokenTags(workspace, tree, path, withCrowdsJoined(findings, tree.checkSettings.select));
}

/** A half-typed tag is reported in the place of all else in its state. */
function withBrokenTags(
  workspace: Workspace,
  tree: SaltTree,
  path: string,
  findings: readonly Finding[],
): Finding[] {
  const broken = workspace.brokenTagsIn(path);
  if (broken.length === 0) return [...findings];
  const sectionAt = (offset: number): number | undefined =>
    tree.tryDocument(path, (document) => document.sectionAt(offset)?.start);
  const spoilt = new Set(broken.map(({ start }) => sectionAt(start)));
  // What the tag was to define is not defined yet.
  const source = workspace.store.read(path);
  const words = new Set(broken.flatMap(({ start, end }) => source.slice(start, end).match(/\w+/g) ?? []));
  const isDue = ({ code, at }: Finding): boolean =>
    spoilt.has(sectionAt(at.start)) ||
    (code === "undefined-name" && words.has(/^\w*/.exec(source.slice(at.start))?.[0] ?? ""));
  return [
    ...broken.map(
      ({ start, error }): Finding => ({
        code: "jinja-syntax",
        severity: "error",
        at: { path, start },
        message: error.message,
        isLocal: true,
      }),
    ),
    ...findings.filter((finding) => !isDue(finding)),
  ];
}
