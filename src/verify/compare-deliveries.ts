import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Claims } from "./claims.ts";
import { pairUp } from "./pairing.ts";
import type { Renames } from "./renames.ts";
import type { VerifyFinding } from "./report.ts";
import { type Delivery, reasonOf } from "./run-driver.ts";
import type { State } from "./states.ts";

/** What the comparison of two sides goes by. */
export interface ComparisonSettings {
  readonly claims: Claims;
  readonly renames: Renames;
  /** The keys that the tree read before, and that the change tests for. */
  readonly guardedKeys: ReadonlySet<string>;
  /** The folder that holds each delivered text under its digest. */
  readonly texts: string;
  /** Told of each delivery, with its counterpart if it has one. */
  readonly onDelivery: (before: Delivery | undefined, after: Delivery | undefined) => void;
}

/**
 * Why a render failed. One that needs a stand-in which the same render did not need before the change has failed
 * too: the change may be what made that key missing.
 */
export function failureOf(
  after: Pick<Delivery, "errors" | "standIns">,
  before: Pick<Delivery, "standIns"> | undefined,
  { renames, guardedKeys }: Pick<ComparisonSettings, "renames" | "guardedKeys">,
): string | undefined {
  // A stand-in is not there for `is defined`, so with one for a guarded key the sides are not alike.
  if (!before || before.standIns.some((key) => guardedKeys.has(key))) return reasonOf(after);
  const fresh = after.standIns.find((key) => !before.standIns.includes(key) && !renames.isNewName(key));
  return reasonOf(after) ?? (fresh && `it needs \`${fresh}\`, which is missing`);
}

/** How the files that a state puts on the minion differ. `isExplained` if the state's own edit may change them. */
export function* compareDeliveries(
  old: State | undefined,
  now: State | undefined,
  isExplained: boolean,
  terms: ComparisonSettings,
): Generator<Omit<VerifyFinding, "state">> {
  const { claims, renames, texts, onDelivery } = terms;
  const [had, has] = [old?.deliveries ?? [], now?.deliveries ?? []];
  const partOf = ({ part }: Delivery): string => part;
  const forward = pairUp(had, has, [[partOf, partOf]]);
  const paired = new Set(forward.values());
  const pairs = [
    ...had.map((each) => [each, forward.get(each)]),
    ...has.flatMap((each) => (paired.has(each) ? [] : [[undefined, each]])),
  ];
  for (const [before, after] of pairs) {
    onDelivery(before, after);
    const { path, part } = (after ?? before) as Delivery;
    const name = path ?? "contents";
    if (before && reasonOf(before)) continue;
    const failure = after && failureOf(after, before, terms);
    if (failure) yield { kind: "broken", name, after: failure, claimed: false };
    // A source that comes or goes shows in the state's arguments, unless it is one file of a folder.
    if (
      failure ||
      !old ||
      !now ||
      before?.digest === after?.digest ||
      (!(before && after) && /^(?::|$)/.test(part))
    )
      continue;
    const [was, is] = [before, after].map((each) => each?.digest && textOf(texts, each.digest));
    const claimed =
      isExplained ||
      [before, after].some((each) => each && claims.delivery(each)) ||
      renames.sameValue(was, is, now.module) ||
      renames.sameLines(was ?? "", is ?? "");
    yield { kind: "file", name, before: was, after: is, claimed };
  }
}

function textOf(folder: string, digest: string): string {
  const bytes = readFileSync(join(folder, digest));
  return bytes.includes(0) ? `<${bytes.length} bytes, SHA-256 ${digest.slice(0, 16)}>\n` : bytes.toString();
}
