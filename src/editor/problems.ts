import { groupBy } from "../base/maps.ts";
import type { Finding } from "../check/finding.ts";
import { findMistakes, findMistakesIn } from "../check/index.ts";
import { withWarningsGrouped } from "../check/warning-groups.ts";
import type { SaltTree } from "../model/tree/tree.ts";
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
  const kept = withoutPending(workspace, findings);
  const byPath = groupBy(withWarningsGrouped(kept, tree.checkSettings.select), ({ at }) => at.path);
  for (const path of workspace.openPaths)
    byPath.set(path, withBrokenTags(workspace, tree, path, byPath.get(path) ?? []));
  return byPath;
}

/** What the rules that ask about one render find in a file. It is quick enough for every key press. */
export function problemsInFile(workspace: Workspace, path: string): Finding[] {
  const { tree, settings } = workspace;
  const findings = settings.store.protection(path) === undefined ? findMistakesIn(tree, path) : [];
  const kept = withoutPending(workspace, findings);
  return withBrokenTags(workspace, tree, path, withWarningsGrouped(kept, tree.checkSettings.select));
}

const UNDEFINED = new Set(["undefined-name", "missing-export", "missing-state"]);

/** Drops the findings that finishing a half-typed tag may well mend. */
function withoutPending(workspace: Workspace, findings: readonly Finding[]): Finding[] {
  const tags = workspace.openPaths.flatMap((path) =>
    workspace.brokenTagsIn(path).map(({ start, end }) => {
      const source = workspace.store.read(path);
      const text = source.slice(source.lastIndexOf("\n", start) + 1, end);
      return { path, isStatement: source.startsWith("{%", start), words: new Set(text.match(/[\w-]+/g)) };
    }),
  );
  const isPending = ({ code, at, message }: Finding): boolean =>
    tags.some(({ path, isStatement, words }) => {
      // The tag may be to part two branches.
      if (code.startsWith("duplicate-")) return isStatement && path === at.path;
      // What its line was to define is not defined yet.
      const names = UNDEFINED.has(code) ? (message.match(/[\w-]+(?=`)/g) ?? []) : [];
      return names.some((name) => words.has(name));
    });
  return findings.filter((finding) => !isPending(finding));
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
    ...findings.filter(({ at }) => !spoilt.has(sectionAt(at.start))),
  ];
}
