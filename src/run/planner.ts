import { isAbsolute, posix, relative, sep } from "node:path";
import type { TreeSettings } from "../model/tree/settings.ts";
import { SaltTree } from "../model/tree/tree.ts";
import type { Files } from "../salt/files.ts";
import { looksLikeJinja } from "../salt/paths.ts";
import { UnsupportedSetting } from "../salt/settings.ts";
import { type Diagnostic, UsageError } from "../transform/diagnostic.ts";
import { resolveOptions } from "../transform/options.ts";
import type { Change, Transform } from "../transform/transform.ts";
import { Overlay } from "./overlay.ts";
import type { Plan, PlannedStep, Reviewer } from "./plan.ts";
import { ChangeLog } from "./planned-changes.ts";
import { selectorNotes, weighedByMatch } from "./step/no-match.ts";
import type { Options, StepNote } from "./step/part.ts";
import { runPass } from "./step/pass.ts";
import { collisionOf } from "./step/screen.ts";
import type { FileStore } from "./store.ts";

export interface Step {
  readonly transform: Transform;
  readonly options?: Readonly<Record<string, unknown>> | undefined;
  /** Takes the place of the transform's own summary. */
  readonly summary?: string | undefined;
}

export interface RunSettings extends TreeSettings {
  readonly store: FileStore;
  readonly steps: readonly Step[];
  readonly unsafe?: boolean | undefined;
  /** Throws a `UsageError` for a step whose selector matches no call. */
  readonly requireMatch?: boolean | undefined;
  readonly review?: Reviewer | undefined;
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
  /** For tests: false parses everything, which must give the same changes. */
  readonly prefilter?: boolean | undefined;
}

/** How often changes that collide are tried again on the edited text. */
const MOST_PASSES = 50;

/** Runs the steps in memory, each on the results of those before it. Nothing is written. */
export async function planRun(settings: RunSettings): Promise<Plan> {
  const { store } = settings;
  const checked = settings.steps.map((step) => ({ ...step, options: optionsOf(step, store.root) }));
  const overlay = new Overlay(store);
  const searched = new Set<string>();
  const diagnostics: Diagnostic[] = [];
  const steps: PlannedStep[] = [];
  const protectedPaths = new Set<string>();
  const log = new ChangeLog();
  let tree: SaltTree | undefined;
  const isGiven = (path: string): boolean => {
    const origin = overlay.originOf(path);
    return origin === undefined || store.isTarget(origin);
  };
  const isTarget = (path: string): boolean =>
    isGiven(path) && store.protection(overlay.originOf(path) ?? path) === undefined;

  for (const { transform, options, summary } of checked) {
    const own = new Overlay(overlay.snapshot());
    const made: Change[] = [];
    const found: Diagnostic[] = [];
    const supports: Change[] = [];
    let retrying: readonly Change[] | undefined;
    for (let count = 1; retrying?.length !== 0; count++) {
      tree = treeOf(overlay.snapshot(), settings, tree);
      let [isMatched, isPicked] = [false, count > 1];
      const pass = await runPass({
        tree,
        onMatch(isSure) {
          isMatched = true;
          isPicked ||= isSure;
        },
        transform,
        options,
        unsafe: settings.unsafe ?? false,
        prefilter: settings.prefilter ?? true,
        isGiven,
        isTarget,
        onProtected(path) {
          const message = `the file could hold a target, and was left alone: it ${store.protection(path)}`;
          found.push({
            path,
            line: 1,
            column: 1,
            severity: "info",
            code: "excluded",
            transform: transform.name,
            message,
          });
          protectedPaths.add(path);
        },
        protection: (path) => store.protection(path),
        review: settings.review,
        onProgress: settings.onProgress,
        madeKeys: new Set(made.flatMap(({ key }) => key ?? [])),
        retrying,
        supports,
      });
      const isStuck = count === MOST_PASSES || (pass.made.length === 0 && retrying !== undefined);
      const stuck = (isStuck ? pass.deferred : []).map((change) => ({
        ...collisionOf(change),
        transform: change.transform,
      }));
      // In a recipe, a step that selects nothing is no mistake of the flag's.
      const isRequired = Boolean(settings.requireMatch && (transform.select || checked.length === 1));
      const reported = new Set(pass.findings.map(({ at }) => at.path));
      const isUnreported = (path: string): boolean => isTarget(path) && !reported.has(path);
      const isIdle = pass.made.length === 0 && pass.findings.every(({ code }) => code === "no-match");
      const unmatched = (
        count === 1
          ? selectorNotes(transform, options, tree, { isMatched, isIdle, isRequired, isUnreported })
          : []
      ).map((note) => ({ ...note, transform: transform.name }));
      for (const finding of [...weighedByMatch(pass.findings, isPicked), ...stuck, ...unmatched])
        found.push(diagnosticOf(finding, overlay));
      for (const path of pass.searched) searched.add(overlay.originOf(path) ?? path);
      for (const change of pass.made) made.push(change);
      log.add(steps.length, pass.made, overlay);
      overlay.apply(pass.deltas);
      own.apply(pass.deltas);
      retrying = isStuck ? [] : pass.deferred;
    }
    const report = {
      changes: made.map((change) => ({
        transform: change.transform,
        path: change.edits[0].path,
        unsafe: Boolean(change.unsafe),
      })),
      diagnostics: distinct(found),
    };
    for (const diagnostic of report.diagnostics) diagnostics.push(diagnostic);
    steps.push({
      transform: transform.name,
      summary: summary ?? transform.summary,
      files: own.files,
      intents: made.flatMap(({ edits }) => edits.flatMap(({ intents }) => intents ?? [])),
      epilogue: transform.epilogue?.(report, options) ?? [],
    });
  }
  const files = checked.length === 1 ? (steps[0]?.files ?? []) : overlay.files;
  if (files.length === 0 && diagnostics.every(({ code }) => code === "no-match")) requireSaltFiles(store);
  return {
    root: store.root,
    files,
    steps,
    diagnostics: distinct(diagnostics),
    scanned: searched.size - protectedPaths.size,
    changes: log.planned(files),
  };
}

