import type { Literal } from "./ast.ts";
import { SourceError } from "./source.ts";

// Python's `\d` takes the digits of every script.
const DIGITS = String.raw`\p{Nd}+(?:_\p{Nd}+)*`;
const FLOAT = new RegExp(String.raw`^${DIGITS}(?:(?:\.${DIGITS})?e[+\-]?${DIGITS}|\.${DIGITS})`, "iu");
const INTEGER = new RegExp(
  String.raw`^(?:0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\p{Nd}a-f])+|${DIGITS})`,
  "iu",
);
/** Nearly every number. It spares most runs the compiling of the two above, which is slow. */
const SMALL_INTEGER = /\d{1,9}(?=[ )\],:|}])/y;
const DIGIT = /\p{Nd}/u;
/** Python's limit for a decimal integer. Held for every number, it also bounds the patterns' stack. */
const MAX_NUMBER_LENGTH = 4300;

/** Reads the number whose first digit is at `start`. */
export function readNumber(source: string, start: number): Literal {
  SMALL_INTEGER.lastIndex = start;
  if (SMALL_INTEGER.test(source)) {
    const end = SMALL_INTEGER.lastIndex;
    return { type: "Literal", start, end, value: Number(source.slice(start, end)) };
  }
  const ahead = source.slice(start, start + 2 * MAX_NUMBER_LENGTH);
  // `a.0.1` is two items.
  const float = source[start - 1] === "." ? null : FLOAT.exec(ahead);
  const [text] = float ?? (INTEGER.exec(ahead) as RegExpExecArray);
  if (text.length > MAX_NUMBER_LENGTH)
    throw new SourceError(
      `This number is over ${MAX_NUMBER_LENGTH} characters long. Put it in quotes.`,
      start,
    );
  const end = start + text.length;
  const digits = text.replaceAll("_", "");
  if (float) {
    const value = Number(digits);
    if (Number.isNaN(value)) throw new SourceError("Write this number with the digits 0 to 9.", start);
    return { type: "Literal", start, end, value, exact: value.toExponential() };
  }
  const integer = BigInt(digits.replace(/\P{ASCII}/gu, asciiDigit));
  const literal: Literal = { type: "Literal", start, end, value: Number(integer) };
  return Number.isSafeInteger(literal.value) ? literal : { ...literal, exact: `0x${integer.toString(16)}` };
}

/** Unicode lays every script's digits out in runs of ten, from zero. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** Whether a number is an integer such as `0600`, which Jinja2 read as decimal before 3.0. */
export function isLegacyInteger(text: string): boolean {
  return /^0[\p{Nd}_]+$/u.test(text) && /[^0_]/.test(text);
}

const ESCAPE = /\r\n?|\\(\r\n?|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[\w -]+\}|.)/gsu;
const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  "\n": "",
  "\r": "",
  "\r\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

const SINGLE_QUOTED_STOP = /['\\\r]/g;
const DOUBLE_QUOTED_STOP = /["\\\r]/g;

/** Reads the string whose opening quote is at `start`. */
export function readString(source: string, start: number): Literal {
  const stops = source[start] === "'" ? SINGLE_QUOTED_STOP : DOUBLE_QUOTED_STOP;
  let isPlain = true;
  for (stops.lastIndex = start + 1; stops.test(source); isPlain = false) {
    const end = stops.lastIndex;
    if (source[end - 1] === "\\") stops.lastIndex++;
    if (source[end - 1] !== source[start]) continue;
    const text = source.slice(start + 1, end - 1);
    const value = isPlain
      ? text
      : text.replace(ESCAPE, (_, sequence: string | undefined, index: number) =>
          sequence === undefined ? "\n" : resolveEscape(sequence, start + 1 + index),
        );
    return { type: "Literal", start, end, value };
  }
  throw new SourceError(`This string is never closed. Add the closing ${source[start]}.`, start);
}

/** What Python makes of a backslash and `sequence`. `\N{NAME}` stays as written: Node has no table of names. */
function resolveEscape(sequence: string, offset: number): string {
  const simple = SIMPLE_ESCAPES[sequence];
  if (simple !== undefined) return simple;
  if (/^[0-7]/.test(sequence)) return String.fromCharCode(Number.parseInt(sequence, 8));
  if (/^[xuU]|^N$/.test(sequence)) {
    const code = Number.parseInt(sequence.slice(1), 16);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    throw new SourceError(`\`\\${sequence}\` is not a valid escape. For a backslash, write two.`, offset);
  }
  const code = sequence.codePointAt(0) as number;
  if (code < 0x80) return `\\${sequence}`;
  // Jinja2 first spells such a character as an escape, whose backslash this one then cancels.
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return `\\${letter}${code.toString(16).padStart(width, "0")}`;
}
