import { addTo, describePlace, siteKey, type TransformContext } from "salt-codemod/internal";
import type { Candidate, Wrap } from "./candidates.ts";

/** For each candidate, those that name it and so must vanish with it. */
type Dependents = ReadonlyMap<Candidate, readonly Candidate[]>;

/** Refuses each candidate with a firm objection, and so each that such a one names. Returns the rest. */
export function withoutRefused(
  candidates: readonly Candidate[],
  dependents: Dependents,
  { tree, refuse }: TransformContext,
): Candidate[] {
  const named = new Map<Candidate, Candidate[]>();
  for (const [candidate, others] of dependents) for (const other of others) addTo(named, other, candidate);
  const refused = new Set(candidates.filter(({ objections }) => objections.some(({ isDoubt }) => !isDoubt)));
  for (const at of refused) {
    for (const candidate of new Set(named.get(at))) {
      if (!refused.has(candidate))
        candidate.objections.push({
          at,
          code: "referenced",
          message: `${at.label} names it, and cannot be guarded`,
        });
      refused.add(candidate);
    }
  }
  for (const candidate of refused) {
    for (const { at, code, message } of candidate.objections.filter(({ isDoubt }) => !isDoubt))
      refuse(candidate, code, `cannot guard ${candidate.label}: ${message} (${describePlace(tree, at)})`);
  }
  return candidates.filter((candidate) => !refused.has(candidate));
}

/** Guards each candidate, with one guard for a loop where all in it can go. */
export function guardAll(
  candidates: readonly Candidate[],
  dependents: Dependents,
  { tree, change }: TransformContext,
): void {
  const inLoop = new Map<Wrap, Candidate[]>();
  for (const candidate of candidates.filter(({ objections }) => objections.length === 0))
    for (const loop of candidate.loops) addTo(inLoop, loop, candidate);
  const wrapOf = (candidate: Candidate): Wrap | Candidate =>
    candidate.loops.find((loop) => inLoop.get(loop)?.length === loop.size) ?? candidate;
  const keyFor = ({ edit }: Wrap | Candidate): string => siteKey(edit);
  const groups = new Map<Wrap | Candidate, Candidate[]>();
  for (const candidate of candidates) addTo(groups, wrapOf(candidate), candidate);

  for (const [wrap, members] of groups) {
    const [{ needs, objections }] = members as [Candidate];
    const labels = members.map(({ label }) => label).join(", ");
    const binaries = needs.binaries.join(", ");
    const hazard = needs.protects ? ", which leaves the host unprotected with no sign of it" : "";
    const message = `a minion without ${binaries} now skips ${labels} silently, where it used to fail${hazard}`;
    change(`guard ${labels} on ${binaries}`, wrap.edit, {
      key: keyFor(wrap),
      needs: members.flatMap((member) => dependents.get(member) ?? []).map((other) => keyFor(wrapOf(other))),
      unsafe: objections.map((doubt) => `${doubt.message} (${describePlace(tree, doubt.at)})`)[0],
      notes: [{ at: wrap.edit, severity: "warning", code: "silent-skip", message }],
    });
  }
}
