import { knownText, type PartialString } from "../values/text.ts";
import { combine, type PillarLookup, type Shape, textsOf, type Value } from "../values/value.ts";

/** A call of a filter, a method or a function. A filter's operand, or a method's object, is the first argument. */
export class Invocation {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
  readonly pillar: PillarLookup;
  /** A keyword as it is written. */
  readonly spell: (keyword: string) => PartialString;

  constructor(
    positional: readonly Value[],
    keywords: ReadonlyMap<string, Value>,
    pillar: PillarLookup,
    spell: Invocation["spell"] = knownText,
  ) {
    this.spell = spell;
    this.positional = positional;
    this.keywords = keywords;
    this.pillar = pillar;
  }

  get subject(): Value {
    return this.positional[0] ?? [];
  }

  at(position: number, keyword = ""): Value | undefined {
    return this.positional[position] ?? this.keywords.get(keyword);
  }

  /** Applies a text operation to each combination of the arguments. Absent if it fails on any. */
  onTexts(
    operation: (texts: PartialString[]) => Shape | undefined,
    values = this.positional,
  ): Value | undefined {
    const results =
      this.keywords.size > 0
        ? [undefined]
        : combine(
            values.map((value) => textsOf(value, this.pillar)),
            operation,
          );
    return results.every((result) => result !== undefined) ? results : undefined;
  }
}

/** Absent where the result cannot be told. */
export type Builtin = (call: Invocation) => Value | undefined;
