// Applies the rules of layout one after another, each to what the last one left, until none has more to do.
import { once } from "../../base/maps.ts";
import { isInsideTag } from "../../edit/jinja.ts";
import type { Attempt } from "../../edit/operation.ts";
import { placeAndProve } from "../../edit/place-and-prove.ts";
import { applySplices, composeSplices, OffsetMap, type Splice, sorted } from "../../edit/splice.ts";
import { scalarsGivenLines, wholeDocuments } from "../../model/readers/layout-freedom.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { SaltDocument } from "../../salt/document.ts";
import type { Edit } from "../../salt/edit.ts";
import { trimLines } from "../layout.ts";
import { evenBlankLines } from "./blank-lines.ts";
import { reindent } from "./indentation.ts";
import { linePrinters, pinnedNodes } from "./line-printers.ts";
import { blockNodes } from "./nodes.ts";
import type { Sheet } from "./sheet.ts";
import { trimStatements } from "./trim-statements.ts";

/** A file that has not settled by then is left as it is, so that a second run changes nothing. */
const MOST_ROUNDS = 8;

interface LayoutSettings {
  readonly trimsStatements: boolean;
  isIgnored(offset: number): boolean;
}

interface Layout {
  /** None if the file is in order. */
  readonly edits: Edit[];
  /** Where uneven indentation had to stay, in source order. */
  readonly kept: number[];
}

/** Evens out the whitespace of a file outside its tags, and at the ends of the lines inside them. */
export function formatLayout(original: SaltDocument, tree: SaltTree, settings: LayoutSettings): Layout {
  const draft = new Draft(original, tree, settings);
  let kept: number[] = [];
  for (let round = 0, seen: SaltDocument | undefined; seen !== draft.document; round++) {
    if (round === MOST_ROUNDS) return { edits: [], kept: [0] };
    seen = draft.document;
    draft.apply(
      trimLines(draft.document, tree).flatMap(({ trim }) =>
        trim?.operation.kind === "placement" ? trim.operation.attempts : [],
      ),
    );
    const indents = draft.sheets().map(reindent);
    kept = indents.flatMap((each) => each.kept).map((offset) => draft.originOf(offset));
    kept.push(...draft.apply(indents.flatMap(({ attempts }) => attempts)));
    draft.apply(draft.sheets().flatMap(evenBlankLines));
    if (settings.trimsStatements) draft.apply(draft.sheets().flatMap(trimStatements));
  }
  return { edits: draft.edits(), kept: kept.filter((at) => !settings.isIgnored(at)).sort((a, b) => a - b) };
}

/** A file with the proved edits so far. */
class Draft {
  document: SaltDocument;
  readonly #original: SaltDocument;
  readonly #tree: SaltTree;
  readonly #settings: LayoutSettings;
  readonly #givenLines: () => number[];
  readonly #trimmedTags: number[] = [];
  #splices: Splice[] = [];
  #moves = new OffsetMap([]);
  #proof: Attempt["proof"] = "tags";
  #sheets: Sheet[] | undefined;

  constructor(original: SaltDocument, tree: SaltTree, settings: LayoutSettings) {
    this.document = original;
    this.#original = original;
    this.#tree = tree;
    this.#settings = settings;
    this.#givenLines = once(() =>
      original.source.includes("{{") ? scalarsGivenLines(tree, original.path) : [],
    );
  }

  originOf(offset: number): number {
    return this.#moves.backward(offset);
  }

  sheets(): Sheet[] {
    const { document } = this;
    this.#sheets ??= wholeDocuments(this.#tree, document).map((body) => {
      const nodes = blockNodes(document, body);
      const printers = linePrinters(document, body, nodes);
      const given = this.#givenLines()
        .map((offset) => this.#moves.forward(offset))
        .filter((offset) => document.bodyAt(offset) === body)
        .map((start) => ({ start, end: start, opensLine: false }));
      const holdsStates = !body.scope && this.#tree.holdsStates(document.path);
      const pinned = pinnedNodes(document, nodes, sorted([...printers, ...given]));
      return { document, body, holdsStates, nodes, printers, pinned };
    });
    return this.#sheets;
  }

  /** Makes the attempts that pass their proof. Returns where, in the original, the others start. */
  apply(offered: readonly Attempt[]): number[] {
    const { document } = this;
    const attempts = offered.filter(
      ({ splices }) => !splices.some(({ start }) => this.#settings.isIgnored(this.originOf(start))),
    );
    if (attempts.length === 0) return [];
    const outcomes = placeAndProve(
      document,
      attempts.map((attempt) => [{ kind: "placement", attempts: [attempt] }]),
    );
    const proved = attempts.filter((_, index) => outcomes[index]?.kind === "proved");
    const failed = attempts
      .filter((_, index) => outcomes[index]?.kind !== "proved")
      .map(({ splices }) => this.originOf(splices[0]?.start ?? 0));
    if (proved.length === 0) return failed;
    if (proved.some(({ proof }) => proof === "data")) this.#proof = "data";
    for (const effect of proved.flatMap(({ effects }) => effects))
      if (effect.kind === "trim") this.#trimmedTags.push(this.originOf(effect.tag));
    const splices = sorted(proved.flatMap((attempt) => attempt.splices));
    this.#splices = composeSplices(this.#splices, splices, document.source);
    this.#moves = new OffsetMap(this.#splices);
    this.document = new SaltDocument(
      document.path,
      applySplices(document.source, splices),
      document.templating,
    );
    this.#sheets = undefined;
    return failed;
  }

  /** All of it as edits to the original, which the run proves again from end to end. */
  edits(): Edit[] {
    const original = this.#original;
    const isInTag = (splice: Splice): boolean =>
      splice.start < splice.end && splice.text === "" && isInsideTag(original, splice);
    const attempts: Attempt[] = [
      {
        proof: this.#proof,
        splices: this.#splices.filter((splice) => !isInTag(splice)),
        effects: this.#trimmedTags.map((tag) => ({ kind: "trim", tag })),
      },
      { proof: "tags", splices: this.#splices.filter(isInTag), effects: [] },
    ];
    return attempts.flatMap((attempt) => {
      const [first] = attempt.splices;
      const operation = { kind: "placement", attempts: [attempt] } as const;
      return first ? { path: original.path, start: first.start, operation } : [];
    });
  }
}
