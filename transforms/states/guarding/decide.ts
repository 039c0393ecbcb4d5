import {
  addTo,
  type ChangeSettings,
  describePlace,
  type Edit,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";
import type { Candidate, Wrap } from "./candidates.ts";

/** For each candidate, those that name it and so must vanish with it. */
type Dependents = ReadonlyMap<Candidate, readonly Candidate[]>;

/** Refuses each candidate with a firm objection, and so each that such a one names. Returns the rest. */
function withoutRefused(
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

/** What a change says of itself. */
type Word = (
  members: readonly [Candidate, ...Candidate[]],
  guard: Edit,
) => { readonly description: string } & Pick<ChangeSettings, "notes" | "isFreeform">;

/** Guards each candidate, with one guard for several where all in it can go. */
function guardAll(
  candidates: readonly Candidate[],
  dependents: Dependents,
  { tree, change }: TransformContext,
  word: Word,
): void {
  const inWrap = new Map<Wrap, Candidate[]>();
  for (const candidate of candidates.filter(({ objections }) => objections.length === 0))
    for (const wrap of candidate.wraps) addTo(inWrap, wrap, candidate);
  const wrapOf = (candidate: Candidate): Wrap | Candidate =>
    candidate.wraps.find((wrap) => inWrap.get(wrap)?.length === wrap.size) ?? candidate;
  const keyFor = ({ edit }: Wrap | Candidate): string => siteKey(edit);
  const groups = new Map<Wrap | Candidate, Candidate[]>();
  for (const candidate of candidates) addTo(groups, wrapOf(candidate), candidate);

  for (const [wrap, members] of groups) {
    const { description, ...settings } = word(members as [Candidate], wrap.edit);
    const [doubt] = members.flatMap(({ objections }) => objections);
    change(description, wrap.edit, {
      ...settings,
      key: keyFor(wrap),
      needs: members.flatMap((member) => dependents.get(member) ?? []).map((other) => keyFor(wrapOf(other))),
      unsafe: doubt && `${doubt.message} (${describePlace(tree, doubt.at)})`,
    });
  }
}

/** Guards the candidates that nothing objects to, and refuses the rest. */
export function decide(
  candidates: readonly Candidate[],
  dependents: Dependents,
  context: TransformContext,
  word: Word,
): void {
  for (const { objections } of candidates) {
    const open = objections.filter(({ isDoubt, at }) => !isDoubt || !context.isIgnored(at));
    objections.splice(0, objections.length, ...open);
  }
  guardAll(withoutRefused(candidates, dependents, context), dependents, context, word);
}
