// The strings and comments of a file in Python.
import { type Operation, type Piece, refusal, type Span, sourceOf } from "salt-codemod/internal";
import { hasTags, NO_JINJA, spliced, type TextPlace } from "./place.ts";
import { plainPlace, textPlace } from "./text.ts";

const TOKEN = /#.*|(?:\b([rbfu]{1,2}))?("""|'''|"|')(?:\\[\s\S]|(?!\2)[^\\])*\2/gi;

/** `code` is the rest of the source, in which nothing is replaced. */
export function pythonPlaces(source: string): { places: TextPlace[]; code: Span[] } {
  const places: TextPlace[] = [];
  const code: Span[] = [];
  let at = 0;
  for (const { index, 0: token, 1: prefix = "", 2: quote } of source.matchAll(TOKEN)) {
    code.push({ start: at, end: index });
    at = index + token.length;
    if (quote)
      places.push(
        stringPlace(
          source,
          { start: index + prefix.length + quote.length, end: at - quote.length },
          prefix.toLowerCase(),
          quote,
        ),
      );
    else if (!token.startsWith("#!"))
      places.push(plainPlace(source, { start: index + 1, end: at }, "comments"));
  }
  return { places, code: [...code, { start: at, end: source.length }] };
}

function stringPlace(source: string, span: Span, prefix: string, quote: string): TextPlace {
  const [isRaw, isFormat] = [prefix.includes("r"), prefix.includes("f")];
  const after = source.slice(span.end + quote.length, span.end + quote.length + 20);
  const doubled = isFormat || /^\s*\.format\(/.test(after) ? /[{}]/g : /^\s*%/.test(after) ? /%/g : undefined;
  // Escapes and placeholders are not text.
  const notText = new RegExp(
    [isRaw ? "(?!)" : String.raw`\\[\s\S]`, ...(isFormat ? [String.raw`\{[^{}]*\}`] : [])].join("|"),
    "g",
  );
  const others = [...source.slice(span.start, span.end).matchAll(notText)].map(
    ({ index, 0: { length } }) => ({
      start: span.start + index,
      end: span.start + index + length,
    }),
  );
  const write = (part: Span, pieces: readonly Piece[]): Operation => {
    if (hasTags(pieces)) return NO_JINJA;
    const plain = sourceOf(pieces);
    const text =
      doubled && source.slice(part.start, part.end).search(doubled) < 0
        ? plain.replace(doubled, "$&$&")
        : plain;
    const escaped = text
      .replace(new RegExp(String.raw`[\\${quote.charAt(0)}]`, "g"), "\\$&")
      .replaceAll("\n", "\\n")
      .replaceAll("\r", "\\r");
    const fits = isRaw
      ? !new RegExp(String.raw`[\r\n${quote.charAt(0)}]|\\$`).test(text)
      : !prefix.includes("b") || /^[\0-~]*$/.test(text);
    return fits
      ? spliced("none", { ...part, text: isRaw ? text : escaped })
      : refusal("bad-value", "this kind of Python string cannot hold the new text");
  };
  return { ...textPlace(source, span, others, "text", write), isString: true };
}
