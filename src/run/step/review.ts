import type { Files } from "../../salt/files.ts";
import type { Change } from "../../transform/transform.ts";
import { Overlay } from "../overlay.ts";
import type { Reviewer } from "../plan.ts";
import type { Prover } from "./prover.ts";

/** Asks about each proved change. Returns those accepted, with all that they need. */
export async function reviewed(
  changes: readonly Change[],
  prover: Prover,
  files: Files,
  review: Reviewer,
): Promise<Change[]> {
  const providers = new Map(changes.flatMap((change) => (change.key ? [[change.key, change]] : [])));
  const accepted = new Set<Change>();
  const offered = changes.filter(({ supporting }) => !supporting);
  for (const [index, change] of offered.entries()) {
    if (accepted.has(change)) continue;
    const bundle = new Set([change]);
    for (const each of bundle) for (const key of each.needs ?? []) bundle.add(providers.get(key) ?? each);
    const fresh = new Set([...bundle].filter((each) => !accepted.has(each)));
    const preview = new Overlay(files);
    const alone = [...fresh].map((each) => ({ ...each, needs: [], supporting: false }));
    preview.apply(prover.prove(alone).deltas);
    const { transform, description, unsafe } = change;
    const brings = [...fresh].slice(1).map((each) => each.description);
    if (
      await review(
        { transform, description, unsafe: Boolean(unsafe), files: preview.files, brings },
        index,
        offered.length,
      )
    ) {
      for (const each of fresh) accepted.add(each);
    }
  }
  return changes.filter((change) => accepted.has(change));
}
