import { addTo, groupBy } from "../base/maps.ts";
import { isReadElsewhere } from "../model/readers/readers.ts";
import type { Use } from "../model/references/uses.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { NameValue } from "../model/values/name-value.ts";
import { isWithin, type Literal, type Site, siteKey } from "../model/values/text.ts";
import type { Edit } from "../salt/edit.ts";
import { type LiteralEdit, LiteralEdits, touches } from "./literal-edits.ts";
import { middleFor, scalarAt, survivesPrinting } from "./spelling.ts";
import { writeOut } from "./write-out.ts";

/** A name as one render has it, and what it is to become. `GAP` stands for each part that is not known. */
export interface ReferenceRewrite extends Pick<Use, "at" | "name" | "whole" | "offset"> {
  readonly newValue: string;
  /** It has a tag that prints nothing now, which an edit to a literal would leave behind. */
  readonly hasEmptiedTag?: boolean;
}

export interface Rewriting {
  readonly edits: readonly Edit[];
  /** The literals and expressions that the edits replace. */
  readonly replaced: readonly Site[];
  /** The values of pillar among them. */
  readonly pillarValues: readonly Literal[];
  /** One for each place that cannot be made to say what is wanted in every render. */
  readonly failed: readonly NameValue[];
  /** Those where text is written in the place of a loop's variable or a macro's parameter. */
  readonly fixed: readonly NameValue[];
}

/**
 * Makes references say their new values. It edits the literal text that they are built from: in the reference or,
 * if nothing else reads that, in a `set`, a macro's argument, a map file or pillar. Failing that, it writes the value
 * out. `rewrites` must have every render's copy of each place, those that stay as they are too.
 */
export function rewriteReferences(tree: SaltTree, rewrites: readonly ReferenceRewrite[]): Rewriting {
  return new Rewriter(tree, rewrites).run();
}

class Rewriter {
  readonly #tree: SaltTree;
  readonly #rewrites: readonly ReferenceRewrite[];
  readonly #bySite: Map<string, ReferenceRewrite[]>;
  readonly #byLiteral = new Map<string, ReferenceRewrite[]>();
  readonly #sites: Map<string, NameValue[]>;
  readonly #edits = new LiteralEdits();

  constructor(tree: SaltTree, rewrites: readonly ReferenceRewrite[]) {
    this.#tree = tree;
    this.#rewrites = rewrites;
    this.#bySite = groupBy(rewrites, ({ at }) => siteKey(at));
    this.#sites = groupBy(
      [...this.#bySite.values()].flatMap(([first]) => first?.at ?? []),
      ({ path }) => path,
    );
    for (const rewrite of rewrites)
      for (const key of new Set(
        rewrite.whole.pieces.flatMap(({ literal }) => (literal ? siteKey(literal) : [])),
      ))
        addTo(this.#byLiteral, key, rewrite);
  }

  #isRight(rewrite: ReferenceRewrite, extra?: LiteralEdit): boolean {
    return this.#edits.resultOf(rewrite.name, extra) === rewrite.newValue;
  }

