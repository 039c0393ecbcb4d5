import { once } from "../../base/maps.ts";
import { spanAt } from "../../jinja/source.ts";
import type { Use } from "../../model/references/uses.ts";
import { entryAt } from "../../model/render/entries.ts";
import type { Render } from "../../model/render/render.ts";
import { identityOf, labelsOf } from "../../model/states/state-index.ts";
import type { State } from "../../model/states/states.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { siteKey } from "../../model/values/text.ts";
import type { Problem } from "./problem.ts";
import { cycles } from "./prove-cycles.ts";
import { repeatedKeys } from "./prove-keys.ts";
import { capturedNames, earlyPillarReads, unboundNames } from "./prove-names.ts";
import { misprinted } from "./prove-printing.ts";
import { misspeltTargets, unprovedSpellings } from "./prove-spellings.ts";
import { conflicts } from "./prove-states.ts";
import { UseProof } from "./prove-uses.ts";
import type { FileEdit, Snapshots } from "./snapshots.ts";

/** A render before and after. It has no `before` if it is new. */
type Pair = readonly [before: Render | undefined, after: Render];

/**
 * What would be wrong with a tree after some edits, and is not now. `suspect` are the files whose edits could matter.
 * With `keepsMeaning`, as in a rename or a move, edited references too must go on meaning what they did.
 * With `isFreeform`, the edits may change any value, so what Jinja prints into YAML is checked too.
 */
export function proveTree(
  snapshots: Snapshots,
  suspect: readonly FileEdit[],
  keepsMeaning: boolean,
  isFreeform: boolean,
): Problem[] {
  const { before, after } = snapshots;
  const near = suspect.some((each) => changesLayout(snapshots, each))
    ? undefined
    : nearPairs(snapshots, suspect);
  // Unless a state or a reference to one differs, only the renders that the edits are in can.
  const isLocal = near?.every(([old, now]) => old && outlineOf(old) === outlineOf(now));
  const pairs = isLocal && near ? near : paired(snapshots, before.index.renders, after.index.renders);
  const proof = new UseProof(snapshots, keepsMeaning);
  for (const [old, now] of pairs) proof.compare(old, now, (use) => !isLocal || use.kind === "file");

  const changed = pairs.filter(([old, now]) => old !== now);
  const unbound = once(
    () => new Set(changed.flatMap(([old]) => old?.trace.unbound.map(({ name }) => name) ?? [])),
  );
  const withTags = suspect.filter(({ splices }) => splices.some(({ text }) => text.includes("{%")));
  const problems = [
    ...proof.problems.map((problem) =>
      isFreeform && foundItsFile(before, problem) ? { ...problem, isDoubt: false } : problem,
    ),
    ...changed.flatMap(([old, now]) => unboundNames(snapshots, old, now)),
    ...pairs.flatMap(([old, now]) => (old && keepsMeaning ? unprovedSpellings(snapshots, old, now) : [])),
    ...changed.flatMap(([old, now]) => (isFreeform ? misprinted(snapshots, old, now) : [])),
    ...changed.flatMap(([old, now]) => (isFreeform ? earlyPillarReads(snapshots, old, now) : [])),
    ...changed.flatMap(([old, now]) => (isFreeform ? [] : repeatedKeys(snapshots, old, now))),
    ...withTags.flatMap((each) => capturedNames(snapshots, each, (name) => unbound().has(name))),
    ...(isLocal ? [] : betweenStates(snapshots, changed, proof.fresh)),
  ];
  return [
    ...new Map(problems.map((problem) => [`${problem.code} ${siteKey(problem.at)}`, problem])).values(),
  ];
}

/** Whether a reference that would dangle finds a file of the tree today. Text that changes it is seldom meant for one from outside. */
function foundItsFile({ index }: SaltTree, { code, at }: Problem): boolean {
  const finds = (use: Use): boolean =>
    use.kind === "file" && siteKey(use) === siteKey(at) && index.filesOf(use).certain.length > 0;
  return code === "dangling-reference" && index.rendersOf(at.path).some(({ uses }) => uses.some(finds));
}

