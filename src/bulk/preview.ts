import { YamlTemplate } from "../document/template.ts";
import type { Operation } from "../edit/operation.ts";
import { placeAndProve } from "../edit/place-and-prove.ts";
import { applySplices, OffsetMap, sorted } from "../edit/splice.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { Edit } from "../salt/edit.ts";

/** A change to one file that has not been asked for yet. */
export interface Proposal {
  readonly description: string;
  readonly edits: readonly [Edit, ...Edit[]];
  readonly unsafe?: string | undefined;
}

/** A file as some proposals would leave it. */
export interface Preview {
  readonly before: SaltDocument;
  readonly after: YamlTemplate;
  readonly moves: OffsetMap;
  /** Those that can be made together. */
  readonly made: readonly Proposal[];
}

export function preview(before: SaltDocument, proposals: readonly Proposal[]): Preview {
  const outcomes = placeAndProve(
    before,
    proposals.map(({ edits }) => edits.map(({ operation }) => operation as Operation)),
  );
  const splices = sorted([
    ...new Set(outcomes.flatMap((outcome) => (outcome.kind === "proved" ? outcome.splices : []))),
  ]);
  return {
    before,
    after: new YamlTemplate(before.path, applySplices(before.source, splices), before.templating),
    moves: new OffsetMap(splices),
    made: proposals.filter((_, index) => outcomes[index]?.kind === "proved"),
  };
}
