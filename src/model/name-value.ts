import type { ScalarStyle } from "../document/syntax.ts";
import type { Span } from "../jinja/ast.ts";
import { GAP } from "../salt/globs.ts";
import { isTrue } from "../salt/settings.ts";
import type { ScalarSummary } from "./summary.ts";
import { concat, isKnown, knownText, type PartialString, type Site } from "./text.ts";
import { combine, constant, type PillarLookup, textsOf, union, unknown, type Value } from "./value.ts";

/** One piece of how a name is written: literal text, or Jinja with the value that it has in this render. */
export interface NamePart {
  readonly code: Span | undefined;
  readonly value: Value;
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
  readonly #spellings: () => readonly (readonly NamePart[])[];
  /** @internal */
  readonly #pillar: PillarLookup;
  #texts: PartialString[] | undefined;

  /** @internal `spellings` is called once the render is over, since a scalar starts before its tags have run. */
  constructor(
    { path, start, end, source, style }: Site & Pick<NameValue, "source" | "style">,
    spellings: () => readonly (readonly NamePart[])[],
    pillar: PillarLookup,
  ) {
    this.path = path;
    this.start = start;
    this.end = end;
    this.source = source;
    this.style = style;
    this.#spellings = spellings;
    this.#pillar = pillar;
  }

  /** @internal `printed` has the value of each of the scalar's tags, by its start. */
  static ofScalar(
    path: string,
    scalar: ScalarSummary,
    printed: ReadonlyMap<number, Value>,
    pillar: PillarLookup,
  ): NameValue {
    const spellings = (): NamePart[][] =>
      scalar.spellings.map((parts) =>
        parts.map((part) =>
          "text" in part
            ? { code: undefined, value: [knownText(part.text, scalar.literal, part.offset)] }
            : { code: part, value: printed.get(part.start) ?? unknown("unprinted") },
        ),
      );
    const { start, end, source, style, literal } = scalar;
    const name = new NameValue({ path, start, end, source, style }, spellings, pillar);
    if (literal && !literal.text.includes(GAP)) name.#texts = [knownText(literal.text, literal)];
    return name;
  }

  /** @internal How it is written, unless `if` or `for` tags give it several spellings. */
  get parts(): readonly NamePart[] | undefined {
    const [only, other] = this.#spellings();
    return other ? undefined : only;
  }

  /** @internal */
  get texts(): readonly PartialString[] {
    this.#texts ??= this.#spellings().flatMap((parts) =>
      combine(
        parts.map(({ value }) => textsOf(value, this.#pillar)),
        concat,
      ),
    );
    return this.#texts;
  }

  /** Its text, where it has just one and all of that is known. */
  get known(): string | undefined {
    const [first] = this.texts;
    return first && isKnown(first) && this.texts.every(({ text }) => text === first.text)
      ? first.text
      : undefined;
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
      if (this.style !== "plain" || !/^(?:true|false|yes|no|on|off|null|~)$/i.test(text.text)) return [text];
      return constant(/^(?:null|~)$/i.test(text.text) ? null : isTrue(text.text));
    };
    return this.printed ?? union(...this.texts.map(typed));
  }

  /** @internal The same place, for one part of the list or mapping that is printed there. */
  withData(value: Value): NameValue {
    return new NameValue({ ...this, style: "data" }, () => [[{ code: this, value }]], this.#pillar);
  }
}