/** The problems that new IDs and new references make with the states of any file. */
function betweenStates(snapshots: Snapshots, changed: readonly Pair[], fresh: readonly Use[]): Problem[] {
  const { after } = snapshots;
  return [
    ...fresh.flatMap((use) => misspeltTargets(snapshots, use)),
    ...conflicts(snapshots, [
      ...changed.flatMap((pair) => withNewIds(snapshots, pair)),
      ...fresh.flatMap((use) => broughtIn(after, use)),
    ]),
    ...cycles(snapshots, fresh),
  ];
}

/** Whether a file comes or goes in a way that references anywhere could notice. */
function changesLayout({ before }: Snapshots, { path, to, created }: FileEdit): boolean {
  if (!created) return to !== path || before.pillarRootOf(path) !== undefined;
  const location = before.locationOf(path);
  return (
    path.endsWith(".sls") || (location !== undefined && before.resolveFile(path, location) !== undefined)
  );
}

function nearPairs(snapshots: Snapshots, suspect: readonly FileEdit[]): Pair[] {
  const rendersIn = (tree: SaltTree): Render[] =>
    suspect.flatMap((edit) => {
      const { path } = edit;
      const renders = tree.has(path) ? tree.index.rendersOf(path) : [];
      const mayRefer = renders.length === 0 && tree.has(path) && tree.index.mayRefer(path);
      if (!mayRefer) return renders;
      const { renderer } = tree.index.loads;
      // Finding a template's `context` takes a render of every state that could fetch it.
      return addsPlainLines(snapshots, edit)
        ? renderer.render(entryAt(tree, path), { given: () => [] })
        : renderer.of(path);
    });
  return paired(snapshots, rendersIn(snapshots.before), [...new Set(rendersIn(snapshots.after))]);
}

/** Whether an edit only puts in whole lines with no Jinja, which no variable bears on. */
function addsPlainLines({ before }: Snapshots, { path, created, splices }: FileEdit): boolean {
  const tags = created ? undefined : before.tryDocument(path, ({ template }) => template.tags);
  return (
    tags !== undefined &&
    splices.every(
      ({ start, end, text }) =>
        start === end &&
        !/\{[{%#]/.test(text) &&
        !spanAt(tags, start) &&
        (text.endsWith("\n")
          ? /^\n?$/.test(before.read(path).charAt(start - 1))
          : /^\r?\n/.test(text) && /^[\r\n]?$/.test(before.read(path).charAt(start))),
    )
  );
}

function paired(snapshots: Snapshots, before: readonly Render[], after: readonly Render[]): Pair[] {
  const old = new Map(before.map((render) => [`${render.path} ${render.entry.macro}`, render]));
  return after.map((render): Pair => {
    const { path, macro } = render.entry;
    const place = snapshots.oldPlace({ path, start: macro ?? 0 });
    return [old.get(`${place.path} ${macro === undefined ? macro : place.start}`), render];
  });
}

/** All that other renders can tell of a render: its states, and its references to states and SLS files. */
function outlineOf({ states, uses }: Render): string {
  const labels = states.map((state) => [
    state.module,
    state.isDead,
    ...labelsOf(state).map(({ text }) => identityOf(text)),
  ]);
  const references = uses
    .filter(({ kind }) => kind !== "file")
    .map(({ via, module, name, isDead }) => [via, module, isDead, identityOf(name)]);
  return JSON.stringify([labels, references]);
}

function withNewIds(snapshots: Snapshots, [before, after]: Pair): State[] {
  const old = new Set(before?.states.map(({ id }) => id && `${siteKey(id)} ${id.known}`));
  return after.states.filter(({ id }) => id && !old.has(`${siteKey(snapshots.oldPlace(id))} ${id.known}`));
}

/** The states that a new include or top file entry adds to a run. */
function broughtIn({ index }: SaltTree, use: Use): State[] {
  const files = use.via === "include" || use.via === "top" ? index.filesOf(use).certain : [];
  return files
    .flatMap((path) => [...index.runs.below(path)])
    .flatMap((path) => (index.isRead(path) ? index.loads.renderer.of(path).states : []));
}
