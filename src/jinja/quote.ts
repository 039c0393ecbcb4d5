const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** A Jinja string literal, on one line, whose value is `text`. It has single quotes unless double ones spare an escape. */
export function jinjaString(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(
    /[\\\p{Cc}\p{Cs}\u2028\u2029\ufeff]/gu,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

/** Whether a name needs no quotes, as an attribute or a keyword. */
export const isPlainName = (name: string): boolean => /^[a-z_]\w*$/i.test(name);