export function treeOf(files: Files, settings: TreeSettings, earlier?: SaltTree): SaltTree {
  try {
    return new SaltTree(files, settings, earlier);
  } catch (error) {
    throw error instanceof UnsupportedSetting ? new UsageError(error.message) : error;
  }
}

export function requireSaltFiles(store: FileStore): void {
  if (
    store.paths.some(
      (path) => (looksLikeJinja(path) || posix.basename(path).includes("roster")) && store.isTarget(path),
    )
  )
    return;
  throw new UsageError(
    `found no Salt files (.sls, or Jinja templates) in the paths given under ${store.root}. Name the folder that holds your states`,
  );
}

export function diagnosticOf(
  { at, severity, code, transform, message, topic }: StepNote,
  overlay: Overlay,
): Diagnostic {
  return { ...overlay.locate(at), severity, code, transform, message, ...(topic && { topic }) };
}

/** Without repeats, in the order of the files. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = new Map(
    diagnostics.map((each) => [
      `${each.path}:${each.line}:${each.column}:${each.code}:${each.message}`,
      each,
    ]),
  );
  return [...unique.values()].sort((a, b) =>
    a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1,
  );
}

function optionsOf({ transform, options = {} }: Step, root: string): Options {
  const specs = transform.options ?? {};
  const values = { ...resolveOptions(transform.name, specs, options) };
  for (const [name, value] of Object.entries(values)) {
    if (specs[name]?.type !== "path" || typeof value !== "string") continue;
    const path = posix.normalize(isAbsolute(value) ? relative(root, value).replaceAll(sep, "/") : value);
    if (path.startsWith("../")) throw new UsageError(`${value} is outside the tree at ${root}`);
    values[name] = path;
  }
  transform.check?.(values);
  return values;
}
