import type { ScalarStyle } from "../../document/syntax.ts";
import type { Span } from "../../jinja/ast.ts";
import { GAP } from "../../salt/globs.ts";
import { plainScalarType } from "../../salt/scalars.ts";
import { isTrue } from "../../salt/settings.ts";
import type { ScalarSummary } from "../tree/summary.ts";
import { concat, isKnown, knownText, type PartialString, type Site } from "./text.ts";
import { combine, constant, type PillarLookup, textsOf, union, unknown, type Value } from "./value.ts";

/** One piece of how a name is written: literal text, or Jinja with the value that it has in this render. */
export interface NamePart {
  readonly code: Span | undefined;
  readonly value: Value;
}

/** `printed` has the value of each of a scalar's tags, by its start. */
interface PrintedScalar {
  readonly scalar: ScalarSummary;
  readonly printed: ReadonlyMap<number, Value>;
}

/** A YAML scalar or a Jinja expression, and the texts that it may have in one render. */
export class NameValue implements Site {
  readonly path: string;
  readonly start: number;
  readonly end: number;
  /** As it is written, without a scalar's quotes. */
  readonly source: string;
  /** @internal `jinja` for an expression, and `data` for a part of a list or mapping that an expression prints. */
  readonly style: ScalarStyle | "jinja" | "data";
  /** @internal */
  readonly #written: readonly NamePart[] | PrintedScalar;
  /** @internal */
  readonly #pillar: PillarLookup;
  #texts: PartialString[] | undefined;

  /** @internal */
  constructor(
    { path, start, end, source, style }: Site & Pick<NameValue, "source" | "style">,
    written: readonly NamePart[] | PrintedScalar,
    pillar: PillarLookup,
  ) {
    this.path = path;
    this.start = start;
    this.end = end;
    this.source = source;
    this.style = style;
    this.#written = written;
    this.#pillar = pillar;
  }

  /** @internal */
  static ofScalar(
    path: string,
    scalar: ScalarSummary,
    printed: PrintedScalar["printed"],
    pillar: PillarLookup,
  ): NameValue {
    const { start, end, source, style } = scalar;
    return new NameValue({ path, start, end, source, style }, { scalar, printed }, pillar);
  }

  /** Ask only once the render is over, since a scalar starts before its tags have run. */
  #spellings(): readonly (readonly NamePart[])[] {
    if (!("scalar" in this.#written)) return [this.#written];
    const { scalar, printed } = this.#written;
    return scalar.spellings.map((parts) =>
      parts.map((part) =>
        "text" in part
          ? { code: undefined, value: [knownText(part.text, scalar.literal, part.offset)] }
          : { code: part, value: printed.get(part.start) ?? unknown("unprinted") },
      ),
    );
  }

  /** @internal How it is written, unless `if` or `for` tags give it several spellings. */
  get parts(): readonly NamePart[] | undefined {
    const [only, other] = this.#spellings();
    return other ? undefined : only;
  }

  /** @internal */
  get texts(): readonly PartialString[] {
    if (this.#texts) return this.#texts;
    const literal = "scalar" in this.#written ? this.#written.scalar.literal : undefined;
    this.#texts =
      literal && !literal.text.includes(GAP)
        ? [knownText(literal.text, literal)]
        : this.#spellings().flatMap((parts) =>
            combine(
              parts.map(({ value }) => textsOf(value, this.#pillar)),
              concat,
            ),
          );
    return this.#texts;
  }

  /** Its text, where it has just one and all of that is known. */
  get known(): string | undefined {
    const { texts } = this;
    const [first] = texts;
    return first && isKnown(first) && texts.every(({ text }) => text === first.text) ? first.text : undefined;
  }

  /** Whether it has exactly this text in some branch. */
  canBe(text: string): boolean {
    return this.texts.some((each) => each.text === text);
  }

  /** @internal The value of its one expression, where it has nothing else and no quotes. That may be a list or a mapping. */
  get printed(): Value | undefined {
    if (this.style === "plain" && !this.source.startsWith("{")) return undefined;
    const [only, other] =
      this.style === "plain" || this.style === "jinja" || this.style === "data" ? (this.parts ?? []) : [];
    return only?.code && !other ? only.value : undefined;
  }

  /** @internal What YAML loads it as. Numbers stay text. */
  get loaded(): Value {
    const typed = (text: PartialString): Value => {
      const type = this.style === "plain" ? plainScalarType(text.text) : "string";
      return type === "null" ? constant(null) : type === "boolean" ? constant(isTrue(text.text)) : [text];
    };
    return this.printed ?? union(...this.texts.map(typed));
  }

  /** @internal The same place, for one part of the list or mapping that is printed there. */
  withData(value: Value): NameValue {
    return new NameValue(
      { path: this.path, start: this.start, end: this.end, source: this.source, style: "data" },
      [{ code: this, value }],
      this.#pillar,
    );
  }
}