  run(): Rewriting {
    for (const isOwn of [true, false])
      for (const rewrite of this.#rewrites)
        if (!this.#isRight(rewrite) && !rewrite.hasEmptiedTag) this.#editLiteral(rewrite, isOwn);

    const edits: Edit[] = [];
    const replaced: Site[] = [];
    const unwritable = new Set<string>();
    // File by file, since few files stay parsed.
    for (const literal of [...groupBy(this.#edits.literals, ({ path }) => path).values()].flat()) {
      const made = this.#edits.write(this.#tree, literal);
      if (!made) unwritable.add(siteKey(literal));
      else if (edits.push(...made)) replaced.push(literal);
    }
    const isUnwritable = ({ name }: ReferenceRewrite): boolean =>
      name.pieces.some(({ literal }) => literal && unwritable.has(siteKey(literal)));
    const wrong = [...this.#bySite.values()].filter((copies) =>
      copies.some((each) => !this.#isRight(each) || isUnwritable(each)),
    );
    const failed: NameValue[] = [];
    const fixed: NameValue[] = [];
    const writtenOut: Site[] = [];
    // A URL in a `set` comes first, and then serves all that print it.
    for (const copies of wrong.sort(
      (a, b) => Number(b[0]?.at.style === "jinja") - Number(a[0]?.at.style === "jinja"),
    )) {
      const { at, whole } = copies[0] as ReferenceRewrite;
      const literals = whole.pieces.flatMap(({ literal }) => literal ?? []);
      if (literals.some((literal) => writtenOut.some((site) => isWithin(literal, site)))) continue;
      const isEdited = literals.some(
        (literal) => isWithin(literal, at) && replaced.includes(this.#edits.of(literal)[0]?.literal as Site),
      );
      const made = isEdited
        ? undefined
        : writeOut(this.#tree, copies, (span) => this.#isRewritten({ path: at.path, ...span }));
      if (!made) failed.push(at);
      else if (edits.push(made.edit)) writtenOut.push(made.site);
      if (made?.dropsParameter) fixed.push(at);
    }
    // A state may take a name from pillar as it is, as `files_switch` does. That is still a value of pillar.
    const isReference = (literal: Literal): boolean =>
      this.#sites
        .get(literal.path)
        ?.some((at) => isWithin(literal, at) && (at.style !== "data" || literal.syntax === "jinja")) ?? false;
    const pillarValues = this.#edits.literals.filter(
      (literal) =>
        this.#tree.pillarRootOf(literal.path) !== undefined &&
        !unwritable.has(siteKey(literal)) &&
        !isReference(literal),
    );
    return { edits, replaced: [...replaced, ...writtenOut], pillarValues, failed, fixed };
  }

  /** Finds one literal whose new text makes this copy right, and no other wrong. */
  #editLiteral(rewrite: ReferenceRewrite, isOwn: boolean): void {
    const { at, name, newValue } = rewrite;
    let end = 0;
    for (const piece of name.pieces) {
      const { literal, offset = 0, text } = piece;
      end += text.length;
      const middle =
        literal && isWithin(literal, at) === isOwn
          ? middleFor(name.text, end - text.length, end, newValue)
          : undefined;
      if (!literal || middle === undefined) continue;
      const made = { literal, from: offset, to: offset + text.length, text: middle };
      const copies = this.#byLiteral.get(siteKey(literal)) ?? [];
      if (
        copies.every((each) => this.#suits(made, each, isOwn)) &&
        (isOwn || !isReadElsewhere(this.#tree, literal, (place) => this.#isRewritten(place)))
      ) {
        this.#edits.add(made);
        return;
      }
    }
  }

  #suits(made: LiteralEdit, copy: ReferenceRewrite, isOwn: boolean): boolean {
    const count = (text: ReferenceRewrite["name"]): number =>
      text.pieces.filter((piece) => touches(made, piece)).length;
    const { at, name, whole } = copy;
    const names = isOwn ? [] : (this.#bySite.get(siteKey(at)) ?? []).filter((other) => other.whole === whole);
    if (!isOwn && names.reduce((sum, other) => sum + count(other.name), 0) < count(whole)) return false;
    if (count(name) === 0) return true;
    return this.#isRight(copy, made) && (made.literal.start === at.start || this.#survives(copy, made));
  }

  /** Whether YAML would still read the text back where Jinja prints it bare. It would misread `yes` or `#1`. */
  #survives({ at, whole }: ReferenceRewrite, made: LiteralEdit): boolean {
    const site =
      at.style === "jinja" || at.style === "data"
        ? undefined
        : scalarAt(this.#tree.document(at.path), at.start);
    const survives = (text = ""): boolean => !site || survivesPrinting(site.node, site.scalar, text);
    return !survives(whole.text) || survives(this.#edits.resultOf(whole, made));
  }

  #isRewritten(place: Site): boolean {
    return this.#sites.get(place.path)?.some((site) => isWithin(place, site)) ?? false;
  }
}
