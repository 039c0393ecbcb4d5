import { builtIns } from "../../transforms/index.ts";
import type { Finding } from "../check/finding.ts";
import { locator } from "../jinja/source.ts";
import type { WrittenSubject } from "../model/occurrences/subjects.ts";
import { editForFix } from "../refactor/fixes.ts";
import { loadSteps } from "../run/load/index.ts";
import type { Plan } from "../run/plan.ts";
import { planRun, type Step } from "../run/planner.ts";
import type { FileStore } from "../run/store.ts";
import { isUnder } from "../salt/paths.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { defineTransform } from "../transform/transform.ts";
import type { Workspace } from "./workspace.ts";

const MOST_REASONS = 5;

/** Throws a `UsageError`, with the reasons, if any of it is refused or unsafe. `paths` are as on the command line. */
async function plan(
  workspace: Workspace,
  steps: readonly Step[],
  paths?: readonly string[],
  overrides: Partial<FileStore> = {},
): Promise<Plan> {
  const { store, settings } = workspace;
  const isTarget = (path: string): boolean => paths?.includes(path) ?? true;
  const made = await planRun({ ...settings, store: { ...store, isTarget, ...overrides }, steps });
  if (made.diagnostics.every(({ severity }) => severity !== "error")) return made;
  const reasons = made.diagnostics
    .filter(({ severity }) => severity !== "info")
    .map(({ path, line, message }) => `${path}:${line}: ${message}`);
  const more = reasons.length > MOST_REASONS ? [`There are ${reasons.length - MOST_REASONS} more.`] : [];
  throw new UsageError([...reasons.slice(0, MOST_REASONS), ...more].join("\n"));
}

function refuseHalfTyped(workspace: Workspace, paths: readonly string[]): void {
  for (const path of paths)
    for (const { start } of workspace.brokenTagsIn(path))
      throw new UsageError(
        `${path}:${locator(workspace.store.read(path))(start).line}: finish this tag first`,
      );
}

/** An edit is made of offsets, so one that reaches other files needs them just as the editor has them. */
function refuseUnknownTexts(workspace: Workspace): void {
  const unseen = workspace.unseenEdits;
  if (unseen.length > 0)
    throw new UsageError(
      `save ${unseen.join(", ")} first, since the last rename has not reached the disk there. If you took that back, save all the same`,
    );
  refuseHalfTyped(workspace, workspace.openPaths);
}

/** With the options that the project file gives it. */
async function stepsOf(
  workspace: Workspace,
  name: string,
  options: Readonly<Record<string, unknown>> = {},
): Promise<Step[]> {
  return (await loadSteps(name, { cwd: workspace.root, builtIns })).stepsFor(
    workspace.settings.project,
    options,
  );
}

export async function planRename(
  workspace: Workspace,
  path: string,
  subject: WrittenSubject,
  to: string,
): Promise<Plan> {
  const { kind, name: from, start, definitions } = subject;
  refuseUnknownTexts(workspace);
  if (subject.isFromPillar) throw new UsageError("this ID is made from a value in pillar. Change it there");
  const paths = definitions.map((each) => each.path);
  const run = async (transform: string, options: object, among?: readonly string[]): Promise<Plan> =>
    plan(workspace, await stepsOf(workspace, transform, { from, to, ...options }), among);
  switch (kind) {
    case "var": {
      const { line, column } = locator(workspace.tree.read(path))(start);
      return run("rename-var", { at: `${path}:${line}:${column}` });
    }
    case "id":
      return run("rename-id", {}, paths);
    case "sls":
    case "pillar-sls":
      // `a` alone would take the whole folder along with `a/init.sls`, which is what its name stands for.
      return run("move-sls", { pillar: kind === "pillar-sls" }, paths);
    case "file":
      return run("move-file", { pillar: workspace.tree.pillarRootOf(paths[0] ?? "") !== undefined }, paths);
    default:
      // A new name without a colon is for the last part alone.
      return run("rename-key", {
        grain: kind === "grain",
        to: to.includes(":") ? to : from.replace(/[^:]*$/, () => to),
      });
  }
}

/** The edits that go with files or folders that the editor is about to move. Those outside any root need none. */
export async function planMoves(
  workspace: Workspace,
  moves: readonly (readonly [from: string, to: string])[],
): Promise<Plan> {
  const { tree } = workspace;
  const steps: Step[] = [];
  const paths: string[] = [];
  for (const [from, to] of moves) {
    const files = tree.has(from) ? [from] : tree.pathsUnder(from);
    const [first = ""] = files;
    const root = tree.pillarRootOf(first) ?? tree.stateRootOf(first);
    const prefix = root === "." ? "" : `${root}/`;
    if (root === undefined || !from.startsWith(prefix)) continue;
    if (!to.startsWith(prefix))
      throw new UsageError(`${to} is outside ${root}, so no reference could follow it`);
    const options = {
      from: from.slice(prefix.length),
      to: to.slice(prefix.length),
      pillar: tree.pillarRootOf(first) !== undefined,
    };
    steps.push(...(await stepsOf(workspace, "move-file", options)));
    paths.push(...files);
  }
  if (steps.length > 0) refuseUnknownTexts(workspace);
  // The editor moves ignored files too.
  const isMoved = (path: string): boolean =>
    moves.flat().some((each) => each === path || isUnder(each, path));
  const { store } = workspace;
  return plan(workspace, steps, paths, {
    unlisted: store.unlisted?.filter((path) => !isMoved(path)),
    protection: (path) => (isMoved(path) ? undefined : store.protection(path)),
  });
}

export async function planFormat(workspace: Workspace, path: string): Promise<Plan> {
  refuseHalfTyped(workspace, [path]);
  return plan(workspace, await stepsOf(workspace, "format"), [path]);
}

export function planFix(workspace: Workspace, { at, fix }: Finding): Promise<Plan> {
  const transform = defineTransform({
    name: "check-fix",
    summary: "Mend one finding",
    plan(_, { tree, change }) {
      const made = fix && tree.tryDocument(at.path, (document) => editForFix(fix, document));
      if (made) change(fix.description, made);
    },
  });
  return plan(workspace, [{ transform }], [at.path]);
}
