import type { ScalarStyle } from "../document/syntax.ts";

/** Plain scalars that YAML 1.1 may read as a boolean, null, number, date or merge key. */
const NOT_A_STRING =
  /^(?:true|false|yes|no|on|off|null|~|<<|=|[-+]?\.(?:inf|nan)|[-+]?\.?\d[\d_:.e+-]*|[-+]?0[xb][\da-f_]+|\d{4}-\d\d?-\d\d?[t ].*)$/i;
const NEEDS_QUOTES = /^$|^[\s!&*,[\]{}#|>@`"'%]|^[-?:](?:\s|$)|^(?:---|\.\.\.)|:\s|\s#|[:\s]$/;
const NEEDS_ESCAPES = /[\p{Cc}\u2028\u2029\ufeff]|\{[{%#]/u;

/** Whether Salt reads this text, written without quotes, as a string. */
export function readsAsString(plain: string): boolean {
  return !NOT_A_STRING.test(plain);
}

/** A YAML scalar that is exactly `text` after both Jinja and YAML, in the preferred style if that can be. */
export function yamlString(text: string, preferred: ScalarStyle = "plain", inFlow = false): string {
  if (preferred === "double" || NEEDS_ESCAPES.test(text)) {
    const escaped = (character: string): string =>
      `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029\ufeff]|\{(?=[{%#])/gu, escaped);
  }
  const canBePlain = readsAsString(text) && !NEEDS_QUOTES.test(text) && !(inFlow && /[,[\]{}:?]/.test(text));
  return preferred === "plain" && canBePlain ? text : `'${text.replaceAll("'", "''")}'`;
}
