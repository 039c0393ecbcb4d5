// How YAML reads the escapes and line breaks of a scalar.
import type { ScalarStyle } from "./syntax.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1b",
  N: "\x85",
  _: "\xa0",
  L: "\u2028",
  P: "\u2029",
};
const BREAKS = String.raw`(?:\r?\n[ \t]*)+`;
/** What is not written as itself. A line break folds into a space, and each blank line after it is a line break. */
export const UNITS: Record<Exclude<ScalarStyle, "block">, RegExp> = {
  plain: new RegExp(String.raw`[ \t]*${BREAKS}|[\s\S]`, "g"),
  alias: /[\s\S]/g,
  single: new RegExp(String.raw`''|[ \t]*${BREAKS}|[\s\S]`, "g"),
  double: new RegExp(String.raw`\\(?:x..|u....|U[\dA-Fa-f]{8}|${BREAKS}|[\s\S])|[ \t]*${BREAKS}|[\s\S]`, "g"),
};

/** The text that one match of `UNITS` stands for. */
export function decoded(unit: string, style: ScalarStyle): string {
  if (unit.includes("\n")) {
    if (style === "block") return "\n";
    return unit.replace(/[^\n]/g, "").slice(1) || (unit.startsWith("\\") ? "" : " ");
  }
  if (unit.length === 1 || style !== "double") return unit.charAt(0);
  return unit.length > 2
    ? String.fromCodePoint(Math.min(Number.parseInt(unit.slice(2), 16) || 0, 0x10ffff))
    : (ESCAPES[unit.charAt(1)] ?? unit.charAt(1));
}

/** The text of a scalar, given with its quotes. */
export function loadedText(source: string, style: Exclude<ScalarStyle, "block">): string {
  const inside = style === "single" || style === "double" ? source.slice(1, -1) : source;
  return inside.replace(UNITS[style], (unit) => decoded(unit, style));
}
