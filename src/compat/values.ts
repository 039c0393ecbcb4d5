import type { Scalar } from "../document/node.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import { operandsOf } from "../jinja/pieces.ts";
import { valuesIn } from "../model/render/observed.ts";
import { summarizeScalar } from "../model/tree/summary.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { fingerprint } from "../model/values/fingerprint.ts";
import { NameValue } from "../model/values/name-value.ts";
import { isKnown, patternOf } from "../model/values/text.ts";
import { type PillarLookup, textsOf, type Value } from "../model/values/value.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { Pattern } from "../salt/intent.ts";

/** A phrase has a `value` only where the state tree alone decides it. */
const NO_PILLAR: PillarLookup = () => [];

/**
 * The model's values, for the scalars and expressions of one file.
 * @deprecated Use `index.statesAt`.
 */
export class FileValues {
  /** The file's path under its root. */
  readonly location: string | undefined;
  readonly #document: SaltDocument;
  readonly #tree: SaltTree;
  #values: ((expression: Span) => Value) | undefined;

  constructor(document: SaltDocument, tree: SaltTree, location: string | undefined) {
    this.#document = document;
    this.#tree = tree;
    this.location = location;
  }

  #of(expression: Expression): Value {
    this.#values ??= valuesIn(this.#tree, this.#document.path, this.location);
    return this.#values(expression);
  }

  /** @internal */
  nameOf(subject: Scalar | Expression): NameValue {
    const { path } = this.#document;
    if ("type" in subject) {
      const parts = operandsOf(subject).map((code) => ({ code, value: this.#of(code) }));
      const { start, end } = subject;
      return new NameValue(
        { path, start, end, source: this.#document.textOf(subject), style: "jinja" },
        parts,
        NO_PILLAR,
      );
    }
    const printed = subject.spellings
      .flat()
      .flatMap((part): [number, Value][] =>
        typeof part === "object" && part.type === "Output" ? [[part.start, this.#of(part.expression)]] : [],
      );
    return NameValue.ofScalar(path, summarizeScalar(subject), new Map(printed), NO_PILLAR);
  }

  /** One pattern for each text that it may print. */
  patterns(subject: Scalar | Expression): Pattern[] {
    return !("type" in subject) && subject.style === "alias"
      ? [subject.pattern]
      : this.nameOf(subject).texts.map(patternOf);
  }

  /** Whether literals and the location decide all of its value, be that a text or a list. */
  knows(expression: Expression): boolean {
    const isDecided = (value: Value): boolean =>
      value.every((shape) =>
        shape.kind === "list"
          ? shape.isExact && shape.items.every(isDecided)
          : textsOf([shape], NO_PILLAR).every(isKnown),
      );
    return isDecided(this.#of(expression));
  }

  agreesWith(other: FileValues, expression: Expression): boolean {
    return fingerprint(this.#of(expression)) === fingerprint(other.#of(expression));
  }

  /** The expressions that become the items of a list, be they written in it or appended to it, where all are this file's strings. */
  itemsOf(list: Expression): Span[] | undefined {
    const items = (value: Value): Value[] =>
      value.flatMap((shape) =>
        shape.kind === "list" ? [...shape.items, ...shape.merged.flatMap(items)] : [[shape]],
      );
    const value = this.#of(list);
    const literals = items(value)
      .flat()
      .map((item) =>
        item.kind === "text" ? item.pieces.findLast(({ literal }) => literal)?.literal : undefined,
      );
    const isOwn =
      value.every(({ kind }) => kind === "list") &&
      literals.every((literal) => literal?.path === this.#document.path && literal.syntax === "jinja");
    return isOwn ? literals.flatMap((literal) => literal ?? []) : undefined;
  }
}
