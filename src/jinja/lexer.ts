import type { Literal, Span } from "./ast.ts";
import { isLegacyInteger, readNumber, readString } from "./literals.ts";
import { MAX_DEPTH, SourceError } from "./source.ts";
import { skipSpace } from "./whitespace.ts";

interface Token extends Span {
  /** `end` is the tag's closing delimiter, with its whitespace control. */
  readonly kind: "name" | "literal" | "operator" | "end";
  /** As written, so no string can be taken for a keyword or an operator. */
  readonly text: string;
  readonly literal: Literal | undefined;
}

/** Empty for an expression that stands in no tag, and ends with its text. */
type Closer = "}}" | "%}" | "";

export const RAW_HINT = "If it is not meant for Jinja, put it between `{% raw %}` and `{% endraw %}`.";

const NAME_START = /[\p{XID_Start}_]/uy;
const NAME_END = /\P{XID_Continue}|$/gu;
const OPERATOR = /\*\*|\/\/|[=!<>]=|[-+*/%~<>=.:|,;()[\]{}]/y;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isAsciiWord(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || isDigit(code);
}

/** The tokens of one tag. They are read on demand, so that the first fault is the one reported. */
export class Lexer {
  token: Token;
  /** Where the last token that was taken ends. */
  end: number;
  readonly legacyIntegers: Literal[] = [];
  private readonly source: string;
  private readonly closer: Closer;
  private readonly tagStart: number;
  private lookahead: Token | undefined = undefined;
  private openBrackets = 0;
  private depth = 0;

  constructor(source: string, tagStart: number, contentStart: number, closer: Closer) {
    this.source = source;
    this.closer = closer;
    this.tagStart = tagStart;
    this.end = contentStart;
    this.token = this.read(contentStart);
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  atEnd(): boolean {
    return this.token.kind === "end";
  }

  peek(): Token {
    this.lookahead ??= this.atEnd() ? this.token : this.read(this.token.end);
    return this.lookahead;
  }

  take(): Token {
    const taken = this.token;
    this.end = taken.end;
    this.token = this.peek();
    this.lookahead = undefined;
    return taken;
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.take();
    return true;
  }

  /** Takes two words, such as `not in`, or neither. */
  acceptPair(first: string, second: string): boolean {
    return this.at(first) && this.peek().text === second && this.accept(first) && this.accept(second);
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`\`${text}\``);
  }

  expectName(): string {
    if (this.token.kind !== "name") throw this.unexpected("a name");
    return this.take().text;
  }

  expectEnd(): Token {
    if (!this.atEnd()) throw this.unexpected(this.closer ? `\`${this.closer}\`` : "nothing more");
    return this.token;
  }

  /** Takes the comma after an item. Without one, the list must end with `closer`. */
  expectSeparator(closer: string): void {
    if (!this.accept(",") && !this.at(closer)) throw this.unexpected(`\`,\` or \`${closer}\``);
  }

  unexpected(wanted: string): SourceError {
    const { text, start, literal } = this.token;
    const found = literal ? `a ${typeof literal.value}` : text ? `\`${text.slice(0, 40)}\`` : "nothing";
    const advice = this.closer ? ` Correct the tag. ${RAW_HINT}` : "";
    return new SourceError(`Jinja expects ${wanted} here, but finds ${found}.${advice}`, start);
  }

  /** Runs a rule that can reach itself, within the limit that keeps the stack safe. */
  nested<T>(rule: (lexer: Lexer) => T): T {
    if (this.depth++ > MAX_DEPTH) {
      const message = `This expression nests more than ${MAX_DEPTH} deep. Move parts of it into variables.`;
      throw new SourceError(message, this.token.start, "too-deep");
    }
    const result = rule(this);
    this.depth--;
    return result;
  }

  private read(from: number): Token {
    const { source, closer } = this;
    const start = skipSpace(source, from);
    if (start === source.length) {
      if (!closer) return this.cut("end", start, start);
      throw new SourceError(`This tag is never closed. Add \`${closer}\`. ${RAW_HINT}`, this.tagStart);
    }
    const code = source.charCodeAt(start);
    if (isDigit(code) || code === 34 || code === 39) {
      const literal = isDigit(code) ? readNumber(source, start) : readString(source, start);
      const token = this.cut("literal", start, literal.end, literal);
      if (code === 48 && isLegacyInteger(token.text)) this.legacyIntegers.push(literal);
      return token;
    }
    if (isAsciiWord(code) || code > 127) return this.readName(start);
    if (closer && this.openBrackets === 0) {
      const at = code === 45 || (code === 43 && closer === "%}") ? start + 1 : start;
      if (source.startsWith(closer, at)) return this.cut("end", start, at + 2);
    }
    if (code === 40 || code === 91 || code === 123) this.openBrackets++;
    else if (code === 41 || code === 93 || code === 125) this.openBrackets--;
    return this.cut("operator", start, this.endOf(OPERATOR, start));
  }

  private readName(start: number): Token {
    const { source } = this;
    let end = start;
    while (isAsciiWord(source.charCodeAt(end))) end++;
    if (source.charCodeAt(end) > 127) {
      NAME_END.lastIndex = this.endOf(NAME_START, start);
      end = (NAME_END.exec(source) as RegExpExecArray).index;
    }
    return this.cut("name", start, end);
  }

  /** Where the match of `pattern` at `start` ends. No match is an error. */
  private endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    if (pattern.test(this.source)) return pattern.lastIndex;
    const code = this.source.codePointAt(start) as number;
    const shown =
      code > 32 && code < 127
        ? `\`${this.source[start]}\``
        : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
    throw new SourceError(`Jinja allows ${shown} only inside a string. Correct the tag. ${RAW_HINT}`, start);
  }

  private cut(kind: Token["kind"], start: number, end: number, literal?: Literal): Token {
    return { kind, start, end, text: this.source.slice(start, end), literal };
  }
}
