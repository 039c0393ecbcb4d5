// The text of a pattern or a template, and the variables in it.
import { SourceError } from "../../jinja/source.ts";

/** Stands for a variable's dollar sign. It is a letter, so that Jinja and YAML take a variable for a word. */
export const SIGIL = "\ua66e";
const NAME = "(?:[A-Z](?:[A-Z0-9_]*[A-Z0-9])?|_(?!\\w))";
/** A variable, in masked text. Splitting by it gives text, sigils and name in turn. */
export const VARIABLE = new RegExp(`(${SIGIL}{3}|${SIGIL})(${NAME}|(?<=${SIGIL}{3}))`, "g");
const WHOLE_VARIABLE = new RegExp(`^${VARIABLE.source}$`);
const DOLLARS = new RegExp(String.raw`\\\$|\$\$\$${NAME}?|\$${NAME}`, "g");

export interface Variable {
  /** Absent for `$_` and `$$$`, which capture nothing. */
  readonly name: string | undefined;
  readonly isSequence: boolean;
}

export const variableOf = (sigils: string, name: string): Variable => ({
  name: name && name !== "_" ? name : undefined,
  isSequence: sigils.length > 1,
});

/** The variable that a masked text is, if it is just one. */
export function asVariable(text: string | undefined): Variable | undefined {
  const [, sigils, name = ""] = (text?.includes(SIGIL) && WHOLE_VARIABLE.exec(text)) || [];
  return sigils ? variableOf(sigils, name) : undefined;
}

/** A masked text as its literal parts and the variables between them. */
export function partsOf(text: string): (string | Variable)[] {
  const split = text.split(VARIABLE);
  return split.flatMap((part, index): (string | Variable)[] =>
    index % 3 === 0
      ? part
        ? [part]
        : []
      : index % 3 === 1
        ? [variableOf(part, split[index + 1] ?? "")]
        : [],
  );
}

/** A pattern or a template that cannot be used. The message shows the place. */
export class PatternError extends Error {
  override readonly name = "PatternError";
}

/** Why one match cannot be rewritten, as a clause. */
export class CannotRewrite extends Error {}

export class PatternSource {
  /** With `SIGIL` for the dollar signs of variables, and `\$` as a plain one. */
  text: string;
  /** What messages call it. */
  readonly #noun: string;

  constructor(typed: string, noun: string) {
    this.#noun = noun;
    this.text = typed
      .replaceAll("\r\n", "\n")
      .replace(DOLLARS, (dollars) => (dollars === "\\$" ? "$" : dollars.replaceAll("$", SIGIL)));
  }

  get variables(): (Variable & { readonly start: number })[] {
    return [...this.text.matchAll(VARIABLE)].map(({ index, 1: sigils = "", 2: name = "" }) => ({
      ...variableOf(sigils, name),
      start: index,
    }));
  }

  fail(offset: number, reason: string): never {
    const lineStart = this.text.slice(0, offset).lastIndexOf("\n") + 1;
    const shown = (text: string): string => text.replace(AS_KEYWORD, "").replaceAll(SIGIL, "$");
    const line = shown(this.text.slice(lineStart).split("\n", 1)[0] ?? "");
    const caret = `${" ".repeat(shown(this.text.slice(lineStart, offset)).length)}^`;
    throw new PatternError(`${this.#noun}: ${shown(reason)}\n  ${line}\n  ${caret}`);
  }

  /** Parses it as Jinja. That takes no plain argument after a named one, so a `$$$` there is made a named one too. */
  parsed<T>(parse: (text: string) => T): T | SourceError {
    for (;;) {
      try {
        return parse(this.text);
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        const [sequence] = /^Put plain/.test(error.message)
          ? (new RegExp(`^${SIGIL}{3}\\w*`).exec(this.text.slice(error.offset)) ?? [])
          : [];
        if (!sequence) return error;
        const end = error.offset + sequence.length;
        this.text = `${this.text.slice(0, end)}=${SIGIL}0${this.text.slice(end)}`;
      }
    }
  }
}

const AS_KEYWORD = new RegExp(`=${SIGIL}0`, "g");
