import type { Span, Text } from "../../jinja/ast.ts";
import { concat, fromPieces, knownText } from "../values/text.ts";
import { combine, type PillarLookup, textsOf, union, unknown, type Value } from "../values/value.ts";
import type { Frame } from "./frame.ts";

/** How what a file prints is read, if it is. */
export type Output = "yaml" | "text" | "none";

/** Where the output of a body goes. */
export interface Printer {
  /** Whether the output is read as YAML. */
  readonly isYaml: boolean;
  text(node: Text, frame: Frame): void;
  /** Call it before a tag that prints is run. Tells whether it prints into a scalar. */
  open(tag: Span, frame: Frame): boolean;
  /** Prints the value of a tag. Tells whether that became part of a scalar. */
  print(tag: Span, value: Value, frame: Frame): boolean;
  /** Whether a tag prints into a YAML comment. */
  isInComment(tag: Span, frame: Frame): boolean;
  /** Runs the arms of an `if`, of which a render prints one. */
  fork(arms: readonly (() => void)[]): void;
  /** A loop starts another turn. */
  repeat(body: Span): void;
  readonly result: Value;
}

/** For output that nothing reads: that of an import, or of a file that a state writes. */
export const NO_OUTPUT: Printer = {
  isYaml: false,
  text() {},
  open: () => true,
  print: () => true,
  isInComment: () => false,
  fork(arms) {
    for (const run of arms) run();
  },
  repeat() {},
  result: [],
};

/** For the operand of `load_yaml`, where a macro gives its YAML and not its text. */
export const LOADED_OUTPUT: Printer = { ...NO_OUTPUT, isYaml: true };

/** Past this many characters, a text counts as unknown. */
const MOST_LENGTH = 4096;

/** Gathers the text that a macro or a `set` block prints. */
export class TextPrinter implements Printer {
  readonly isYaml = false;
  readonly #pillar: PillarLookup;
  result: Value = [knownText("")];

  constructor(pillar: PillarLookup) {
    this.#pillar = pillar;
  }

  text({ printed }: Text, frame: Frame): void {
    const text = frame.file.template.source.slice(printed.start, printed.end);
    if (text) this.print(printed, [fromPieces([{ text, derivedFrom: frame.file.path }])], frame);
  }

  open(): boolean {
    return true;
  }

  print(_: Span, value: Value, { isDead }: Frame): boolean {
    if (isDead && this.#isLive) return true;
    const texts = combine(
      [this.result, value].map((each) => textsOf(each, this.#pillar)),
      concat,
    );
    this.result = texts.some(({ text }) => text.length > MOST_LENGTH) ? unknown("long text", texts) : texts;
    this.#isLive ||= !isDead;
    return true;
  }

  #isLive = false;

  isInComment(): boolean {
    return false;
  }

  fork(arms: readonly (() => void)[]): void {
    const before = this.result;
    const results = arms.map((run) => {
      this.result = before;
      run();
      return this.result;
    });
    this.result = union(...results);
  }

  repeat(): void {}
}
