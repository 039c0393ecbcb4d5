import { OffsetMap } from "../../edit/splice.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Change, Note, Transform } from "../../transform/transform.ts";
import type { Reviewer } from "../plan.ts";
import { collect } from "./collect.ts";
import type { Options, StepNote } from "./part.ts";
import { type FileDelta, type Proved, Prover } from "./prover.ts";
import { reviewed } from "./review.ts";
import { collisionOf, joinSharers, Screen, type ScreenSettings } from "./screen.ts";
import { TreeProver } from "./whole-tree.ts";

interface PassSettings extends ScreenSettings {
  readonly tree: SaltTree;
  readonly transform: Transform;
  readonly options: Options;
  readonly prefilter: boolean;
  isGiven(path: string): boolean;
  isTarget(path: string): boolean;
  onProtected(path: string): void;
  onMatch(isSure: boolean): void;
  readonly review: Reviewer | undefined;
  readonly onProgress: ((done: number, total: number) => void) | undefined;
  readonly madeKeys: ReadonlySet<string>;
  /** In a later pass, the changes that collided in the one before. Nothing else is taken. */
  readonly retrying: readonly Change[] | undefined;
  /** The supporting changes that have been offered. A pass adds to them, since a retried change may need one. */
  readonly supports: Change[];
}

interface Pass extends Omit<Proved, "refused"> {
  readonly findings: readonly StepNote[];
  readonly searched: readonly string[];
}

const identityOf = ({ transform, description, edits, isFreeform }: Change): string =>
  `${transform}\n${edits[0].path}\n${isFreeform ? edits[0].start : description}`;

/** A freeform change is retried by its place, since new text may look like what it replaces. It has none if that was written over. */
function carried(change: Change, deltas: readonly FileDelta[]): Change | undefined {
  if (!change.isFreeform) return change;
  const [first, ...more] = change.edits;
  const moves = new OffsetMap(deltas.find(({ path }) => path === first.path)?.splices ?? []);
  return moves.isReplaced(first.start)
    ? undefined
    : { ...change, edits: [{ ...first, start: moves.forward(first.start) }, ...more] };
}

/** Runs a transform over the tree once, and proves what it asks for. */
export async function runPass(settings: PassSettings): Promise<Pass> {
  const { tree, transform, retrying, madeKeys, supports } = settings;
  const screen = new Screen(settings);
  const prover = new Prover(tree, madeKeys);
  const findings: StepNote[] = [];
  const note = (change: Change, { at, ...rest }: Note): void =>
    void findings.push({ ...rest, at: { path: at.path, start: at.start ?? 0 }, transform: change.transform });
  const wanted = retrying && new Set(retrying.map(identityOf));
  const keys = new Set(madeKeys);
  const allowed: Change[] = [];
  const skipped = new Map<Change, Note>();
  let proposed: Change[] = [];

  /** The changes to lines that calls in other files may share. They wait until every file has been visited. */
  const waiting: Change[] = [];
  const admit = (visited?: string): Change[] => {
    if (visited === undefined) proposed.push(...waiting);
    for (const change of proposed) {
      change.visited = visited;
      if (change.supporting) supports.push(change);
    }
    const admitted = joinSharers(proposed).filter((change) => {
      const reason = screen.reasonToSkip(change);
      if (reason) skipped.set(change, reason);
      else allowed.push(change);
      return !reason;
    });
    proposed = [];
    return admitted;
  };
  const searched = collect(
    transform,
    settings.options,
    {
      ...settings,
      isIgnored: (at, rule) => screen.isIgnored(at, rule),
      onChange(change) {
        if (change.key && keys.has(change.key)) return;
        if (change.key) keys.add(change.key);
        if (!wanted || change.supporting || wanted.has(identityOf(change))) {
          const owner = change.edits.find(({ sharing }) => sharing?.isPrinted)?.sharing?.owner;
          const isWaiting = owner && !screen.isIgnored(owner, change.transform);
          (isWaiting ? waiting : proposed).push(change);
        }
      },
      onFinding(finding) {
        if (retrying) return;
        const isMuted = finding.severity !== "info" && screen.isIgnored(finding.at, finding.transform);
        findings.push(
          isMuted
            ? {
                ...finding,
                severity: "info",
                code: "ignored",
                message: `an ignore comment covers this: ${finding.message}`,
              }
            : finding,
        );
      },
      onFileDone(path, done, total) {
        const admitted = admit(path);
        if (admitted.length > 0 && admitted.every(({ edits }) => edits.every((edit) => edit.path === path)))
          prover.proveFile(path, admitted);
        if (!retrying) settings.onProgress?.(done, total);
      },
    },
    retrying && [...retrying, ...supports],
  );
  admit();

  const withheld = [...skipped.keys()];
  const needed = new Set(allowed.flatMap(({ needs }) => needs ?? []));
  for (const [change, reason] of skipped)
    if (!change.supporting || needed.has(change.key ?? "")) note(change, reason);
  let proved = prover.prove(allowed, withheld);
  const { deferred } = proved;
  for (const [change, refusal] of proved.refused) note(change, refusal);
  const proveWhole = (): TreeProver["notes"] => {
    const treeProver = new TreeProver(settings, prover, screen);
    proved = treeProver.prove(proved);
    return treeProver.notes;
  };
  let treeNotes = proveWhole();
  if (settings.review) {
    const offered = new Set(proved.made);
    proved = prover.prove(await reviewed(proved.made, prover, tree, settings.review));
    for (const [change, refusal] of proved.refused) note(change, refusal);
    treeNotes = [...treeNotes.filter(([change]) => !offered.has(change)), ...proveWhole()];
  }
  for (const [change, each] of treeNotes) note(change, each);
  for (const change of proved.made) {
    for (const each of change.notes ?? []) note(change, each);
    const raw = change.edits.find(
      ({ operation }) => operation.kind === "placement" && operation.attempts[0]?.proof === "syntax",
    );
    const message = `"${change.description}" writes raw text, which was only checked to parse. Review it`;
    if (raw) note(change, { at: raw, severity: "warning", code: "unproved-text", message });
  }
  const retried = [...new Set([...deferred, ...proved.deferred])].flatMap((change) => {
    const next = carried(change, proved.deltas);
    if (!next) note(change, collisionOf(change));
    return next ?? [];
  });
  return {
    made: proved.made,
    deltas: proved.deltas,
    deferred: retried,
    findings,
    searched,
  };
}
